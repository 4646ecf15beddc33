"""Progress: a bar on a terminal, and elsewhere a line now and then."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from tqdm import tqdm

from arena.output.sprt import sprt_gauge
from arena.output.wording import count, rating_text, speed
from arena.ratings import SequentialTest, Standings

_FORMAT = "{percentage:3.0f}%|{bar}| {n:,}/{total:,} games, {rate_noinv_fmt}, {remaining} left"
_SPRT_FORMAT = "{desc}  {n:,} games, {rate_noinv_fmt}, at most {remaining} left"
_LINE_SECONDS = (10, 600)  # between lines: a quarter of the time so far, within these
_LEADERS = 5
_REMARK_GAMES = 100_000  # a remark may read the whole run, while the workers wait


class _Lines:
    def __init__(
        self,
        done: int,
        total: int,
        sequence: SequentialTest | None,
        remark: Callable[[], str],
    ) -> None:
        self._before = self._done = done
        self._total, self._sequence, self._remark = total, sequence, remark
        self._started = self._due = 0.0

    def advance(self, games: int) -> None:
        now, (soonest, latest) = time.monotonic(), _LINE_SECONDS
        if not self._started:  # start-up is no part of the rate
            self._started, self._due = now, now + soonest
        self._done += games
        if now > self._due and self._done < self._total:  # the results follow the last game
            seconds = now - self._started
            logging.getLogger("arena").warning("%s", self._line(seconds))
            self._due = time.monotonic() + min(max(soonest, seconds / 4), latest)

    def _line(self, seconds: float) -> str:
        pace = f"{speed((self._done - self._before) / seconds)} a second"
        if self._sequence:
            return f"{self._done:,} games, {pace}. {sprt_gauge(self._sequence.test)}"
        remark = self._remark() if self._done <= _REMARK_GAMES else ""
        return f"{self._done:,} of {self._total:,} games, {pace}. {remark}".rstrip()


def elo_so_far(standings: Standings) -> str:
    apart = {name for group in standings.unconnected for name in group}  # on scales of their own
    ratings = [row for row in standings.ratings if row.name not in apart]
    elos = ", ".join(
        f"{row.name} {rating_text(standings, row.elo, 0)}" for row in ratings[:_LEADERS]
    )
    more = ", …" * (len(ratings) > _LEADERS)
    # The games that are stored, and so rated, trail those that the line counts.
    return (
        f"Elo so far: {elos}{more} (from {count(standings.games, 'game')})" if ratings[1:] else ""
    )


@contextmanager
def progress_bar(
    done: int,
    total: int,
    sequence: SequentialTest | None = None,
    remark: Callable[[], str] = str,
) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with each count of new games. `remark` ends the early lines."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield _Lines(done, total, sequence, remark).advance
        return
    from tqdm.contrib.logging import logging_redirect_tqdm  # which warns in a notebook

    bar: Any = tqdm(
        initial=done,
        total=total,
        unit=" games",
        bar_format=_SPRT_FORMAT if sequence else _FORMAT,
        file=sys.stderr,
        dynamic_ncols=True,
        leave=False,
        miniters=1,
        smoothing=0.05,
    )

    def advance(games: int) -> None:
        if bar.n == done and not games:
            bar.unpause()  # start-up is no part of the rate
        if sequence:
            bar.set_description_str(sprt_gauge(sequence.test), refresh=False)
        bar.update(games)

    logger = logging.getLogger("arena")
    with bar, logging_redirect_tqdm([logger]) if logger.handlers else nullcontext():
        yield advance
