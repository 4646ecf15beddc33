"""Letting others follow a run as it plays: its pulse, and a report that is kept fresh."""

import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from arena.store import beating
from arena.system import start_command

_FIRST_SECONDS = 60  # a report takes some seconds of a core, which a short run would notice
_REST = 50  # times as long as a report took, before the next. That is 2% of one core


class _Reporter:
    """Runs `arena report` in another process, so that the workers never wait for it."""

    def __init__(self, run: Path) -> None:
        self._run, self._due = run, time.monotonic() + _FIRST_SECONDS
        self._shown = 0  # the games that were left at the last report
        self._process: subprocess.Popen[bytes] | None = None

    def tick(self, left: int) -> None:
        now, self._shown = time.monotonic(), self._shown or left
        if self._process and self._process.poll() is not None:
            self._process, self._due = None, now + _REST * (now - self._due)
        elif not self._process and left < self._shown and now > self._due:
            self._shown = left
            self._process, self._due = start_command("report", str(self._run)), now

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
            for draft in self._run.glob(".*.tmp"):
                draft.unlink()


@contextmanager
def watched(run: Path, with_report: bool) -> Iterator[Callable[[int], None]]:
    """Yields a function to call often with how many games are left."""
    with beating(run) as beat, closing(_Reporter(run.absolute())) as reporter:

        def publish(left: int) -> None:
            beat(left)
            if with_report:
                reporter.tick(left)

        yield publish
