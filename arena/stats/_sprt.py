"""The sequential probability ratio test on pairs of games."""

import math
from typing import Any, Literal

from arena.stats._intervals import expected_score
from arena.stats._likelihood_ratio import LikelihoodRatio
from arena.stats._match import judge, pentanomial

_SPLIT = 2  # the half points of a pair that ends 1–1
_GAUGE_WIDTH = 11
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
        self._elo0, self._elo1, self._alpha, self._beta = elo0, elo1, alpha, beta
        self._ratio = LikelihoodRatio(elo0, elo1)
        self._counts = [0] * 5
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

    def add(self, half_points: int) -> None:
        """Count the next pair, given the first bot's half points. Ignored after the verdict."""
        if not 0 <= half_points <= 4:
            raise ValueError(f"a pair is worth 0 to 4 half points, not {half_points}")
        if self.verdict != "undecided":
            return
        self._counts[half_points] += 1
        self.pairs += 1
        self.llr = self._ratio(self._counts)
        if self.llr >= self.upper:
            self.verdict = "H1"
        elif self.llr <= self.lower:
            self.verdict = "H0"
        elif self._never_differed() and self._splits_refute_both():
            self.verdict = "H1" if self._elo0 + self._elo1 < 0 else "H0"  # the nearer to 0 Elo

    def sentence(self, first_name: str, second_name: str) -> str:
        """The result in plain words."""
        if not self.pairs:
            return f"Undecided: {first_name} and {second_name} have not finished a pair of games."
        games = f"after {2 * self.pairs:,} games"
        outcome = "undecided" if self.verdict == "undecided" else f"{self.verdict} accepted"
        if self._never_differed():
            return (
                f"{first_name} and {second_name} never differed: every pair of games ended 1–1 "
                f"({outcome} {games})."
            )
        measured = self._measured()
        if self.verdict == "undecided":
            return (
                f"Undecided {games}: it takes more to tell whether {first_name} is "
                f"{self._elo0:g} or {self._elo1:g} Elo above {second_name} ({measured})."
            )
        return f"{first_name} is {self._claim()} {second_name}: {outcome} {games} ({measured})."

    def progress(self) -> str:
        """A gauge of the ratio between its bounds, such as `LLR +1.20 H0[-------|---]H1`."""
        way = min(max((self.llr - self.lower) / (self.upper - self.lower), 0.0), 1.0)
        left = round(way * (_GAUGE_WIDTH - 1))
        return f"LLR {self.llr:+z.2f} H0[{'-' * left}|{'-' * (_GAUGE_WIDTH - 1 - left)}]H1"

    def to_json(self) -> dict[str, Any]:
        """The test's settings and state."""
        return {
            "llr": self.llr,
            "verdict": self.verdict,
            "lower": self.lower,
            "upper": self.upper,
            "elo0": self._elo0,
            "elo1": self._elo1,
            "alpha": self._alpha,
            "beta": self._beta,
            "pairs": self.pairs,
            "counts": list(self._counts),
            "never_differed": self._never_differed(),
        }

    def _never_differed(self) -> bool:
        return 0 < self.pairs == self._counts[_SPLIT]

    def _splits_refute_both(self) -> bool:
        """Whether so many split pairs are too unlikely under either hypothesis.

        With bounds either side of 0, split pairs hardly move the ratio, and the test would never
        end. But a bot that scores s splits a pair with a chance of at most 1 - |2s - 1|.
        """
        if not self._elo0 < 0 < self._elo1:
            return False
        edge = 2 * expected_score(min(-self._elo0, self._elo1)) - 1
        return self.pairs * math.log1p(-edge) <= math.log(min(self._alpha, self._beta))

    def _claim(self) -> str:
        """Accepting one hypothesis shows only that the other is wrong."""
        if self.verdict == "H1":
            if self._elo0 < 0:
                return f"not as much as {-self._elo0:g} Elo weaker than"
            return f"more than {self._elo0:g} Elo stronger than" if self._elo0 else "stronger than"
        if self._elo1 > 0:
            return f"not as much as {self._elo1:g} Elo stronger than"
        return f"more than {-self._elo1:g} Elo weaker than" if self._elo1 else "weaker than"

    def _measured(self) -> str:
        elo = judge(pentanomial(self._counts)).elo
        if elo.low is not None and elo.high is not None:
            low, high = math.floor(elo.low), math.ceil(elo.high)
            return f"measured {elo.value:+z.0f} Elo, 95% interval {low:+} to {high:+}"
        if elo.low is not None:
            return f"measured at least {math.floor(elo.low):+} Elo"
        if elo.high is not None:
            return f"measured at most {math.ceil(elo.high):+} Elo"
        return "too few games to measure the difference"
