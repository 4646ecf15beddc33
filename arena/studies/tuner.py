"""The steps of a tuning. Each is a match on deals of its own, which is played into memory."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from arena.backends import Workers
from arena.entrants import Entry
from arena.output import shortened, yaml_line
from arena.plan import Config
from arena.ratings import mean_points
from arena.stats import Floats, Spsa, expected_score
from arena.store import Step, Tuning
from arena.tournament import HopelessBot, RunLog, play_held
from engine import hash_to_int

Params = dict[str, float]

_SAVE_SECONDS = 2
_STEPS_A_PARAM = 10
_CALIBRATION_STEPS = 30
_GAMES_FOR_AN_EVEN_TARGET = 30_000


def games_for_target(target: float) -> int:
    """Enough to land within 10 Elo. A lopsided match says less, and so needs more."""
    share = expected_score(target)
    return 1000 * math.ceil(_GAMES_FOR_AN_EVEN_TARGET / (4000 * share * (1 - share)))


class Tuner:
    """Adds to `tuning` the steps that it lacks, and then its params."""

    def __init__(
        self, config: Config, tuning: Tuning, workers: Workers, log: RunLog, signals: list[int]
    ) -> None:
        self._config, self._tuning = (
            config.with_settings(
                luck=tuning.luck and (config.settings.luck or True),
                candidates=[],
                format="round_robin",
                deals="shared",
            ),
            tuning,
        )
        self._workers, self._log, self._signals = workers, log, signals
        self._ranges = tuning.ranges
        bots = {bot.name: bot for bot in config.entries}
        self._bots = [bots.pop(level.bot) for level in tuning.levels]
        (self._opponent,) = bots.values()
        self._is_climbing = not tuning.targets
        # Each step makes its bots anew, so there are no more than the params need.
        steps = max(math.isqrt(tuning.games), _STEPS_A_PARAM * len(self._ranges))
        self._spsa = Spsa(min(steps, tuning.games // 2))

    def run(self, progress: Callable[[int], None], save: Callable[[], None]) -> None:
        tuning, self._progress = self._tuning, progress
        due = time.monotonic() + _SAVE_SECONDS
        for games in self._sizes()[len(tuning.steps) :]:
            if (level := self._next_level()) is None:
                break
            step = self._climb(games) if self._is_climbing else self._calibrate(level, games)
            if self._signals:
                return
            tuning.steps.append(step)
            if time.monotonic() > due:
                save()
                due = time.monotonic() + _SAVE_SECONDS
        for number, found in enumerate(tuning.levels):
            found.params = self._params(
                Spsa.answer([step.at for step in tuning.steps])
                if self._is_climbing
                else [tuning.calibration(number).estimate()]
            )

    def remark(self) -> str:
        return f"Now at {shortened(yaml_line(self._params(self._at())), 200)}"

    def _sizes(self) -> list[int]:
        """The games of each step. A calibration's grow, since its first steps are coarse."""
        needs = list(map(games_for_target, self._tuning.targets))
        rounds = np.outer(np.arange(_CALIBRATION_STEPS) + 6, needs).ravel()
        weights = np.ones(self._spsa.steps) if self._is_climbing else rounds
        pairs = np.round(np.cumsum(weights) / weights.sum() * (self._tuning.games // 2))
        return [2 * int(size) for size in np.diff(pairs, prepend=0) if size]

    def _next_level(self) -> int | None:
        """They take turns, and one that is out of reach gives up its own."""
        tuning, count = self._tuning, len(self._tuning.levels)
        if self._is_climbing:
            return 0
        waiting = ((len(tuning.steps) + later) % count for later in range(count))
        return next((n for n in waiting if tuning.calibration(n).end_out_of_reach() is None), None)

    def _at(self) -> Floats:
        if steps := self._tuning.steps:
            return np.array(steps[-1].at)
        return np.array([span.share(self._tuning.start[key]) for key, span in self._ranges.items()])

    def _climb(self, games: int) -> Step:
        steps, at, spans = self._tuning.steps, self._at(), self._ranges.values()
        dice = Random(self._seed())
        signs = np.array([1.0 if dice.random() < 0.5 else -1.0 for _ in spans])
        roundings = [dice.random() for _ in spans]  # so a whole param moves smoothly on average
        # Far enough that the two values of a whole param differ.
        least = [span.is_whole * 0.5 / (span.high - span.low) for span in spans]
        offset = signs * np.maximum(self._spsa.reach(len(steps)), least)
        sides = [
            _trial(self._bots[0], mark, self._params(at + side * offset, roundings))
            for mark, side in (("+", 1), ("-", -1))
        ]
        result = self._play(sides, games)
        at = self._spsa.advance(at, signs, [*(step.result for step in steps), result])
        return Step(games=games, at=at.tolist(), result=result)

    def _calibrate(self, level: int, games: int) -> Step:
        ((key, span),) = self._ranges.items()
        params = self._params([self._tuning.calibration(level).next_trial()])
        result = self._play([_trial(self._bots[level], "", params), self._opponent], games)
        return Step(games=games, at=[span.share(params[key])], result=result, level=level)

    def _params(self, at: Floats | Sequence[float], roundings: Sequence[float] = ()) -> Params:
        found = zip(self._ranges.items(), at, roundings or [0.5] * len(at), strict=True)
        return {key: span.value(float(share), rounding) for (key, span), share, rounding in found}

    def _seed(self) -> int:
        """Far from the config's own, whose deals stay fresh for the last match."""
        return hash_to_int("tune", self._config.settings.seed, len(self._tuning.steps))

    def _play(self, sides: list[Entry], games: int) -> float:
        match = self._config.between(*sides).with_settings(games=games, seed=self._seed())
        if book := match.book:  # or every step would start from the same few positions
            first = self._tuning.played // 2
            lines = (book.start(first + deal) for deal in range(games // 2))
            match = replace(match, book=replace(book, lines=tuple(lines)))
        tried = ", ".join(f"{bot.name} had {yaml_line(bot.params)}" for bot in sides if bot.params)
        self._log.unstored = f"In this step {tried}."
        try:
            held = play_held(match, self._workers, self._log, self._signals, self._progress)
        except HopelessBot as error:
            advice = "Mend the bot or narrow its range, and tune into a new folder."
            error.advice = f"{self._log.unstored}\n{advice}"
            raise
        columns = ["seed", "deal", "bots", "places", *["luck_wins"] * self._tuning.luck]
        return 0.5 if self._signals else mean_points(held.read("games", columns), sides[0].name)


def _trial(bot: Entry, mark: str, params: Params) -> Entry:
    return replace(bot, name=bot.name + mark, params=bot.params | params)
