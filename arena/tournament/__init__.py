"""Starting, resuming and growing a run, and the public `Run` and `Pool`."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from arena.tournament.catching_up import catch_up
    from arena.tournament.checking import checked
    from arena.tournament.errands import Parcel, on_workers, parcels_of
    from arena.tournament.growth import in_project, stored_config
    from arena.tournament.handout import Handout
    from arena.tournament.playing import Manner, play_held, play_run, prepare
    from arena.tournament.pool import Pool
    from arena.tournament.public import (
        PathLike,
        Run,
        Runs,
        comparison_of,
        open_run,
        rate,
        results_of,
        run,
        runs_given,
    )
    from arena.tournament.run_log import RunLog
    from arena.tournament.stopping import (
        HopelessBot,
        Interrupted,
        explaining_failure,
        resume_command,
    )
    from arena.tournament.vetting import Vetting
