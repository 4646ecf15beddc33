"""The course of learning: leaves, the chances of winning, where replies are played, and then what
rollouts see and equity does not.

The games are played in parcels that depend on the seed alone, so any workers give the same result.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from operator import add
from typing import Any

import numpy as np

from engine.hashing import hash_to_int
from engine.learning.leave_fit import Values, fit
from engine.learning.lessons import fit_weights, take_lessons
from engine.learning.replies import fit_network, watch_replies
from engine.learning.self_play import SelfPlay, Steps
from engine.learning.wins import fit_wins
from engine.leaves.leaves import Leaves
from engine.lookahead.evaluation import Learnt
from engine.rules.lexicon import Lexicon
from engine.rules.rules import Rules

Mapper = Callable[[Callable[[range], Any], list[range]], Iterable[Any]]

# Each one's share of the games for leaves: the early ones need only get near.
ROUNDS = 1, 2, 3, 14
_PARCEL = 200  # games, at most
_FEWEST_PARCELS = 10  # so that a short course is shared out too, and shows its progress
_WATCHED = 2  # games for the chances, and as many for replies, to each dear one with lessons


def learn_leaves(
    rules: Rules, lexicon: Lexicon, games: int, seed: int, mapper: Mapper = map
) -> Values:
    """Policy iteration: the values fitted to each round play the next, at the fewest seats.

    `mapper` keeps the order, as `map` does. Where nobody scores, no values are learnt.
    """
    sizes = [games * share // sum(ROUNDS) for share in ROUNDS]
    sizes[-1] += games - sum(sizes)
    values = Values({}, [])  # so the first round plays for score alone
    for number, size in enumerate(sizes):
        # Far from the seeds that people type, so no match is played on the training deals.
        play = SelfPlay(
            rules, lexicon, Leaves(*values), rules.players[0], hash_to_int("train", seed, number)
        )
        steps = Steps(*map(np.concatenate, zip(*mapper(play.steps, _parcels(size)), strict=True)))
        if steps.score.any():
            values = fit(steps)
    return values


def games_in_course(seats: Sequence[int], games: int) -> int:
    return games * (1 + 2 * _WATCHED + len(seats) - 1)


def learn_evaluation(
    rules: Rules,
    lexicon: Lexicon,
    leaves: Leaves,
    seats: Sequence[int],
    games: int,
    seed: int,
    mapper: Mapper = map,
) -> Learnt:
    """Moves are studied with the first of `seats`."""
    wins, usual = {}, []
    for players in seats:
        watch = SelfPlay(rules, lexicon, leaves, players, hash_to_int("wins", seed)).standings
        parcels = _parcels(games * (_WATCHED if players == seats[0] else 1))
        wins[players], leave = fit_wins(np.concatenate(list(mapper(watch, parcels))))
        usual.append(leave)
    learnt = Learnt(usual_leave=usual[0], wins=wins)

    played = SelfPlay(rules, lexicon, leaves, seats[0], hash_to_int("replies", seed))
    replies = mapper(partial(watch_replies, played), _parcels(games * _WATCHED))
    learnt.network = fit_network(played, learnt, games * _WATCHED, replies)

    played = played._replace(seed=hash_to_int("lessons", seed))
    lessons = mapper(partial(take_lessons, played, learnt), _parcels(games))
    learnt.weights = fit_weights(reduce(add, lessons))
    return learnt


def _parcels(games: int) -> list[range]:
    size = min(_PARCEL, games // _FEWEST_PARCELS or 1)
    return [range(first, min(first + size, games)) for first in range(0, games, size)]
