"""From stored games to figures, with no wording. See `docs/ratings.md`."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from arena.ratings.comparison import SHARES, Compared, compare_runs
    from arena.ratings.fitting import Anchors
    from arena.ratings.identity import digest
    from arena.ratings.notable import Kind, Notable, notable_games
    from arena.ratings.overview import Overview, overview_of
    from arena.ratings.results import Results, sequence_of, wants_luck
    from arena.ratings.sample import MoveSample
    from arena.ratings.self_play import BLOWOUT_SHARE, SelfPlaySummary
    from arena.ratings.sequential import SequentialTest, mean_points
    from arena.ratings.standings import Adjustment, HeadToHead, Standings
    from arena.ratings.verdict import verdict_of
    from arena.ratings.versions import Version
    from arena.ratings.without import Games, points_taken
