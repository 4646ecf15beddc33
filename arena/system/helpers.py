"""Helper processes, which leave nothing behind however they end.

Each has a scratch folder, named in its environment. That also marks all that it starts.
"""

import os
import runpy
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NoReturn
from uuid import uuid4

import psutil

from arena.system.processes import adopt_orphans, descendants, end_descendants, kill_all, kill_group
from arena.system.startup import quick_imports

_SOCKET_BUFFER = 1 << 20
_SCRATCH = "ARENA_SCRATCH"
_SHORT_PATH = 24  # Ray's sockets go under the scratch folder, and their paths have 107 bytes

# -P keeps the working directory off the path, where a user's `bots` or `engine` would hide ours.
_BOOT = f"""
import sys
if {str(Path(__file__).parents[2])!r} not in sys.path:
    sys.path.insert(0, {str(Path(__file__).parents[2])!r})
from arena.system import helpers
getattr(helpers, sys.argv[1])(*sys.argv[2:])
"""
_PYTHON = [sys.executable, "-P", "-u", "-c", _BOOT]
_JANITOR = """trap '' HUP INT TERM; while read line; do groups=$line; done; exec "$@" $groups"""


def link_pair() -> tuple[Connection, Connection]:
    ends = socket.socketpair()
    for end in ends:
        end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SOCKET_BUFFER)
    return Connection(ends[0].detach()), Connection(ends[1].detach())


class Helper:
    """A module's `serve(link, janitor)` in a fresh interpreter. It ends when the link closes.

    It is out of reach of the terminal and its Ctrl-C, unless it is `attached`.
    """

    def __init__(
        self,
        module: str,
        environment: Mapping[str, str],
        stderr: int | None = None,
        attached: bool = False,
    ) -> None:
        temporary = tempfile.gettempdir()
        self.scratch = Path(
            temporary if len(temporary) <= _SHORT_PATH else "/tmp", f"arena{uuid4().hex[:12]}"
        )
        self.link, theirs = link_pair()
        with theirs:
            self.process = subprocess.Popen(
                [*_PYTHON, "_serve", module, str(theirs.fileno())],
                stdin=None if attached else subprocess.DEVNULL,
                stdout=2 if attached else subprocess.DEVNULL,
                stderr=stderr,
                pass_fds=[theirs.fileno()],
                env={**environment, _SCRATCH: str(self.scratch)},
                process_group=None if attached else 0,
            )

    def close(self, patience: float = 3) -> None:
        self.link.close()
        try:
            self.process.wait(patience)
        except subprocess.TimeoutExpired:
            kill_all(descendants(self.process.pid))
            self.process.kill()
        if self.process.wait():
            _clear_up(str(self.scratch))


class Janitor:
    """Inside a helper: clears up when it ends, and if it is killed, has a waiting shell do so."""

    def __init__(self) -> None:
        self._scratch = os.environ[_SCRATCH]
        adopt_orphans()
        self._shell = subprocess.Popen(
            ["/bin/sh", "-c", _JANITOR, "sh", *_PYTHON, "_clear_up", self._scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {_SCRATCH: ""},
            process_group=0,
            bufsize=0,
        )
        assert self._shell.stdin
        self.pid, self._pipe = self._shell.pid, self._shell.stdin
        os.register_at_fork(after_in_child=self._pipe.close)
        self.watch([])

    @property
    def scratch(self) -> Path:
        Path(self._scratch).mkdir(0o700, exist_ok=True)
        return Path(self._scratch).resolve()

    def watch(self, groups: Iterable[int]) -> None:
        """Name the process groups to kill too, since a process may drop its environment."""
        own = [os.getpid()] if os.getpgrp() == os.getpid() else []
        with suppress(OSError):
            self._pipe.write(" ".join(map(str, [*own, *groups])).encode() + b"\n")

    def finish(self) -> None:
        end_descendants()
        if sys.platform != "linux":  # where orphans were not adopted
            _clear_up(self._scratch)
        shutil.rmtree(self._scratch, ignore_errors=True)


def start_command(*arguments: str) -> "subprocess.Popen[bytes]":
    """One of Arena's own commands, in silence and out of reach of the terminal."""
    quiet = subprocess.DEVNULL
    return subprocess.Popen(
        [*_PYTHON, "_command", *arguments], stdin=quiet, stdout=quiet, stderr=quiet, process_group=0
    )


def _command(*arguments: str) -> None:
    sys.argv[1:] = arguments
    runpy.run_module("arena", run_name="__main__")


def _serve(module: str, descriptor: str) -> NoReturn:
    # Ray's workers block SIGINT, and a mask is inherited.
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    signal.signal(signal.SIGINT, lambda *_: None)  # the owner decides what Ctrl-C does
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    os.set_inheritable(int(descriptor), False)
    link, janitor = Connection(int(descriptor)), Janitor()
    os.register_at_fork(after_in_child=link.close)
    try:
        with quick_imports(without_scipy=False):
            serve = import_module(module).serve
        with suppress(EOFError, ConnectionError):
            serve(link, janitor)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        janitor.finish()
    os._exit(0)


def _clear_up(scratch: str, *groups: str) -> None:
    for group in groups:
        kill_group(int(group))
    for _ in range(10):
        others = (each for each in psutil.process_iter(["environ"]) if each.pid != os.getpid())
        marked = [each for each in others if (each.info["environ"] or {}).get(_SCRATCH) == scratch]
        if not marked:
            break
        kill_all(marked)
        time.sleep(0.02)
    shutil.rmtree(scratch, ignore_errors=True)
