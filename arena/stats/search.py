"""Choosing params from noisy matches. A param is a share of its range, from 0 to 1.

Each function depends only on the matches so far, so a search can stop and go on at any step.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import logit

from arena.stats.intervals import ELO_PER_LOG_ODDS, Floats, Z

_REACH = (0.25, 0.08)  # of a trial from the estimate, at the first step and at the last
_GAIN = (1.3, 0.2)  # likewise, over the root of the number of steps
TOLERANCE = 10  # Elo, from a target
_CLEAR = 1.5 * Z  # standard errors; more than usual, since the evidence is weighed at every step
_HALVINGS = 8
_SLOPE_SPAN = 50  # Elo either side of a target
_SLOPE_ERRORS = 3


class Spsa(NamedTuple):
    """Spall's simultaneous perturbation. Two bots lie on opposite sides of the estimate, and it
    moves toward the one that wins. A step is the lead over its root mean square so far, as in
    AdaGrad, so the gain suits any params. The answer is the mean of the later half (Polyak)."""

    steps: int

    def reach(self, step: int) -> float:
        return self._between(*_REACH, step)

    def advance(self, at: Floats, signs: Floats, results: Sequence[float]) -> Floats:
        """`results` has each step's share of the points for the side of `signs`, up to now."""
        leads = [result - 0.5 for result in results]
        usual = math.sqrt(math.fsum(lead * lead for lead in leads) / len(leads))
        gain = self._between(*_GAIN, len(leads) - 1) / math.sqrt(self.steps)
        stride = min(gain, self.reach(len(leads) - 1)) * leads[-1] / (usual or 1)
        return np.clip(at + stride * signs, 0, 1)

    @staticmethod
    def answer(path: Sequence[Sequence[float]]) -> Floats:
        return np.asarray(np.mean(path[len(path) // 2 :], axis=0))

    def _between(self, first: float, last: float, step: int) -> float:
        return first + (last - first) * step / self.steps


class Calibration(NamedTuple):
    """Finding where one param gives an Elo, if the strength runs one way over its range.

    It tries both ends until it is clear which is the stronger, halves the range a few times, and
    then corrects the mean of the later trials by their mean miss (Robbins and Monro's method,
    with averaging). Trials that were played for other targets serve as ends, narrow the range, and
    show the slope.
    """

    target: float
    at: Floats
    games: Floats
    results: Floats
    own: Floats  # 1 for a trial that was played for this target, and else 0

    @classmethod
    def of(cls, target: float, trials: Sequence[tuple[float, int, float, bool]]) -> Self:
        """From each trial's place, games and share of the points, and whether it is its own."""
        return cls(target, *np.array(trials).reshape(-1, 4).T)

    def next_trial(self) -> float:
        if self.direction():
            return self.estimate()
        return int(self._pooled(1)[1] < self._pooled(0)[1])

    def estimate(self) -> float:
        """If the ends could not be told apart, the one that came nearer."""
        first, direction = self._ends_told_apart()
        if not direction:
            return min((0, 1), key=lambda end: abs(self._miss(*self._pooled(end))))
        if (end := self.end_out_of_reach()) is not None:
            return end
        misses = direction * self._miss(self.results, self.games)  # so they rise along the range
        if not len(late := first + np.flatnonzero(self.own[first:])[_HALVINGS:]):
            at, over = self.at[first:], misses[first:] > 0
            return float(at[~over].max(initial=0) + at[over].min(initial=1)) / 2
        mean, result = (
            np.average(v[late], weights=self.games[late]) for v in (self.at, self.results)
        )
        miss = direction * self._miss(result, self.games[late].sum())
        # Sorting the misses apart from their places makes a noisy curve rise.
        # The slope is read over more than one trial's noise, or the search would stand still.
        span = max(_SLOPE_SPAN, _SLOPE_ERRORS * _error(result, self.games[late].mean()))
        low, high = np.interp([-span, span], np.sort(misses), np.sort(self.at))
        return float(np.clip(mean - miss * (high - low) / (2 * span), 0, 1))

    def direction(self) -> int:
        """1 if the strength rises along the range, -1 if it falls, and 0 while that is unclear."""
        return self._ends_told_apart()[1]

    def end_out_of_reach(self) -> int | None:
        """The end nearest to the target, once it is clear that the target lies beyond it."""
        direction = self.direction()
        beyond = (end for end, side in ((0, 1), (1, -1)) if side * direction * self.side(end) > 0)
        return next(beyond, None)

    def side(self, at: float) -> int:
        """1 if the trials at this place are clearly above the target, -1 if below, or else 0."""
        share, games = self._pooled(at)
        miss = float(self._miss(share, games))
        return int(np.sign(miss)) if abs(miss) > TOLERANCE + _CLEAR * _error(share, games) else 0

    def _ends_told_apart(self) -> tuple[int, int]:
        """After how many trials, and the direction. This is the z-test of two proportions."""
        games = np.cumsum([self.games * (self.at == end) for end in (0, 1)], axis=1)
        points = np.cumsum([self.games * self.results * (self.at == end) for end in (0, 1)], axis=1)
        for trial in np.flatnonzero(games.all(axis=0)).tolist():
            played, taken = games[:, trial], points[:, trial]
            (low, high), share = taken / played, taken.sum() / played.sum()
            if abs(high - low) > _CLEAR * math.sqrt(share * (1 - share) * (1 / played).sum()):
                return trial + 1, 1 if high > low else -1
        return 0, 0

    def _pooled(self, at: float) -> tuple[float, float]:
        """The share of the points at one place, and the games there."""
        here = np.isclose(self.at, at)
        games = float(self.games[here].sum())
        return float(self.results[here] @ self.games[here]) / (games or 1), games

    def _miss(self, share: Any, games: Any) -> Floats:
        """In Elo above the target."""
        elo = ELO_PER_LOG_ODDS * logit((share * games + 0.25) / (games + 0.5))
        return np.asarray(elo - self.target)


def _error(share: float, games: float) -> float:
    """The standard error of a match, in Elo."""
    return ELO_PER_LOG_ODDS / math.sqrt(games * share * (1 - share) + 0.25)
