"""The Elo scale, and 95% intervals for means and shares whose unit of sampling is the deal."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, ndtri, stdtrit

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

ELO_PER_LOG_ODDS = 400 / math.log(10)
TAIL = 0.025
Z = float(ndtri(1 - TAIL))
# With fewer wins than this for the weaker side, normal intervals miss too often.
FEW_WINS = 10
# The weak prior: drawn games credited to a bot, spread over its opponents.
PRIOR_GAMES = 0.5


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure and its 95% interval. A side that the games do not bound is None."""

    value: float
    low: float | None
    high: float | None

    @classmethod
    def exactly(cls, value: float) -> Self:
        return cls(value, value, value)

    def plus(self, amount: float) -> "Estimate":
        low, high = (None if end is None else end + amount for end in (self.low, self.high))
        return Estimate(self.value + amount, low, high)

    def opposite(self) -> "Estimate":
        low, high = (None if end is None else -end for end in (self.high, self.low))
        return Estimate(0.0 - self.value, low, high)

    def to_json(self) -> dict[str, float | None]:
        """The figure as {"value", "low", "high"}."""
        return {"value": self.value, "low": self.low, "high": self.high}


class Moments(NamedTuple):
    """Sums over deals, where a deal holds `n` observations that add up to `y`."""

    deals: float
    n: float
    y: float
    nn: float
    ny: float
    yy: float

    @classmethod
    def of(cls, n: Floats, y: Floats) -> Self:
        """Sum up arrays with one entry for each deal."""
        return cls(*(float(term.sum()) for term in moment_terms(n, y)))

    @property
    def mean(self) -> float:
        return self.y / self.n

    @property
    def scatter(self) -> float:
        """The sum over deals of (y - n * mean)², the ratio estimator's squared residuals."""
        if not self.n:
            return 0.0
        scatter = self.yy - 2 * self.mean * self.ny + self.mean**2 * self.nn
        return scatter if scatter > 1e-12 * self.yy else 0.0  # what is left is rounding


class ByUnit(NamedTuple):
    """The terms of a mean, for each deal or other unit that is independent."""

    keys: Integers  # the same for the same unit of another run
    n: Floats
    y: Floats

    @property
    def moments(self) -> Moments:
        return Moments.of(self.n, self.y)

    def pulls(self) -> Floats:
        """How far each unit moves the mean."""
        return np.asarray((self.y - self.n * self.moments.mean) / self.n.sum())


def moment_terms(n: Floats, y: Floats) -> tuple[Floats, ...]:
    """What each deal adds to each field of `Moments`."""
    return (n > 0).astype(np.float64), n, y, n * n, n * y, y * y


def expected_score(elo: float) -> float:
    """The share of the points that goes to a bot `elo` ahead, on the logistic scale."""
    return 0.5 + 0.5 * math.tanh(elo / ELO_PER_LOG_ODDS / 2)


def elo_of(score: float) -> float | None:
    """The inverse of `expected_score`, or None where it is infinite."""
    return ELO_PER_LOG_ODDS * math.log(score / (1 - score)) if 0 < score < 1 else None


def small_sample_factor(deals: float) -> float:
    """Widen a normal interval for a variance measured on few deals: Bessel's and Student's."""
    return math.sqrt(deals / (deals - 1)) * float(stdtrit(deals - 1, 1 - TAIL)) / Z


def assumed_design_effect(wins: float, worst: float) -> float:
    """The least factor by which a conservative bound takes correlation to inflate variance.

    Few wins cannot show whether they come in clumps. So assume the `worst` when the weaker side
    has none, easing to independent games as it nears `FEW_WINS`.
    """
    return math.pow(worst, 1 - wins / FEW_WINS)


def exact_share(wins: float, losses: float) -> tuple[float, float]:
    """Clopper and Pearson's interval for a share of independent trials. Fractions are allowed."""
    low = float(betaincinv(wins, losses + 1, TAIL)) if wins > 0 else 0.0
    high = 1 - float(betaincinv(losses, wins + 1, TAIL)) if losses > 0 else 1.0
    return low, high


def share_estimate(moments: Moments) -> Estimate:
    """A share with the exact interval, taking each deal as one trial."""
    share = min(moments.mean, 1.0)
    return Estimate(share, *exact_share(share * moments.deals, (1 - share) * moments.deals))


def mean_estimate(moments: Moments) -> Estimate:
    """A mean with Student's interval, assuming independent deals.

    Deals that never varied say nothing of how far the next may stray, so they give no interval.
    """
    if moments.deals < 2 or moments.scatter == 0:
        return Estimate(moments.mean, None, None)
    reach = Z * small_sample_factor(moments.deals) * math.sqrt(moments.scatter) / moments.n
    return Estimate(moments.mean, moments.mean - reach, moments.mean + reach)


def difference(first: ByUnit, second: ByUnit, is_share: bool) -> Estimate:
    """How far the second mean is above the first. Units that both have may be correlated."""
    shared, index = np.unique(np.concatenate([first.keys, second.keys]), return_inverse=True)
    gap = second.moments.mean - first.moments.mean
    units = min(first.moments.deals, second.moments.deals)
    pulls = np.bincount(index, np.concatenate([-first.pulls(), second.pulls()]), len(shared))
    if units < 2 or not (is_share or first.moments.scatter or second.moments.scatter):
        return Estimate(gap, None, None)
    reach = Z * small_sample_factor(units) * math.sqrt(pulls @ pulls)
    reach = max(reach, is_share * Z**2 / units)  # what has not happened yet still may
    return Estimate(gap, gap - reach, gap + reach)
