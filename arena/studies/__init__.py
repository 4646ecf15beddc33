"""Questions that are answered by playing or re-reading runs."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from arena.studies.asking import Adviser
    from arena.studies.bench.comparing import compare_saved, read_saved
    from arena.studies.bench.measuring import machine_figures, measure_rules
    from arena.studies.debugging import play_again
    from arena.studies.reviewing import review_records, review_stored
    from arena.studies.testing import Tested, test_bot
    from arena.studies.training import games_in_training, learn, plan_training
    from arena.studies.tuning import go_on, tune
    from arena.studies.verify import verify_run
