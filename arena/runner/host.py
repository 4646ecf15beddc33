"""A host: a process that holds one of the user's bots, or none, and referees its seats.

It is forked from its runner, so starting one takes a few milliseconds.
"""

import faulthandler
import os
import pickle
import select
import signal
import time
from bdb import BdbQuit
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

import engine
from arena.errors import RunError
from arena.runner.baton import NOBODY, RUNNER, Baton
from arena.runner.lockstep import Lockstep
from arena.runner.output import Output
from arena.runner.referee import GIVEN_UP, GuestFault, Referee
from arena.runner.sheet import FIRST_HOST, LEARNT, LOST, NO_TICKET, SERIAL, TICKET, TURNS, Record
from arena.runner.static_games import AT_ONCE, StaticGames
from arena.seats import Clock, ProcessLost, note_suspensions, take_over_process
from arena.system import Fork, link_pair

_REPORT_SECONDS = 0.1
_REPORT_GAMES = 48  # as many as the link surely holds

_for_good = ExitStack()


class Report(NamedTuple):
    records: list[Record]
    error: str = ""
    interrupted: bool = False
    notice: str = ""  # for the user to see now
    restarts: Sequence[tuple[str, str]] = ()


class Host:
    """The runner's handle on a host."""

    def __init__(
        self,
        slot: int,
        owner: str | None,
        referee: Referee,
        baton: Baton,
        lines: deque[tuple[str, str]],
    ) -> None:
        self.slot, self.owner = slot, owner
        self.cause = ""  # why the runner killed it, if it did
        self.output = None if referee.job.debugging else Output(lines)
        self.link, theirs = link_pair()
        work = partial(_Work(slot, owner, referee, baton, theirs).run, self.output)
        self.process = Fork(work, own_group=not referee.job.debugging)
        theirs.close()
        self._unread = select.poll()  # far quicker than the link's own
        self._unread.register(self.link, select.POLLIN)
        if self.output:
            self.output.in_parent()
        self.clock = Clock(self.process.pid)

    def reports(self) -> Iterator[Report]:
        with suppress(EOFError, OSError):
            while self._unread.poll(0):
                yield self.link.recv()

    def close(self) -> None:
        """Once its process is dead."""
        self.link.close()
        if self.output:
            self.output.close()


class _Work:
    """What goes on inside a host."""

    def __init__(
        self, slot: int, owner: str | None, referee: Referee, baton: Baton, link: Connection
    ) -> None:
        self._slot, self._referee, self._baton, self._link = slot, referee, baton, link
        self._site = referee.sites[owner] if owner else None
        self._records: list[Record] = []
        self._static = StaticGames(referee)
        self._players, self._unannounced = len(referee.job.schedule.tables[0]), 0
        self._due = 0.0  # the first game is reported at once, so that every host makes progress

    def run(self, output: Output | None) -> None:
        referee, sheet = self._referee, self._referee.sheet
        os.register_at_fork(after_in_child=self._link.close)
        faulthandler.enable(all_threads=False)
        if output:
            output.in_child()
            referee.on_game = output.mark
        with suppress(OSError):  # when memory runs out, Linux should pick this process
            Path("/proc/self/oom_score_adj").write_text("1000")
        if not referee.job.debugging:
            engine.set_teacher(partial(self._learn_and_leave, os.getpid()))
        note_suspensions()
        referee.has_guests = bool(self._site)
        if self._site:
            take_over_process(self._site.entry.name)
            _for_good.enter_context(self._site.entered())  # the bot's exit handlers import too
        try:
            if referee.job.is_apart:
                self._play_apart()
            while not referee.job.is_apart and self._baton.wait(self._slot) and self._play():
                pass
        except ProcessLost as lost:
            sheet.remark(sheet.cells[TURNS], LOST, str(lost))
        except RunError as error:
            self._link.send(Report([], error=str(error)))
        except (BdbQuit, KeyboardInterrupt):
            if not referee.job.debugging:
                raise
            self._link.send(Report([], interrupted=True))
        except GuestFault:
            self._report()
        referee.close()

    def _learn_and_leave(self, host: int, wanted: engine.Wanted) -> None:
        """For what the trial of a bot did not ask for, or this machine lacks.

        The bot's turn is lost by now, so a fresh host plays the game again, and nobody is blamed.
        """
        sheet = self._referee.sheet

        def tell(notice: str) -> None:
            sheet.stop_clock()
            self._link.send(Report([], notice=notice))

        sheet.stop_clock()
        engine.learn_usual(wanted, tell)
        sheet.remark(sheet.cells[TURNS], LEARNT, "")
        os.kill(host, signal.SIGKILL)

    def _play(self) -> bool:
        """Work until the baton must go to another. False if this host is to end."""
        baton, referee, cells = self._baton, self._referee, self._referee.sheet.cells
        while cells[TICKET] != NO_TICKET or self._begin_game():
            if not referee.is_seated:
                self._slots = cells[FIRST_HOST : FIRST_HOST + self._players].tolist()
                if self._slot not in self._slots:
                    return self._hand_to(self._slots[0])
                baton.last_game[self._slot] = cells[SERIAL]
                referee.sit_down(
                    [slot == self._slot for slot in self._slots],
                    baton.relay(self._slot, self._slots),
                )
            outcome = referee.carry_on()
            if outcome == GIVEN_UP:
                if baton.dismissed[self._slot]:
                    return False
                continue
            if isinstance(outcome, int):
                return self._hand_to(self._slots[outcome])
            self._records.append(outcome)
            if outcome.forfeit:
                return not self._hand_to(RUNNER)
            self._report_if_due()
            self._static.learn_from(outcome)
            while self._static.tables and (more := self._static.play(baton.next_tickets(AT_ONCE))):
                baton.take_ticket(len(more))
                referee.sheet.begin(NO_TICKET)  # the runner sees that this host is not stuck
                self._records += more
                self._report_if_due()
        return self._hand_to(RUNNER)

    def _play_apart(self) -> None:
        """As the only host, which holds every game and none of the user's bots."""

        def tell_restart(game: str, why: str) -> None:
            self._link.send(Report([], restarts=[(game, why)]))

        with closing(Lockstep(self._referee, self._baton, tell_restart)) as lockstep:
            while self._baton.wait(self._slot):
                for records in lockstep.play():
                    self._records += records
                    if self._records and time.monotonic() > self._due:
                        self._report()
                self._hand_to(RUNNER)

    def _begin_game(self) -> bool:
        """Put the next ticket on the sheet, unless the runner must first start a host for it."""
        baton, referee = self._baton, self._referee
        if (ticket := baton.next_ticket()) is None:
            return False
        if NOBODY in (slots := baton.slots(referee.job.schedule.game(ticket)[1])):
            return False
        for cell, slot in enumerate(slots, FIRST_HOST):
            referee.sheet.cells[cell] = slot
        referee.sheet.begin(ticket)
        baton.take_ticket()
        return True

    def _hand_to(self, slot: int) -> bool:
        if self._records:
            self._report()
        self._baton.hand_to(slot)
        return True

    def _report_if_due(self) -> None:
        if len(self._records) >= _REPORT_GAMES or time.monotonic() > self._due:
            self._report()

    def _report(self) -> None:
        if len(self._records) > _REPORT_GAMES:
            self._baton.ring(RUNNER)  # which must read while this is written
        self._link.send_bytes(pickle.dumps(Report(self._records)))
        self._unannounced += len(self._records)
        self._records = []
        # Waking the runner for every game would cost a tenth of the speed.
        if self._unannounced >= _REPORT_GAMES or time.monotonic() > self._due:
            self._unannounced, self._due = 0, time.monotonic() + _REPORT_SECONDS
            self._baton.ring(RUNNER)
