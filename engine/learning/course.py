"""Learning an evaluation: first the chances of winning, then what rollouts see and equity does not.

The games are played in parcels that depend on the seed alone, so any workers give the same result.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from operator import add
from typing import Any

import numpy as np

from engine.hashing import hash_to_int
from engine.learning.lessons import fit_weights, take_lessons
from engine.learning.wins import fit_wins, watch_games
from engine.leaves.leaves import Leaves
from engine.lookahead.evaluation import Learnt
from engine.rules.lexicon import Lexicon
from engine.rules.rules import Rules

Mapper = Callable[[Callable[[range], Any], list[range]], Iterable[Any]]

_PARCEL = 200  # games
_WATCHED = 2  # games for the chances, which are cheap, to each one with lessons


def games_in_course(seats: Sequence[int], games: int) -> int:
    return games * (1 + _WATCHED + len(seats) - 1)


def learn_evaluation(
    rules: Rules,
    lexicon: Lexicon,
    leaves: Leaves,
    seats: Sequence[int],
    games: int,
    seed: int,
    mapper: Mapper = map,
) -> Learnt:
    """Moves are studied with the first of `seats`. `mapper` keeps the order, as `map` does."""
    wins, usual = {}, []
    for players in seats:
        watch = partial(watch_games, rules, lexicon, leaves, players, hash_to_int("wins", seed))
        parcels = _parcels(games * (_WATCHED if players == seats[0] else 1))
        wins[players], leave = fit_wins(np.concatenate(list(mapper(watch, parcels))))
        usual.append(leave)
    learnt = Learnt(usual_leave=usual[0], wins=wins)
    study = partial(
        take_lessons, rules, lexicon, leaves, learnt, seats[0], hash_to_int("lessons", seed)
    )
    return learnt.model_copy(
        update={"weights": fit_weights(reduce(add, mapper(study, _parcels(games))))}
    )


def _parcels(games: int) -> list[range]:
    return [range(first, min(first + _PARCEL, games)) for first in range(0, games, _PARCEL)]
