"""The evidence that the engine is right. `arena selfcheck` and the tests both run it."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from engine.proof.checks import (
        Finding,
        check_design,
        check_generators,
        check_racks,
        check_variants,
    )
