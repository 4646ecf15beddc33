"""How much to spend on a game's luck. An effort of 1 is about 5 ms, and the rest in proportion."""

from collections.abc import Sequence
from statistics import median

import pyarrow as pa

_UNIT_SECONDS = 0.005
_SHARE = 0.1  # of the bots' own time, at most
_STEPS = 1, 3, 10, 30, 100  # coarse, so that a run's games mostly share one, and with it samples
_FEWEST_GAMES = 3  # the first of a process may be slow for other reasons


def spending(effort: int) -> tuple[int, int]:
    """The samples for a draw, and the rollouts for each of them near the end of the bag."""
    if effort < 4:
        return 14 * effort - 5, 0
    return min(6 * effort, 96), max(1, (effort - 6) // 10)


def game_seconds(moves: pa.Table) -> list[float]:
    """How long the bots thought in each game."""
    totals = moves.group_by("game", use_threads=False).aggregate([("think_us", "sum")])
    return [total / 1e6 for total in totals["think_us_sum"].to_pylist()]


def fair_effort(seconds: Sequence[float]) -> int:
    """For a game among others that took so long.

    A game's own time must not count: it depends on the draws, so it would bias their luck.
    """
    affordable = _SHARE * median(seconds) / _UNIT_SECONDS if len(seconds) >= _FEWEST_GAMES else 1
    return max(step for step in _STEPS if step <= max(affordable, 1))
