"""Finding the best of a few moves with as few rollouts as will do.

Every move still in the race is tried on the same samples, so the luck of the draw mostly cancels
in their differences. After each heat, a move drops out if it is unlikely to catch the leader.
"""

from dataclasses import dataclass, field
from math import fsum, sqrt

from bots._rollouts import Rollouts
from engine import Move, View

_HEAT = 12  # samples in the first heat
_PRIOR = 30  # a move's equity counts as this many rollouts
_PRIOR_AT_THE_END = 6  # leave values mean little there
_DOUBT = 1.5  # standard errors by which a move may trail and stay in
_NEGLIGIBLE = 0.3  # points not worth more rollouts
_NOISE = 25  # points: the usual deviation between two moves on one sample
_NOISE_WEIGHT = 4  # samples that it counts as, since a few can agree by chance
_STEP = 15  # points either way, over which the slope of `worth` is taken


@dataclass
class _Entrant:
    move: Move
    results: list[float] = field(default_factory=list)


def race(view: View, moves: list[Move], rollouts: Rollouts, budget: int) -> Move:
    """The move that does best within the budget. `moves` come best first by equity."""
    entrants = [_Entrant(move) for move in moves]
    prior = _PRIOR_AT_THE_END if rollouts.to_the_end else _PRIOR
    tried, slopes, cost = 0, 0.0, float(len(view.scores))
    while len(entrants) > 1:
        affordable = int((budget - rollouts.positions) / (cost * len(entrants)))
        samples = [view.sample() for _ in range(min(_HEAT + tried // 16, affordable))]
        if not samples:
            break
        before = rollouts.positions
        # Move by move, not sample by sample: the search is quicker on a board like the last.
        for entrant in entrants:
            leads = []
            for sample in samples:
                if rollouts.positions >= budget:
                    return entrants[0].move
                leads.append(rollouts.lead(sample, entrant.move))
            entrant.results += map(rollouts.worth, leads)
            if entrant is entrants[0]:
                rises = (rollouts.worth(x + _STEP) - rollouts.worth(x - _STEP) for x in leads)
                slopes += fsum(rises) / (2 * _STEP)
        tried += len(samples)
        cost = (rollouts.positions - before) / (len(samples) * len(entrants))
        entrants = _survivors(entrants, prior, slopes / tried)
    return entrants[0].move


def _survivors(entrants: list[_Entrant], prior: int, point: float) -> list[_Entrant]:
    """Those still in the race, the leader first. `point` is what one point adds to a result."""
    count = len(entrants[0].results)

    def estimate(entrant: _Entrant) -> float:
        return (fsum(entrant.results) / point + prior * entrant.move.equity) / (count + prior)

    leader, *others = sorted(entrants, key=estimate, reverse=True)
    survivors, best = [leader], estimate(leader)
    for entrant in others:
        gaps = [(a - b) / point for a, b in zip(leader.results, entrant.results, strict=True)]
        mean = fsum(gaps) / count
        squares = fsum([(gap - mean) * (gap - mean) for gap in gaps])
        variance = (squares + _NOISE_WEIGHT * _NOISE * _NOISE) / (count + _NOISE_WEIGHT)
        if estimate(entrant) + _DOUBT * sqrt(variance / (count + prior)) > best + _NEGLIGIBLE:
            survivors.append(entrant)
    return survivors
