"""Statistics of games, from arrays to numbers. `docs/ratings.md` has the models."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from arena.stats.bradley_terry import BradleyTerry
    from arena.stats.field import RatedField, place_ranges, rate_field
    from arena.stats.finishes import WHOLE_WIN, Finishes, win_shares
    from arena.stats.intervals import (
        ByUnit,
        Estimate,
        Flags,
        Floats,
        Integers,
        Moments,
        difference,
        expected_score,
        mean_estimate,
        share_estimate,
    )
    from arena.stats.luck import TRUSTED_DEALS, Luck, exactly_summable
    from arena.stats.match import Meeting, judge, meetings, opposite, variance_removed
    from arena.stats.pairing import FINAL_SHARE, deals_to_connect, next_round, points_between
    from arena.stats.search import TOLERANCE, Calibration, Spsa
    from arena.stats.sprt import Sprt
