"""The sequential probability ratio test on pairs of games."""

import math
from typing import Any, Literal

import numpy as np

from arena.stats.intervals import FEW_WINS, Estimate, Moments, expected_score
from arena.stats.likelihood_ratio import FineLikelihoodRatio, LikelihoodRatio
from arena.stats.luck import TRUSTED_DEALS, multiple
from arena.stats.match import judge, pentanomial

_SPLIT = 2  # the half points of a pair that ends 1–1
_MAX_ELO = 2000


class Sprt:
    """Decide whether the first bot is `elo0` (H0) or `elo1` (H1) above the second.

    Wald's test on the generalised likelihood ratio, assuming independent pairs. It accepts H1
    with a chance of at most about `alpha` when H0 holds, and H0 with `beta` when H1 holds.
    """

    def __init__(self, elo0: float, elo1: float, alpha: float, beta: float) -> None:
        if not -_MAX_ELO <= elo0 < elo1 <= _MAX_ELO:
            raise ValueError(f"elo0 must be below elo1, and both within ±{_MAX_ELO}")
        if not (alpha > 0 and beta > 0 and alpha + beta < 1):
            raise ValueError("alpha and beta must be above 0 and add up to less than 1")
        self.elo0, self.elo1, self.alpha, self.beta = elo0, elo1, alpha, beta
        self._ratio = LikelihoodRatio(elo0, elo1)
        self._counts = [0] * 5
        self._fine_ratio = FineLikelihoodRatio(elo0, elo1)
        self._fit, self._totals = np.zeros(5), np.zeros(6)  # for `multiple`, and `Moments`
        self.pairs: int = 0
        """How many pairs have been counted."""
        self.llr: float = 0.0
        """The log-likelihood ratio of H1 to H0."""
        self.lower: float = math.log(beta / (1 - alpha))
        """The ratio at which H0 is accepted."""
        self.upper: float = math.log((1 - beta) / alpha)
        """The ratio at which H1 is accepted."""
        self.verdict: Literal["H0", "H1", "undecided"] = "undecided"
        """The hypothesis accepted. The test is over once there is one."""

    @property
    def counts(self) -> tuple[int, ...]:
        """The pairs in which the first bot took 0, ½, 1, 1½ and 2 points."""
        return tuple(self._counts)

    def add(self, half_points: int, luck: float | None = None) -> None:
        """Count the next pair, given the first bot's half points. Ignored after the verdict.

        `luck` is in points. Give it for every pair or for none.
        """
        if not 0 <= half_points <= 4:
            raise ValueError(f"a pair is worth 0 to 4 half points, not {half_points}")
        if self.verdict != "undecided":
            return
        self._counts[half_points] += 1
        self.pairs += 1
        self.llr = (
            self._ratio(self._counts) if luck is None else self._adjusted(half_points / 2, luck)
        )
        if self.llr >= self.upper:
            self.verdict = "H1"
        elif self.llr <= self.lower:
            self.verdict = "H0"
        elif self.never_differed and self._splits_refute_both():
            self.verdict = "H1" if self.elo0 + self.elo1 < 0 else "H0"  # the nearer to 0 Elo

    def _adjusted(self, points: float, luck: float) -> float:
        taken = points - float(multiple(*self._fit)) * luck  # fitted on earlier pairs only
        self._fit += (1, luck, points, luck * points, luck * luck)
        self._totals += (1, 2, taken, 4, 2 * taken, taken * taken)
        return self._fine_ratio.add(taken / 2)

    def to_json(self) -> dict[str, Any]:
        """The test's settings and state."""
        return {
            "llr": self.llr,
            "verdict": self.verdict,
            "lower": self.lower,
            "upper": self.upper,
            "elo0": self.elo0,
            "elo1": self.elo1,
            "alpha": self.alpha,
            "beta": self.beta,
            "pairs": self.pairs,
            "counts": list(self._counts),
            "never_differed": self.never_differed,
        }

    @property
    def elo(self) -> Estimate:
        """The difference as measured so far, ignoring the stopping rule."""
        adjusted = Moments(*self._totals.tolist())
        if adjusted.deals >= TRUSTED_DEALS and min(adjusted.y, adjusted.n - adjusted.y) >= FEW_WINS:
            return judge(adjusted).elo
        return judge(pentanomial(self._counts)).elo

    @property
    def is_stronger(self) -> bool:
        """By the verdict or, where the games ran out first, by the interval."""
        low = self.elo.low if self.pairs and self.verdict == "undecided" else None
        return self.verdict == "H1" or (low is not None and low > max(self.elo0, 0))

    @property
    def is_weaker(self) -> bool:
        """Whether the first bot is shown to be the weaker, by the verdict or by the interval."""
        if self.verdict == "H1" or not self.pairs:
            return False
        high = self.elo.high
        return (self.verdict == "H0" and self.elo1 <= 0 and not self.never_differed) or (
            high is not None and high < 0
        )

    @property
    def is_adjusted(self) -> bool:
        return bool(self._totals[0])

    @property
    def never_differed(self) -> bool:
        return 0 < self.pairs == self._counts[_SPLIT] and not self._fit[-1]  # nor did their luck

    def _splits_refute_both(self) -> bool:
        """Whether so many split pairs are too unlikely under either hypothesis.

        With bounds either side of 0, split pairs hardly move the ratio, and the test would never
        end. But a bot that scores s splits a pair with a chance of at most 1 - |2s - 1|.
        """
        if not self.elo0 < 0 < self.elo1:
            return False
        edge = 2 * expected_score(min(-self.elo0, self.elo1)) - 1
        return self.pairs * math.log1p(-edge) <= math.log(min(self.alpha, self.beta))
