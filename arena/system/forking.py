"""Running code that is not ours in a forked process, and keeping its own forks out of ours."""

import atexit
import gc
import io
import os
import signal
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

from arena.system.processes import describe_exit, die_with, kill_group

_T = TypeVar("_T")


class Fork:
    """A function in a child process. With `own_group`, the child leads a process group."""

    def __init__(self, work: Callable[[], object], own_group: bool = True) -> None:
        parent = os.getpid()
        self.pid, self._own_group = os.fork(), own_group
        if self.pid == 0:
            die_with(parent)
            _run(work, own_group)
        if own_group:
            with suppress(OSError):  # both sides do it, since either may run first
                os.setpgid(self.pid, self.pid)
        self._status: int | None = None

    def exited(self) -> bool:
        """No pipe can tell, since something that the child forked may hold it open."""
        if self._status is None:
            pid, status = os.waitpid(self.pid, os.WNOHANG)
            self._status = status if pid else None
        return self._status is not None

    def status(self, patience: float) -> int | None:
        """Its exit status, if it leaves by itself within so many seconds."""
        deadline = time.monotonic() + patience
        while not self.exited() and time.monotonic() < deadline:
            time.sleep(0.0005)
        return None if self._status is None else os.waitstatus_to_exitcode(self._status)

    def end(self, patience: float = 0) -> str:
        """Kill it and its group, after letting it leave by itself. Say how it went."""
        self.status(patience)
        if self._own_group:
            kill_group(self.pid)
        if self._status is None:
            os.kill(self.pid, signal.SIGKILL)
            self._status = os.waitpid(self.pid, 0)[1]
        return describe_exit(os.waitstatus_to_exitcode(self._status))


def _run(work: Callable[[], object], own_group: bool) -> NoReturn:
    status = 1
    try:
        if own_group:
            os.setpgid(0, 0)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        atexit._clear()  # those so far are the parent's
        gc.freeze()
        work()
        # What a normal exit would do for the child's own code. A fork must not take that exit.
        atexit._run_exitfuncs()
        for thing in gc.get_objects():
            if issubclass(type(thing), io.IOBase):
                with suppress(OSError, ValueError):
                    thing.flush()
        status = 0
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


def contained(function: Callable[..., _T], cancel_alarm: bool = False) -> Callable[..., _T]:
    """If the function forks, the child exits where it would have come back to the caller."""
    pid = os.getpid()

    def call(*arguments: Any) -> _T:
        status = 0
        try:
            return function(*arguments)
        except BaseException as error:
            code = error.code if isinstance(error, SystemExit) else 1
            status = code if isinstance(code, int) else int(code is not None)
            if os.getpid() != pid and not isinstance(error, SystemExit):
                traceback.print_exc()
            raise
        finally:
            if os.getpid() != pid:
                os._exit(status)
            if cancel_alarm:  # or it would ring in the caller
                signal.alarm(0)

    return call
