"""Games in the calling process with no clock, so that any debugger works on a bot."""

import sys
import tempfile
import time
from bdb import BdbQuit
from collections import deque
from contextlib import ExitStack, redirect_stdout
from itertools import chain
from pathlib import Path

from arena.backends.backend import Backend, Event
from arena.entrants import Journal, Site
from arena.plan import as_ranges
from arena.runner import Games, Job, Order, Record, Referee, Reply, build_tables


class InProcessBackend(Backend):
    job: Games

    def __init__(self, job: Games) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="arena-")
        self._journal, self._tickets = Journal(), deque[int]()
        self._begin(job)

    def _begin(self, job: Games) -> None:
        scratch, entries = Path(self._scratch.name).resolve(), job.entries.items()
        sites = {name: Site(entry, lambda: scratch, self._journal) for name, entry in entries}
        self.job, self._referee = job, Referee(job, sites)

    def _end(self) -> None:
        self._tickets.clear()
        self._referee.close()

    def assign(self, job: Job | None) -> None:
        self._end()
        self._begin(job if isinstance(job, Games) else self.job)

    def send(self, worker: int, order: Order) -> None:
        self._tickets += chain(*order.tickets)

    def wait(self, seconds: float) -> list[Event]:
        records: list[Record] = []
        deadline, referee, reply = time.monotonic() + seconds, self._referee, Reply()
        with redirect_stdout(sys.stderr), ExitStack() as stack:  # stdout is kept for results
            for site in referee.sites.values():
                stack.enter_context(site.entered())
            while self._tickets and time.monotonic() < deadline:
                try:
                    records.append(referee.play(self._tickets.popleft()))
                except BdbQuit:
                    raise KeyboardInterrupt from None
                if records[-1].forfeit:
                    referee.close()
        reply.accesses = self._journal.news()
        reply.tickets = as_ranges(record.ticket for record in records)
        reply.checked = referee.sheet.new_checks(referee.job.check)
        if records:
            reply.games, reply.moves = build_tables(
                records, referee.job.schedule.seed, referee.job.rules.alphabet
            )
            if self.job.luck:
                reply.games = self.job.luck.measure(reply.games, reply.moves)
        return [Event(0, reply)]

    def close(self) -> None:
        self._end()
        self._journal.close()
        self._scratch.cleanup()
