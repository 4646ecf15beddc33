"""What a rule set's racks and leads are worth. A poor model only removes less noise."""

from functools import lru_cache
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from engine import Leaves, Lexicon, Rules, self_play, usual_leaves

_SCALE_GAMES = 50
_DOUBT_PER_ROOT_TILE, _DOUBT_PLAYED_OUT = 0.28, 0.1  # in average moves


class LuckModel(NamedTuple):
    leaves: Leaves
    points: float  # of an average move, which is the scale of a lead

    def doubt(self, bag: Any, players: int) -> Any:
        """How far a lead may yet swing: a standard deviation in points, for each size of bag."""
        to_come = _DOUBT_PER_ROOT_TILE * np.sqrt(2 * bag / players + 5)
        return np.where(bag, to_come, _DOUBT_PLAYED_OUT * (players - 1) ** 2) * self.points


@lru_cache(maxsize=4)
def luck_model(rules: Rules, lexicon: Lexicon) -> LuckModel:
    """The same for these rules and words on any machine."""
    values = usual_leaves(rules, lexicon)
    scores = (score for *_, score in self_play(rules, lexicon, values, _SCALE_GAMES))
    return LuckModel(values, max(fmean(scores), 1.0))
