#!/usr/bin/env bash
# The tests that are too slow for every change.
exec make -C "$(dirname "$0")/.." test TESTS=long
