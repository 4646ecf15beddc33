"""The run folder: writing it, mending it, and reading it back."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from arena.store.choosing import is_gcg, open_runs
    from arena.store.grades import GRADES_FOLDER, read_grades, set_old_grades_aside, write_grades
    from arena.store.held import HeldRun
    from arena.store.moves import parsed_moves
    from arena.store.pulse import Pulse, beating, read_pulse
    from arena.store.reader import Row, StoredRun
    from arena.store.schema import ANALYST, GAMES, GRADES, LATE, LUCK, MOVES, was_late
    from arena.store.shards import DamagedShard, Shard, check_shard, shard_names, write_side_table
    from arena.store.tuning import Level, Step, Tuning, read_tuning
    from arena.store.writer import (
        Writer,
        check_usable,
        folder_name,
        lock_run,
        new_folder,
        reject_games,
    )
