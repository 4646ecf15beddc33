"""How a game ended."""

from collections.abc import Sequence
from typing import NamedTuple


class Result(NamedTuple):
    """How a game ended. Each tuple is in seat order."""

    ending: str
    """`out`, `stalled` or `forfeit`."""
    scores: tuple[int, ...]
    """The final scores, adjustments included."""
    places: tuple[int, ...]
    """1 for the winner. Equal scores share a place, and a seat that forfeited is last."""
    racks: tuple[str, ...]
    """The tiles that were left."""
    adjustments: tuple[int, ...]
    """What those tiles added to each score or took from it."""


def places(scores: Sequence[float]) -> tuple[int, ...]:
    ranked = sorted(scores, reverse=True)
    return tuple([ranked.index(score) + 1 for score in scores])
