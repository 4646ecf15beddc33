"""Statistics of games, as pure functions of arrays and counts. `docs/ratings.md` has the models."""

from arena.stats._sprt import Sprt

__all__ = ["Sprt"]
