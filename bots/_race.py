"""Two ways to find the best of some candidates by simulation, within an allowance.

Both return the moves with their chances, the best first.
"""

from math import comb, sqrt
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from bots._allowance import Budget
from engine import Candidate, Estimate, Evaluation, Move, View

_PER_POINT = 0.0002  # of spread, in wins: keeps a game that is all but decided worth playing well
_HEATS = 12  # about, if no move drops out early
_PRIOR = 70  # samples that a move's evaluation counts as. It knows less as the bag runs out
_DOUBT = 2.2  # standard errors by which a move may trail at first. That shrinks with the allowance
_NEGLIGIBLE = 0.1  # points not worth more samples
_NOISE, _NOISE_WEIGHT = 25, 4  # the usual deviation between two moves, and the samples it counts as
_HEAT = 150  # positions, at least, or the Python around a heat would cost more than it does
_PLAYED_OUT = 3  # positions, about, in an endgame that is not searched
_SHORTEST, _LONGEST, _LONGER = 50, 1_000_000, 3  # positions for one endgame, and each step up
_MOST_IN_BAG = 4  # for trying every draw
_UPSET, _UPSET_POINTS = 0.3, 8  # how far a search may move a chance, in deviations, and a spread
_TO_CONFIRM = 0.5  # of the searching, which goes to the leader and not to the hopeful
_GAMBLE = 0.5  # of a small play's chance that is left, about, once the reply is searched


def race(
    view: View, candidates: list[Candidate], evaluation: Evaluation | None, allowance: Budget
) -> list[Candidate]:
    """Sample in heats. After each, a move drops out if it is unlikely to catch the leader."""
    players, whole = len(view.scores), allowance.left
    is_late = view.bag_size <= view.rules.rack_size * players
    # The samples' variance over that of the evaluation's errors, as measured in self-play.
    prior = min(2 + 2 * view.bag_size**2 // players**2, _PRIOR)
    cost = (4.0 if is_late else 1.0) * players
    moves, ranked = [each.move for each in candidates], candidates
    beaten: list[Candidate] = []
    chances = spreads = np.empty((len(moves), 0))
    while len(moves) > 1:
        positions = min(allowance.left, max(whole / _HEATS, _HEAT) + cost * len(moves))
        if (samples := int(min(positions / (cost * len(moves)), 10_000))) < 1:
            break
        # No `view.infer`: it wins no more games than spending the same positions on rollouts.
        heat = view.simulate(moves, samples, evaluation=evaluation)
        allowance.spend(spent := sum(each.positions for each in heat))
        cost = spent / (samples * len(moves))
        chances = np.hstack([chances, [each.chances for each in heat]])
        spreads = np.hstack([spreads, [each.spreads for each in heat]])
        count, equities = chances.shape[1], np.array([move.equity for move in moves])

        # In points, on a grid, so that the sums are the same in any order.
        results = (
            np.round((chances + _PER_POINT * spreads) / _per_point(chances, spreads) * 16) / 16
        )
        estimates = (results.sum(1) + prior * equities) / (count + prior)
        order = np.argsort(-estimates, kind="stable")
        gaps = results - results[order[0]]
        squares = (gaps * gaps).sum(1) - gaps.sum(1) * gaps.sum(1) / count
        errors = np.sqrt(
            (squares + _NOISE_WEIGHT * _NOISE**2) / (count + _NOISE_WEIGHT) / (count + prior)
        )
        doubt = _DOUBT * sqrt(sqrt(min(max(allowance.left / whole, 0), 1)))
        stays = estimates + doubt * errors > estimates.max() + _NEGLIGIBLE
        stays[order[0]] = True

        rated = list(map(Candidate, moves, (chances.sum(1) / count).tolist()))
        beaten[:0] = [rated[number] for number in order if not stays[number]]
        order = order[stays[order]]
        ranked = [rated[number] for number in order]
        moves, chances, spreads = [each.move for each in ranked], chances[order], spreads[order]
    return ranked + beaten


def _per_point(chances: np.ndarray, spreads: np.ndarray) -> float:
    """What a point adds to a result here: the slope of the one on the other."""
    count, chance, spread = chances.size, chances.sum(), spreads.sum()
    variance = (spreads * spreads).sum() - spread * spread / count
    covariance = (chances * spreads).sum() - chance * spread / count
    return _PER_POINT + max(float(covariance / (variance + _NOISE**2)), 0)


def room_for_every_draw(view: View, allowance: Budget) -> int:
    """How many moves the allowance could try on every draw."""
    bag = view.bag_size
    if len(view.scores) != 2 or bag > _MOST_IN_BAG:
        return 0
    return int(allowance.left / (_PLAYED_OUT * comb(view.rules.rack_size + bag, bag) * bag))


class _Tried(NamedTuple):
    found: Estimate
    searches: int  # how many times its endgames have been searched, each time for longer

    @property
    def is_gamble(self) -> bool:
        """A small play lives on what it sets up, and a greedy reply never blocks."""
        return not self.searches and len(self.found.move.placements) <= 2

    @property
    def chance(self) -> float:
        return min(max(self.found.chance, 0), 1) * (_GAMBLE if self.is_gamble else 1)

    @property
    def merit(self) -> float:
        return self.chance + _PER_POINT * self.found.spread

    @property
    def doubt(self) -> float:
        deviation = sqrt(self.chance * (1 - self.chance))
        return (_UPSET * deviation + _UPSET_POINTS * _PER_POINT) / (1 << self.searches)

    @property
    def hope(self) -> float:
        return self.merit + self.doubt

    @property
    def standing(self) -> tuple[bool, float]:
        return not self.is_gamble, self.merit - self.doubt / 2

    @property
    def next_endgame(self) -> int:
        return min(int(_SHORTEST * _LONGER**self.searches), _LONGEST)

    def is_affordable(self, allowance: Budget) -> bool:
        cost = self.next_endgame * len(self.found.chances)
        return self.next_endgame < _LONGEST and cost <= allowance.left


def search_draws(
    view: View, candidates: list[Candidate], evaluation: Evaluation | None, allowance: Budget
) -> list[Candidate]:
    """Try every draw with greedy endgames. Then search those of whichever move may be the best."""

    def attempt(move: Move, endgame: int) -> Estimate:
        (found,) = view.simulate(
            [move], "all", endgame=endgame, seconds=allowance.seconds, evaluation=evaluation
        )
        allowance.spend(found.positions)
        return found

    tried = [_Tried(attempt(move, 0), 0) for move, _ in candidates if allowance.left > 0]
    reserve = _TO_CONFIRM * allowance.left
    while tried:
        tried.sort(key=attrgetter("hope" if allowance.left > reserve else "standing"), reverse=True)
        first, *rivals = tried
        is_clear = first.searches > 1 and all(each.hope <= first.merit for each in rivals)
        if is_clear or not first.is_affordable(allowance):
            break
        found = attempt(first.found.move, first.next_endgame)
        if not allowance.seconds:  # it was cut short
            break
        tried[0] = _Tried(found, first.searches + 1)
    tried.sort(key=attrgetter("standing"), reverse=True)
    return [Candidate(each.found.move, each.chance) for each in tried] + candidates[len(tried) :]
