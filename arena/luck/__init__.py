"""Measuring the luck of each draw. `docs/luck.md` has the method."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from arena.luck.effort import fair_effort, game_seconds
    from arena.luck.measuring import LuckMeter
