"""Carrying games to runners and results back: on this machine, or through Ray."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from arena.backends.backend import Backend, Event
    from arena.backends.ray_settings import find_cluster
    from arena.backends.workers import Workers
