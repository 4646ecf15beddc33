"""What a runner is told, and what it answers."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import uuid4

import psutil

from arena.errors import RunError
from arena.system import container_memory, core_count, thread_limits

if TYPE_CHECKING:
    from arena.entrants import Access
    from arena.store import Shard

RUNNER_MODULE = "arena.runner.serving"  # to spawn, without importing it here
_MEMORY_SHARE = 0.75
_OWN_MB = 800  # the driver and Ray
SILENCE_SECONDS = 120  # after this, a process of ours that owes an answer is taken to be lost


@dataclass(frozen=True, kw_only=True)
class Job:
    """Work that comes in numbered **tickets**. This is all that a backend knows of it."""

    id: str = field(default_factory=lambda: uuid4().hex)
    workers: int | None = None  # how many share this machine, where that is known

    @cached_property
    def in_flight(self) -> int:
        """How many tickets a worker does at once."""
        return 1

    def resources(self) -> dict[str, float]:
        """Of Ray's, what a worker needs in order to do any ticket."""
        return {}

    def packed(self) -> Job:
        """This job with all that another machine needs."""
        return self


@dataclass(frozen=True)
class Errand(Job):
    """Work that needs no bots. Each ticket comes with a **parcel**, the arguments for `work`."""

    work: Callable[..., Any]


class Order(NamedTuple):
    """More tickets, or none. It is answered as soon as the runner has nothing left to play."""

    tickets: list[Any]  # ranges; of an errand, each of one ticket, with its parcel
    soonest: float = 0.5  # seconds, after which it is answered if there is news
    latest: float = 0.5
    encode: bool = False  # whether many games may come back as a shard, in place of tables


@dataclass
class Reply:
    """What a runner has finished since it last answered."""

    tickets: list[range] = field(default_factory=list)
    games: Any = None  # Arrow tables, if there are tickets
    moves: Any = None
    shard: Shard | None = None
    results: list[Any] = field(default_factory=list)  # of an errand, one for each ticket
    output: list[tuple[str, str]] = field(default_factory=list)  # a tag, and what was said
    restarts: list[tuple[str, str]] = field(default_factory=list)  # a game, and why
    notices: list[str] = field(default_factory=list)  # of Arena's own, for the user to see
    checked: int = 0
    accesses: list[Access] = field(default_factory=list)  # of files, by the bots
    error: str = ""  # why the run cannot go on
    interrupted: bool = False  # from a debugger
    job: str = ""  # its id, since a reply may cross the next job on its way

    def sound(self) -> Reply:
        """This reply, unless it says that the job cannot go on."""
        if self.error:
            raise RunError(self.error)
        if self.interrupted:
            raise KeyboardInterrupt
        return self


def memory_limit_mb(given: int | None, workers: int | None) -> int:
    if limit := container_memory():  # where no other program gives way, and nothing swaps
        room, least = (limit >> 20) - _OWN_MB, 400
    else:
        room, least = psutil.virtual_memory().total >> 20, 1000
    return given or max(least, int(room * _MEMORY_SHARE / (workers or core_count())))


def worker_environment(given: Mapping[str, str] = os.environ, cores: int = 1) -> dict[str, str]:
    # A fixed hash seed, so that a bot that iterates over a set repeats its games. More threads
    # than the worker has cores would slow the other games.
    return {"PYTHONHASHSEED": "0", **thread_limits(cores), **given}


def user_path() -> list[str]:
    """Where this process finds modules, so that `module:Class` works in others too."""
    return [os.path.abspath(place) for place in sys.path]
