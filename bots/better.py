from collections.abc import Sequence

from bots.random import Random
from engine import InputError, Move, View


class Better(Random):
    """Picks at random among the few highest scores."""

    def __init__(self, top: int = 4) -> None:
        if isinstance(top, bool) or not isinstance(top, int | float) or top < 1 or top % 1:
            raise InputError(f"top must be a whole number of at least 1, not {top!r}")
        self.top = int(top)

    def _candidates(self, view: View) -> Sequence[Move]:
        return view.top(self.top)
