"""Two ways to find the best of some candidates by simulation, within an allowance.

Both return the moves with their chances, the best first.
"""

from collections.abc import Callable
from math import comb, sqrt

import numpy as np

from bots._allowance import Budget
from engine import Candidate, Estimate, View

Simulate = Callable[..., list[Estimate]]  # `View.simulate`, with what the bot knows

_PER_POINT = 0.0002  # of spread, in wins: keeps a game that is all but decided worth playing well
_HEATS = 12  # about, if no move drops out early
_PRIOR, _PRIOR_AT_THE_END = 70, 12  # samples that a move's evaluation counts as
_DOUBT = 2.2  # standard errors by which a move may trail at first. That shrinks with the allowance
_NEGLIGIBLE = 0.1  # points not worth more samples
_NOISE, _NOISE_WEIGHT = 25, 4  # the usual deviation between two moves, and the samples it counts as
_PLAYED_OUT = 5  # positions, about, in an endgame that is not searched
_LONGEST = 1_000_000  # positions for one endgame
_MOST_IN_BAG = 4  # for trying every draw


def race(
    view: View, candidates: list[Candidate], simulate: Simulate, allowance: Budget
) -> list[Candidate]:
    """Sample in heats. After each, a move drops out if it is unlikely to catch the leader."""
    players, whole = len(view.scores), allowance.left
    is_late = view.bag_size <= view.rules.rack_size * players
    prior, cost = (_PRIOR_AT_THE_END, 4.0 * players) if is_late else (_PRIOR, float(players))
    moves, ranked = [each.move for each in candidates], candidates
    beaten: list[Candidate] = []
    chances = spreads = np.empty((len(moves), 0))
    while len(moves) > 1:
        positions = min(allowance.left, whole / _HEATS + cost * len(moves))
        if (samples := int(min(positions / (cost * len(moves)), 10_000))) < 1:
            break
        heat = simulate(moves, samples)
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


def can_try_every_draw(view: View, moves: int, allowance: Budget) -> bool:
    bag = view.bag_size
    if len(view.scores) != 2 or bag > _MOST_IN_BAG:
        return False
    return 2 * moves * _PLAYED_OUT * comb(view.rules.rack_size + bag, bag) <= allowance.left


def search_draws(
    candidates: list[Candidate], simulate: Simulate, allowance: Budget
) -> list[Candidate]:
    """Try every draw. The best third then go on to longer searches of the endgames that follow."""
    ranked, field, endgame = candidates, len(candidates), 0
    while True:
        found: list[Estimate] = []
        for move, _ in ranked[:field]:
            if allowance.left > 0:
                found += simulate([move], "all", endgame=endgame, seconds=allowance.seconds)
                allowance.spend(found[-1].positions)
        if not allowance.seconds and endgame:  # the last searches were cut short
            found = found[:-1]
        found.sort(key=lambda each: each.chance + _PER_POINT * each.spread, reverse=True)
        ranked = [Candidate(each.move, each.chance) for each in found] + ranked[len(found) :]
        field = max(field // 3, 2)
        draws = sum(len(each.chances) for each in found[:field])
        longer = int(min(allowance.left / max(draws, 1) / (1 if field == 2 else 2), _LONGEST))
        if len(found) < 2 or longer < 2 * max(endgame, _PLAYED_OUT):
            return ranked
        endgame = longer
