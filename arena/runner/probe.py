"""Trying a bot before a run: whether it starts, which files it opens, and how it sits an exam.

A user's code may print, exit, crash or hang, so each try is in a process of its own.
"""

import atexit
import logging
import os
import subprocess
import sys
import tempfile
import textwrap
import time
from bdb import BdbQuit
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from math import inf
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import IO, Any

import psutil

import engine
from arena.entrants import Access, Journal, Kind, Site, load_engine, watching
from arena.runner.exam import Answer, Candidate, Exam
from arena.runner.job import user_path, worker_environment
from arena.seats import START_UP_SECONDS, Away, batch_of, failure_to_start, take_over_process
from arena.system import Fork, Helper, Janitor, descendants, kill_all, link_pair, resident_bytes
from engine import Game, InputError, View, Wanted

MOVE_SECONDS = 12  # the most that an exam waits for one answer
_PATIENCE_SECONDS = 8
_STDERR_BYTES = 600

_log = logging.getLogger("arena")


@dataclass
class Outcome:
    problem: str = ""  # why the bot did not start
    passes: dict[int, list[Answer]] = field(default_factory=dict)
    accesses: list[Access] = field(default_factory=list)
    saw_clock: bool = False
    batch: int = 1
    crashed: bool = False  # after its last answer


class _Untaught(Exception):
    """The bot asked for values that have yet to be learnt."""


class Prober:
    """Its helper starts with the first bot that needs it, and stays for later configs."""

    def __init__(self) -> None:
        self._helper: Helper | None = None

    def examine(self, exam: Exam, debug: bool) -> Outcome:
        """What the bot needs learnt is learnt here, where progress shows, and it tries again."""
        learnt = []
        while isinstance(outcome := self._try(exam, debug), Wanted):
            if outcome in learnt:
                return Outcome(
                    "it cannot find what was learnt for it. Leave ARENA_CACHE_DIR alone."
                )
            learnt.append(outcome)
            engine.learn_usual(outcome)
        return outcome

    def _try(self, exam: Exam, debug: bool) -> Outcome | Wanted:
        if debug:  # the games are to be played in this process, so a fork of it is most like them
            with tempfile.TemporaryDirectory(prefix="arena-") as scratch:
                return _examine(exam, lambda: Path(scratch).resolve(), debug=True)
        self._helper = self._helper or Helper(__name__, worker_environment(), subprocess.DEVNULL)
        link, has_started = self._helper.link, False
        try:
            link.send((user_path(), exam))
            link.recv()  # the engine has loaded, so the time from here on is the bot's
            if not link.poll(_PATIENCE_SECONDS):
                hint = " It must answer hello with ready, and flush stdout." * bool(
                    exam.entry.command
                )
                _log.warning('Waiting for bot "%s" to start.%s', exam.entry.name, hint)
            while not isinstance(outcome := link.recv(), Outcome | Wanted):
                has_started = True
            return outcome
        except BaseException as error:
            self.close()
            if not isinstance(error, EOFError | OSError):
                raise
            return Outcome("" if has_started else "it ended the process that was starting it.")

    def close(self) -> None:
        if self._helper:
            self._helper.close()
        self._helper = None


def serve(link: Connection, janitor: Janitor) -> None:
    while True:
        path, exam = link.recv()
        Game(exam.rules, exam.lexicon, exam.players)
        if exam.entry.sealed:
            load_engine()
        sys.path += [place for place in path if place not in sys.path]
        link.send(None)
        link.send(_examine(exam, lambda: janitor.scratch, link, janitor))
        kill_all([each for each in descendants(os.getpid()) if each.pid != janitor.pid])


def _examine(
    exam: Exam,
    scratch: Callable[[], Path],
    owner: Connection | None = None,
    janitor: Janitor | None = None,
    debug: bool = False,
) -> Outcome | Wanted:
    outcome, (ours, theirs) = Outcome(), link_pair()
    with ours, theirs, closing(Journal()) as journal, tempfile.TemporaryFile("a+b") as said:
        try:
            site = Site(exam.entry, scratch, journal)
        except InputError as error:
            return Outcome(str(error))
        child = Fork(partial(_sit, exam, site, theirs, said, debug))
        try:
            if janitor:
                janitor.watch([child.pid])
            patience = START_UP_SECONDS if exam.entry.first_move_time < inf and not debug else inf
            if (problem := _next(ours, child, owner, patience)) is None:
                slow = f"did not start in {START_UP_SECONDS} s."
                problem = (
                    f"its process {child.end()} while it was starting." if child.exited() else slow
                )
            elif not problem:
                if owner:
                    owner.send(None)
                is_whole = _take_answers(exam, outcome, partial(_next, ours, child, owner))
                outcome.crashed = not is_whole and child.exited()
        except _Untaught as untaught:
            return Wanted(*untaught.args)
        finally:
            child.end()
        said.seek(max(0, said.seek(0, os.SEEK_END) - _STDERR_BYTES))
        if (
            problem
            and (exam.entry.command or problem.endswith("before it was ready."))
            and (tail := said.read().decode(errors="replace").strip())
        ):
            problem += f" Its stderr ends:\n{textwrap.indent(tail, '  ')}"
        outcome.problem, outcome.accesses = problem.replace(site.root, ""), journal.news()
    return outcome


def _take_answers(exam: Exam, outcome: Outcome, receive: Callable[..., Any]) -> bool:
    """Say whether it came to the end."""
    patience, is_whole = min(2 * exam.entry.first_move_time + 1, MOVE_SECONDS), False
    while message := receive(patience, exam.memory_mb):
        if message == "clock":
            outcome.saw_clock = True
        elif isinstance(message, int):
            outcome.batch = message
        elif message == "done":
            patience, is_whole = 1, True  # for its exit handlers
        else:
            outcome.passes.setdefault(message[0], []).append(message[1])
    return is_whole


def _next(
    link: Connection, child: Fork, owner: Connection | None, seconds: float, memory_mb: float = inf
) -> Any:
    """The child's next message, or None if it ends, hangs or grows too large first."""
    deadline = time.monotonic() + seconds
    while not (ready := wait([link, *filter(None, [owner])], 0.01)):
        if child.exited() or time.monotonic() > deadline:
            return _message(link) if link.poll() else None
        if resident_bytes(psutil.Process(child.pid)) > memory_mb * 2**20:
            return None
    if owner in ready:  # it has given up
        raise EOFError
    return _message(link)


def _message(link: Connection) -> Any:
    if isinstance(message := link.recv(), Wanted):
        raise _Untaught(*message)
    return message


def _sit(exam: Exam, site: Site, link: Connection, said: IO[bytes], debug: bool) -> None:
    _prepare(site, link, said)
    with site.entered():
        try:
            candidate = Candidate(exam, site)
            batch = batch_of(candidate.bots[0][0])
        except (Exception, SystemExit) as error:
            link.send("" if debug and isinstance(error, BdbQuit) else failure_to_start(error))
            os._exit(0)
        link.send("")
        link.send(batch)
        for answer in candidate.answers():
            link.send(answer)
        link.send("done")
        for bot, _ in candidate.bots:
            if isinstance(bot, Away):
                bot.child.close()
        with watching(partial(_refuse_writes, site)):
            atexit._run_exitfuncs()  # noqa: SLF001
        link.send(None)
        os._exit(0)


def _prepare(site: Site, link: Connection, said: IO[bytes]) -> None:
    take_over_process(site.entry.name)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for descriptor in (1, 2):
        os.dup2(said.fileno(), descriptor)
    sys.stdin, sys.stdout, sys.stderr = (open(n, m, closefd=False) for n, m in enumerate("rww"))  # noqa: SIM115
    logging.basicConfig(level=logging.INFO, force=True)
    sys.breakpointhook = lambda *_, **__: None
    time_left = View.time_left

    def ask_and_leave(wanted: Wanted) -> None:
        link.send(wanted)
        os._exit(0)

    engine.set_teacher(ask_and_leave)

    def tell(view: View) -> Any:
        View.time_left = time_left  # type: ignore[method-assign]
        link.send("clock")
        return view.time_left

    View.time_left = property(tell)  # type: ignore[assignment, method-assign]


def _refuse_writes(site: Site, kind: Kind, path: str) -> None:
    """A bot that has played no game has nothing to save, but its handlers show where it would."""
    if kind != "read":
        site.note("append", path)
        raise PermissionError(path)
