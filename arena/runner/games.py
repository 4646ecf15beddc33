"""The job of playing a run's games."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from operator import or_
from pathlib import Path
from typing import TYPE_CHECKING

import engine
from arena import luck
from arena.entrants import File
from arena.runner.job import Job, memory_limit_mb, user_path
from engine import Book

if TYPE_CHECKING:
    from arena.entrants import Entry
    from arena.luck import LuckMeter
    from arena.plan import Config, Schedule
    from engine import Lexicon, Rules

MAX_HOSTS = 13  # processes of one runner: one for the built-in bots, the rest for the user's
_MOST_IN_FLIGHT = 4096


@dataclass(frozen=True)
class Debugging:
    """Games with no clock and no limits, whose bots have the terminal."""

    post_mortem: bool = False  # show a bot's exception at once, and offer a debugger
    pause_at: int | None = None  # the turn at which to step into `choose`


@dataclass(frozen=True)
class Games(Job):
    """Everything needed to play any game of a run. A ticket is a place in its schedule."""

    rules: Rules
    lexicon: Lexicon
    schedule: Schedule
    entries: dict[str, Entry]
    book: Book = field(default_factory=Book)
    check: float = 0  # the share of positions on which to compare the two generators
    memory_mb: int | None = None
    luck: LuckMeter | None = None
    debugging: Debugging | None = None
    path: list[str] = field(default_factory=user_path)
    copies: dict[Path, bytes] | None = None  # the bots' files, for another machine

    @classmethod
    def of(cls, config: Config, schedule: Schedule) -> Games:
        rules, lexicon, settings, meter = config.rules, config.lexicon, config.settings, None
        if settings.luck:
            evaluation = engine.usual_evaluation(rules, lexicon, settings.players)
            meter = luck.LuckMeter(rules, lexicon, evaluation, config.book, settings.luck_effort)
        entries = {entry.name: entry.inspected() for entry in config.entries}
        limits = settings.check, settings.memory_mb
        return cls(rules, lexicon, schedule, entries, config.book, *limits, meter)

    @cached_property
    def is_apart(self) -> bool:
        """Whether the user's bots sit apart from the games, as sealed and batched ones must."""
        needs_it = any(entry.sealed or entry.batch > 1 for entry in self.entries.values())
        return needs_it and not self.debugging

    @cached_property
    def in_flight(self) -> int:
        batches = sum(entry.batch for entry in self.entries.values() if entry.batch > 1)
        return min(batches, _MOST_IN_FLIGHT) if batches and self.is_apart else 1

    def wants_own_cores(self) -> bool:
        """Whether hosts hand over to each other on a machine that the workers fill.

        Left alone, the system then often wakes one on a busy core while another core idles.
        """
        users = sum(not entry.built_in for entry in self.entries.values())
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 0
        needs_more = self.debugging or self.luck or self._reserved["CPU"] > 1
        return users > 1 and self.workers == cores and not needs_more

    def resources(self) -> dict[str, float]:
        """Of Ray's, what a worker needs in order to play any table."""
        return dict(self._reserved)

    @cached_property
    def _reserved(self) -> Counter[str]:
        tables = self.schedule.tables if self._needs(self.entries) else ()
        return reduce(or_, map(self._needs, tables), Counter[str]())

    def _needs(self, bots: Iterable[str]) -> Counter[str]:
        """To have these loaded together. They take turns, so they can use the same cores."""
        each = [Counter(self.entries[bot].resources) for bot in set(bots)]
        total = sum(each, Counter[str]())
        total["CPU"] = max((needs["CPU"] for needs in each), default=0)
        return +total

    def memory_of(self, bot: str | None) -> int:
        """The megabytes that it may hold: `memory_mb`, or else a share or all that it reserves."""
        reserved = self.entries[bot].resources.get("memory", 0) if bot else 0
        return self.memory_mb or max(self._memory_share, int(reserved) >> 20)

    @cached_property
    def _memory_share(self) -> int:
        return memory_limit_mb(None, self.workers)

    def has_room_for(self, bots: Iterable[str]) -> bool:
        """Whether what a worker reserves is enough to have all of these loaded."""
        needs = self._needs(bots)
        return all(round(amount - self._reserved[name], 6) <= 0 for name, amount in needs.items())

    def teams(self) -> dict[str, int] | None:
        """For `Schedule.missing`, if a runner cannot hold a process for each of the user's bots."""
        names = [name for name, entry in self.entries.items() if not entry.built_in]
        if not self.has_room_for(names):
            return {name: n for n, name in enumerate(names)}
        size = (MAX_HOSTS - 1) // len(self.schedule.tables[0])
        return (
            {name: n // size for n, name in enumerate(names)} if len(names) >= MAX_HOSTS else None
        )

    def packed(self) -> Games:
        """This job with the bots' files inside it."""
        entries = {name: _with_listed_outputs(entry) for name, entry in self.entries.items()}
        files = {f: e.kept_in for e in entries.values() for f in e.files if f.is_input}
        copies = {file.copy_in(Path()): file.find(run).read_bytes() for file, run in files.items()}
        return replace(self, entries=entries, copies=copies, workers=None)

    def unpacked(self, folder: Path) -> Games:
        for place, content in (self.copies or {}).items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            (folder / place).write_bytes(content)
        entries = {n: replace(e, kept_in=folder, alone=True) for n, e in self.entries.items()}
        return replace(self, entries=entries, copies=None)


def _with_listed_outputs(entry: Entry) -> Entry:
    """What `files` lists goes to another machine even if the bot writes in it."""
    listed = [Path(entry.folder, each).resolve() for each in entry.listed]
    outputs = [Path(file.path) for file in entry.files if not file.is_input]
    wanted = (path for path in outputs if path.is_file() and any(map(path.is_relative_to, listed)))
    return entry.with_files(File.of(path, "listed", Path(entry.folder)) for path in wanted)


def fits_one_process(entries: Iterable[Entry]) -> bool:
    """Whether at most one of these bots brings Python code of the user's."""
    return sum(entry.is_python and not entry.sealed for entry in entries) <= 1
