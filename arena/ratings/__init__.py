"""From a run's `games` table to standings, summaries and text. See `docs/ratings.md`."""

from arena.ratings._columns import COLUMNS
from arena.ratings._identity import digest
from arena.ratings._pairs import pair_points
from arena.ratings._pool import Source, pool
from arena.ratings._print import print_self_play, print_standings
from arena.ratings._rate import rate
from arena.ratings._self_play import SelfPlaySummary, summarise_self_play
from arena.ratings._standings import HeadToHead, Rating, Standings
from arena.stats._intervals import Estimate

__all__ = [
    "COLUMNS",
    "Estimate",
    "HeadToHead",
    "Rating",
    "SelfPlaySummary",
    "Source",
    "Standings",
    "digest",
    "pair_points",
    "pool",
    "print_self_play",
    "print_standings",
    "rate",
    "summarise_self_play",
]
