"""What a runner is told, and what it answers."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import uuid4

import psutil

import engine
from arena import analysis, luck
from arena.entrants import File
from arena.errors import RunError
from arena.system import container_memory, core_count
from engine import Book

if TYPE_CHECKING:
    from arena.analysis import Grader
    from arena.entrants import Access, Entry
    from arena.luck import LuckMeter
    from arena.plan import Config, Schedule
    from arena.store import Shard
    from engine import Evaluation, Lexicon, Rules

RUNNER_MODULE = "arena.runner.serving"  # to spawn, without importing it here
START_UP_SECONDS = 600  # a bot that takes longer than this to load is taken to hang
MAX_HOSTS = 13  # processes of one runner: one for the built-in bots, the rest for the user's
_MEMORY_SHARE = 0.75
_OWN_MB = 800  # the driver and Ray
SILENCE_SECONDS = 120  # after this, a process of ours that owes an answer is taken to be lost


@dataclass(frozen=True)
class Debugging:
    """Games with no clock and no limits, whose bots have the terminal."""

    post_mortem: bool = False  # show a bot's exception at once, and offer a debugger
    pause_at: int | None = None  # the turn at which to step into `choose`


@dataclass(frozen=True)
class Job:
    """Everything needed to play any game of a run."""

    rules: Rules
    lexicon: Lexicon
    schedule: Schedule
    entries: dict[str, Entry]
    book: Book = field(default_factory=Book)
    check: float = 0  # the share of positions on which to compare the two generators
    memory_mb: int | None = None
    workers: int | None = None  # how many share this machine, where that is known
    debugging: Debugging | None = None
    id: str = field(default_factory=lambda: uuid4().hex)
    path: list[str] = field(default_factory=lambda: user_path())
    copies: dict[Path, bytes] | None = None  # the bots' files, for another machine
    luck: Evaluation | None = (
        None  # to measure each game with. With no entries, that is all it does
    )
    errand: Callable[..., Any] | None = None  # to call on each parcel, in place of measuring it
    grading: int | None = None  # an analyst's budget, to grade the games in place of that

    @classmethod
    def of(cls, config: Config, schedule: Schedule) -> Job:
        entries, settings = (
            {entry.name: entry.inspected() for entry in config.entries},
            config.settings,
        )
        game = (config.rules, config.lexicon, schedule, entries, config.book)
        job = cls(*game, settings.check, settings.memory_mb)
        return job.with_luck() if settings.luck else job

    def with_luck(self) -> Job:
        players = len(self.schedule.tables[0])
        job = replace(self, luck=engine.usual_evaluation(self.rules, self.lexicon, players))
        job.luck_meter()  # compiles here, once, what every runner will load
        return job

    def luck_meter(self) -> LuckMeter | None:
        return luck.LuckMeter(self.rules, self.lexicon, self.luck, self.book) if self.luck else None

    def grader(self) -> Grader | None:
        if self.grading is None or not self.luck:
            return None
        return analysis.Grader(self.rules, self.lexicon, self.luck, self.book, self.grading)

    def wants_own_cores(self) -> bool:
        """Whether hosts hand over to each other on a machine that the workers fill.

        Left alone, the system then often wakes one on a busy core while another core idles.
        """
        users = sum(not entry.built_in for entry in self.entries.values())
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 0
        return users > 1 and self.workers == cores and not (self.debugging or self.luck)

    def resources(self) -> dict[str, float]:
        """Of Ray's, what a worker needs in order to play any table."""
        most: Counter[str] = Counter()
        for table in (
            self.schedule.tables if any(e.resources for e in self.entries.values()) else ()
        ):
            most |= sum(
                (Counter(self.entries[bot].resources) for bot in set(table)), Counter[str]()
            )
        return dict(most)

    def teams(self) -> dict[str, int] | None:
        """For `Schedule.missing`, if a runner cannot hold a process for each of the user's bots."""
        names = [name for name, entry in self.entries.items() if not entry.built_in]
        size = (MAX_HOSTS - 1) // len(self.schedule.tables[0])
        return (
            {name: n // size for n, name in enumerate(names)} if len(names) >= MAX_HOSTS else None
        )

    def packed(self) -> Job:
        """This job with the bots' files inside it."""
        entries = {name: _with_listed_outputs(entry) for name, entry in self.entries.items()}
        files = {f: e.kept_in for e in entries.values() for f in e.files if f.is_input}
        copies = {file.copy_in(Path()): file.find(run).read_bytes() for file, run in files.items()}
        return replace(self, entries=entries, copies=copies, workers=None)

    def unpacked(self, folder: Path) -> Job:
        for place, content in (self.copies or {}).items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            (folder / place).write_bytes(content)
        entries = {n: replace(e, kept_in=folder, alone=True) for n, e in self.entries.items()}
        return replace(self, entries=entries, copies=None)


class Order(NamedTuple):
    """More tickets, or none. It is answered as soon as the runner has nothing left to play."""

    tickets: list[Any]  # ranges; for a job with no bots, each with its games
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
    output: list[tuple[str, str]] = field(default_factory=list)  # a tag, and what was said
    restarts: list[tuple[str, str]] = field(default_factory=list)  # a game, and why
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


def worker_environment(given: Mapping[str, str] = os.environ) -> dict[str, str]:
    # One game to a core: a numerical library's own threads would only slow the other games.
    threads = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")}
    # A fixed hash seed, so that a bot that iterates over a set repeats its games.
    return {"PYTHONHASHSEED": "0", **threads, **given}


def user_path() -> list[str]:
    """Where this process finds modules, so that `module:Class` works in others too."""
    return [os.path.abspath(place) for place in sys.path]


def _with_listed_outputs(entry: Entry) -> Entry:
    """What `files` lists goes to another machine even if the bot writes in it."""
    listed = [Path(entry.folder, each).resolve() for each in entry.listed]
    outputs = [Path(file.path) for file in entry.files if not file.is_input]
    wanted = (path for path in outputs if path.is_file() and any(map(path.is_relative_to, listed)))
    return entry.with_files(File.of(path, "listed", Path(entry.folder)) for path in wanted)


def fits_one_process(entries: Iterable[Entry]) -> bool:
    """Whether at most one of these bots brings Python code of the user's."""
    return sum(entry.is_python for entry in entries) <= 1
