"""Grading moves against the best that an analyst finds. `docs/analysis.md` has the method."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from arena.analysis.analyst import KINDS, PHASES, Analyst, Grade
    from arena.analysis.grading import Grader, known_turns
    from arena.analysis.losses import Losses, Verdict, summarise
