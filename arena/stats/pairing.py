"""Whom to pair next: the tables whose games tell most about the order, or about the best bot.

For the order, a pair's share of a round is `(p(1-p))^4`, for a chance `p` of winning, times the
variance of their gap. For the best, it is the product of their chances of beating the leader.
"""

from collections import Counter
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, log_expit, log_ndtr

from arena.stats.finishes import Finishes
from arena.stats.intervals import ELO_PER_LOG_ODDS, Floats, Integers

ROUNDS = 20
FINAL_SHARE = 0.1  # of the games, in which the best bot is confirmed
_PRIOR = (ELO_PER_LOG_ODDS / 600) ** 2  # the precision of a rating before any game
_CLOSENESS = 4  # the higher, the more the games go to neighbours
_TABLES_A_BOT = 25  # drawn in one round, at most

Tables = Counter[tuple[int, ...]]  # how many deals each set of bots is to play


class Belief(NamedTuple):
    """Bradley–Terry ratings in log-odds, under a normal prior and Laplace's approximation.

    Unlike the published ones they exist for a bot with no games, and only guide the pairing.
    """

    mean: Floats
    covariance: Floats

    @classmethod
    def of(cls, points: Floats) -> Self:
        """`points[a, b]` is what a has taken from b."""
        played, mean = points + points.T, np.zeros(len(points))
        for _ in range(100):
            chance = expit(mean[:, None] - mean)
            weight = played * chance * (1 - chance)
            covariance = np.linalg.inv(np.diag(weight.sum(axis=1) + _PRIOR) - weight)
            step = covariance @ ((points - played * chance).sum(axis=1) - _PRIOR * mean)
            mean = mean + step / max(1.0, longest := np.abs(step).max())
            if longest < 1e-6:
                break
        return cls(mean, covariance)

    def gaps(self) -> tuple[Floats, Floats]:
        """The mean and the variance of each bot's lead over each other."""
        own = np.diag(self.covariance)
        variance = own[:, None] + own - 2 * self.covariance
        return self.mean[:, None] - self.mean, np.maximum(variance, 1e-12)

    def worth_for_order(self) -> Floats:
        """Of each pairing, as a logarithm: more for an even match whose gap is little known."""
        gap, variance = self.gaps()
        return np.asarray(_CLOSENESS * (log_expit(gap) + log_expit(-gap)) + np.log(variance))

    def worth_for_best(self) -> Floats:
        """Likewise: each bot plays by its chance of being stronger than the leader."""
        gap, variance = self.gaps()
        leader = int(self.mean.argmax())
        chance = log_ndtr(gap[:, leader] / np.sqrt(variance[:, leader]))
        return np.asarray(chance[:, None] + chance)

    def leaders(self, count: int) -> tuple[int, ...]:
        return tuple(sorted(np.argsort(-self.mean.round(9), kind="stable")[:count].tolist()))


def points_between(finishes: Finishes) -> Floats:
    """What each bot has taken from each other."""
    points = np.zeros((finishes.bot_count, finishes.bot_count))
    for block in finishes.blocks():
        np.add.at(points, (block.earlier, block.later), block.points)
        np.add.at(points, (block.later, block.earlier), 1 - block.points)
    return points


def deals_to_connect(bots: int, seats: int) -> int:
    return -(-(bots - 1) // (seats - 1))


def opening_tables(
    newcomers: list[int], bots: int, seats: int, deals: int, rng: np.random.Generator
) -> Tables:
    """Chains of tables through the newcomers, in which each has a bot of the one before.

    A chain starts from a bot that has played, if any has. So all are connected from the first.
    """
    known, tables = np.setdiff1d(np.arange(bots), newcomers), Tables()
    draws = min(deals, _TABLES_A_BOT * len(newcomers))
    sizes = iter(_even_shares(deals, draws).tolist())
    while True:
        chain = [*rng.permutation(known)[:1].tolist(), *rng.permutation(newcomers).tolist()]
        for first in range(0, len(chain) - 1, seats - 1):
            if not (size := next(sizes, 0)):
                return tables
            table = [*dict.fromkeys([*chain[first:][:seats], *rng.permutation(bots).tolist()])]
            tables[tuple(sorted(table[:seats]))] += size


def draw_tables(worth: Floats, seats: int, deals: int, rng: np.random.Generator) -> Tables:
    """Pairs in proportion to their worth, by systematic sampling. Any further seat goes to a bot
    by its mean worth with those who are seated."""
    first, second = np.triu_indices(len(worth), 1)
    draws = min(deals, _TABLES_A_BOT * len(worth))
    shares = np.cumsum(np.exp(worth[first, second] - worth[first, second].max()))
    pairs = np.searchsorted(shares, (np.arange(draws) + rng.random()) / draws * shares[-1])
    seated, rows = np.column_stack([first[pairs], second[pairs]]), np.arange(draws)[:, None]
    for _ in range(seats - 2):
        wanted = worth[seated].mean(axis=1) + rng.gumbel(size=(draws, len(worth)))
        wanted[rows, seated] = -np.inf
        seated = np.column_stack([seated, wanted.argmax(axis=1)])
    tables = Tables()
    for table, size in zip(np.sort(seated).tolist(), _even_shares(deals, draws), strict=True):
        tables[tuple(table)] += int(size)
    return tables


def next_round(
    points: Floats, seats: int, deals: int, budget: int, seeks_best: bool, rng: np.random.Generator
) -> tuple[Tables, bool]:
    """The tables that come after `deals` of a `budget` of them, and whether they are the final.

    The final is between the leaders, and its games alone say whether the winner is confirmed.
    """
    bots, played = len(points), (points + points.T).any(axis=1)
    final = int(FINAL_SHARE * budget) if seeks_best else 0
    size = min(-(-budget // ROUNDS), budget - final - deals)
    if newcomers := np.flatnonzero(~played).tolist():
        fewest = deals_to_connect(len(newcomers) + bool(played.any()), seats)
        size = max(size * len(newcomers) // bots, fewest)
        return opening_tables(newcomers, bots, seats, size, rng), False
    belief = Belief.of(points)
    if size <= 0:
        return Tables({belief.leaders(seats): budget - deals}), True
    worth = belief.worth_for_best() if seeks_best else belief.worth_for_order()
    return draw_tables(worth, seats, size, rng), False


def _even_shares(total: int, count: int) -> Integers:
    return np.diff(np.arange(count + 1) * total // count)
