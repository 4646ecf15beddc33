"""A bot's own process, which answers in lines of JSON. Nothing that it does is trusted."""

import json
import os
import select
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from math import inf
from pathlib import Path
from textwrap import indent
from typing import Any, NamedTuple

from arena.seats.clock import Clock, Vigil
from arena.system import (
    Fork,
    descendants,
    describe_exit,
    holds_over,
    kill_all,
    printable,
    thread_count,
)
from engine import Clocks, IllegalMove, InputError

NAME_VARIABLE = "ARENA_BOT"  # in its environment, to tell whose memory a process holds
MAX_LINE = 1 << 16
MAX_TASKS = 128  # processes and threads, of a confined bot
MAX_OUTPUT = 1 << 20  # bytes that a confined bot's process may print
START_UP_SECONDS = 600  # a bot that takes longer than this to load is taken to hang
_CONFINED_START_UP = 60
HOOK_SECONDS = 10  # hooks are off the clock, but must return
HANG = "hang: "  # starts the reason of such a forfeit
DEATHS_TO_BLAME = 2  # of a bot's process in the same game. One may be the machine's doing

_TICK_MS = 20
_CHECK_SECONDS = 0.2


class ProcessLost(Exception):
    """The bot's process is gone, which may or may not be its own doing."""

    def __init__(self, how: str, hung: bool = False) -> None:
        super().__init__(how)
        self.hung = hung


class Garbled(IllegalMove):
    """The bot sent something that is not a move. The referee refuses it like an illegal one."""


class Command(NamedTuple):
    words: Sequence[str]
    folder: Path
    environment: Mapping[str, str]


def hang_seconds(limit: float, clocks: Clocks | None = None) -> float:
    """How long an answer is awaited that is due within this limit, or on a game clock."""
    return clocks.patience if clocks else 2 * limit + 1


class Child:
    """It runs a command, or a function in a fork, that reads stdin and writes stdout.

    Without `memory_mb`, a runner watches it. With it, it is watched here, for hanging too.
    """

    def __init__(
        self,
        name: str,
        what: Command | Callable[[], object],
        memory_mb: int | None = None,
        is_confined: bool = False,
    ) -> None:
        self._name, self._memory_mb, self._is_confined = name, memory_mb, is_confined
        (stdin, self._input), (self._output, stdout) = os.pipe(), os.pipe()
        self._chatter, stderr = os.pipe() if is_confined else (-1, os.dup(2))
        self._ends = [end for end in (self._input, self._output, self._chatter) if end >= 0]
        try:
            self._process = _start(what, stdin, stdout, stderr, self._ends)
        except OSError as error:
            self._close_ends()
            assert isinstance(what, Command)
            raise InputError(f'cannot run "{what.words[0]}": {error.strerror}.') from None
        finally:
            for end in (stdin, stdout, stderr):
                os.close(end)
        self.pid = self._process.pid
        self.lost: ProcessLost | None = None
        self._unread, self._room, self._checked = bytearray(), MAX_OUTPUT, time.monotonic()
        self._ready = select.poll()
        os.set_blocking(self._input, False)
        for end in self._ends[1:]:
            self._ready.register(end, select.POLLIN)
        self.start_up_seconds = _CONFINED_START_UP if is_confined else START_UP_SECONDS
        self.expect(self.start_up_seconds)

    def expect(self, seconds: float) -> None:
        """What is sent and received from now on may take so long in all."""
        self._patience = seconds if self._memory_mb else inf
        self._vigil: Vigil | None = None  # a quick answer is not worth one
        self._tick = time.monotonic()

    def send(self, data: bytes) -> None:
        unsent = memoryview(data)
        while unsent:
            self._check()
            try:
                unsent = unsent[os.write(self._input, unsent) :]
            except BlockingIOError:
                self._hear(for_room=True)
            except BrokenPipeError:
                raise self._gone() from None

    def receive(self, limit: int = MAX_LINE) -> dict[str, Any]:
        line = self._line(limit)
        with suppress(ValueError, RecursionError):
            if isinstance(message := json.loads(line), dict):
                return message
        shown = line[:60].decode(errors="replace").strip()
        raise Garbled(f"expected a JSON object on stdout, not {shown!r}. Print to stderr instead.")

    def _line(self, limit: int) -> bytes:
        is_too_long, searched = False, 0
        while True:
            self._check()
            if (end := self._unread.find(b"\n", searched)) < 0:
                if is_too_long := is_too_long or len(self._unread) > limit:
                    self._unread.clear()
                searched = len(self._unread)
                self._hear()
                continue
            line, searched = bytes(self._unread[: end + 1]), 0
            del self._unread[: end + 1]
            if is_too_long or len(line) > limit:
                raise Garbled(f"a line was longer than the limit of {limit:,} bytes.")
            if not line.isspace():
                return line

    def _hear(self, for_room: bool = False) -> None:
        """Wait a moment for what it writes or, `for_room`, for it to read."""
        ready = self._ready
        if for_room:
            (ready := select.poll()).register(self._input, select.POLLOUT)
            for end in self._ends[2:]:
                ready.register(end, select.POLLIN)
        events = dict(ready.poll(_TICK_MS))
        if self._chatter in events:
            self._pass_on(os.read(self._chatter, MAX_LINE))
        if self._output in events:
            if not (data := os.read(self._output, MAX_LINE)):
                raise self._gone()
            self._unread += data
        elif not events and self._process.exited() and not ready.poll(0):  # its child has the pipe
            raise self._gone()

    def _pass_on(self, said: bytes) -> None:
        if not said:
            self._ready.unregister(self._ends.pop())
            os.close(self._chatter)
        elif self._room > 0:
            self._room -= len(said)
            text = printable(said.decode(errors="replace")).rstrip("\n")
            cut = f"\n(the rest is dropped: over {MAX_OUTPUT:,} bytes)" * (self._room <= 0)
            os.write(2, f"{indent(text + cut, f'{self._name}: ')}\n".encode())

    def _check(self) -> None:
        if self.lost:
            raise self.lost
        if not self._memory_mb or (now := time.monotonic()) < self._tick + _TICK_MS / 1000:
            return
        self._tick, self._vigil = now, self._vigil or Vigil(Clock(self.pid))
        if self._vigil.has_lasted(self._patience):
            raise self.end(f"{HANG}no answer in {self._patience:.3g} s", hung=True)
        if self.check_limits():
            raise self.end("")

    def check_limits(self) -> bool:
        """End it if it has grown too large, and say whether it has ended. This looks seldom."""
        if self._memory_mb and not self.lost and time.monotonic() > self._checked + _CHECK_SECONDS:
            family = descendants(self._process.pid, with_root=True)
            if holds_over(family, self._memory_mb):
                self.end(f"out of memory: over `memory_mb`, {self._memory_mb:,}")
            elif self._is_confined and thread_count(family) > MAX_TASKS:
                self.end(f"it had over {MAX_TASKS} processes and threads")
            self._checked = time.monotonic()
        return bool(self.lost)

    def _gone(self) -> ProcessLost:
        status = self._process.status(patience=0.5)
        if self._is_confined and status and status > 128:  # as the sandbox reports a signal
            status = 128 - status
        if status is None:
            return self.end("its process closed stdin or stdout")
        how = describe_exit(status) if status < 0 else f"ended with status {status}"
        return self.end(f"its process {how}")

    def end(self, how: str = "it was let go", hung: bool = False) -> ProcessLost:
        """Kill it and all that it has started. The first cause stands."""
        if not self.lost:
            self.lost = ProcessLost(how, hung)
            kill_all(descendants(self._process.pid))
            self._process.end()
            if self._chatter in self._ends and dict(self._ready.poll(0)).get(self._chatter):
                self._pass_on(os.read(self._chatter, MAX_LINE))
            self._close_ends()
        return self.lost

    def dismiss(self) -> None:
        """Close its input, on which it should leave."""
        if not self.lost:
            with open(os.devnull, "w") as nowhere:
                os.dup2(nowhere.fileno(), self._input, inheritable=False)

    def close(self) -> None:
        self.dismiss()
        self._process.status(patience=0 if self.lost else 0.5)
        self.end()

    def _close_ends(self) -> None:
        while self._ends:
            os.close(self._ends.pop())


class _Spawned(Fork):
    """A command, with the handle of a fork."""

    def __init__(self, command: Command, stdin: int, stdout: int, stderr: int) -> None:
        words, folder, environment = command
        self._started = subprocess.Popen(
            words, cwd=folder, env=environment, stdin=stdin, stdout=stdout, stderr=stderr
        )
        self._started.returncode = 0  # or it would reap the process behind our back
        self.pid, self._own_group, self._status = self._started.pid, False, None


def _start(
    what: Command | Callable[[], object], stdin: int, stdout: int, stderr: int, ours: list[int]
) -> Fork:
    if isinstance(what, Command):
        return _Spawned(what, stdin, stdout, stderr)
    return Fork(partial(_in_fork, what, stdin, stdout, ours), own_group=False)


def _in_fork(work: Callable[[], object], stdin: int, stdout: int, parents: list[int]) -> None:
    os.dup2(stdin, 0)
    os.dup2(stdout, 1)
    for end in (stdin, stdout, *parents):
        os.close(end)
    work()
