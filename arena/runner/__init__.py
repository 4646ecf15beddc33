"""The referee and the processes that it watches. Faults are handled here, for every backend."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from arena.runner.exam import Exam, Script
    from arena.runner.game_clock import ANSWERED_LATE, GameClocks
    from arena.runner.games import Debugging, Games, fits_one_process
    from arena.runner.job import (
        RUNNER_MODULE,
        SILENCE_SECONDS,
        Errand,
        Job,
        Order,
        Reply,
        memory_limit_mb,
        worker_environment,
    )
    from arena.runner.packing import Packed
    from arena.runner.probe import Outcome, Prober
    from arena.runner.referee import Referee
    from arena.runner.sheet import FAULT, ROW_CELLS, Record
    from arena.runner.tables import build_tables
