"""Seeing which files a bot's Python code opens, through the interpreter's audit events."""

import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, Literal, NamedTuple

Kind = Literal["read", "update", "write", "append"]
Watcher = Callable[[Kind, str], None]

# The events that open a file, and which of their arguments names it.
_EVENTS = {"open": 0, "import": 1, "ctypes.dlopen": 0, "sqlite3.connect": 0, "os.rename": 1}
_watchers: list[Watcher | None] = [None]


class Access(NamedTuple):
    bot: str
    kind: Kind  # an update may write, and may not
    path: str  # where the user has the file
    is_copy: bool  # whether the bot opened a copy in its place
    signature: list[int]  # of what it opened


class Journal:
    """Accesses, in a file that forks share. So a bot's death loses none, and each is written
    before any game that it had a part in."""

    def __init__(self) -> None:
        self._file, self._read = tempfile.TemporaryFile("a+b", buffering=0), 0  # noqa: SIM115

    def add(self, access: Access) -> None:
        with suppress(OSError):  # a bot may close every descriptor
            self._file.write(json.dumps(access).encode() + b"\n")

    def news(self) -> list[Access]:
        unread = os.fstat(self._file.fileno()).st_size - self._read
        lines = os.pread(self._file.fileno(), unread, self._read).split(b"\n")[:-1]
        self._read += sum(map(len, lines)) + len(lines)
        return [Access(*json.loads(line)) for line in lines]

    def close(self) -> None:
        self._file.close()


@contextmanager
def watching(watcher: Watcher | None) -> Iterator[None]:
    """Tell `watcher`, in place of any other, of each file just before it is opened."""
    if watcher:
        _listen()
    _watchers.append(watcher)
    try:
        yield
    finally:
        _watchers.pop()


@cache
def _listen() -> None:
    sys.addaudithook(_on_event)  # for good: a hook cannot be removed


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not (watcher := _watchers[-1]):
        return
    try:
        path = os.path.abspath(os.fsdecode(arguments[_EVENTS[event]]))
    except (TypeError, OSError):  # a descriptor, or a working directory that is gone
        return
    flags = {"sqlite3.connect": os.O_RDWR, "os.rename": os.O_WRONLY}.get(event, os.O_RDONLY)
    flags = arguments[2] if event == "open" else flags
    if flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL | os.O_APPEND):
        watcher("append" if flags & os.O_APPEND else "write", path)
    else:
        watcher("update" if flags & os.O_RDWR else "read", path)
