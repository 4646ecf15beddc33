"""One bot of a tournament: what it is made from, down to the hash of each file."""

import json
import os
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from hashlib import sha256
from itertools import islice
from math import inf
from pathlib import Path
from typing import Any, Self

from arena.entrants.catalog import BUILT_IN_BOTS
from arena.entrants.files import KEPT_MEGABYTES, File, files_in, files_named
from arena.entrants.importing import locate
from arena.entrants.time_control import TimeControl
from engine import InputError

MAX_FILES = 20_000
_AMPLE_SECONDS = 0.02  # for a game of any built-in bot that does not search


@dataclass(frozen=True)
class Entry:
    """With its files, all that it takes to make a bot again on any machine."""

    name: str
    folder: str  # the config's
    use: str = ""  # as the config wrote it, like the next seven
    command: tuple[str, ...] = ()
    listed: tuple[str, ...] = ()  # `files`
    vocabulary: str = ""
    params: dict[str, Any] = field(default_factory=dict)
    move_time: float | None = None
    clock: TimeControl | None = None
    resources: dict[str, float] = field(default_factory=dict)
    target: str = ""  # what `use` leads to: a built-in's name, /file.py:Class or module:Class
    release: int = 0  # a built-in's version
    files: tuple[File, ...] = ()
    since: str = ""  # when it was first entered in a run
    borrowed: bool = False  # from another run, so its folder may hold anything by now
    home: str = ""  # its working directory, from `folder`, if it has a folder of its own
    sealed: bool = False  # a contest's entry, which only ever runs confined
    old_fingerprint: str = ""  # as a run of an earlier format has it

    # What trying it showed.
    tried: str = ""  # a hash of the game and the params that it was tried with
    answers: str = ""  # two hex digits for each move of its test games, as far as they repeated
    repeats: bool = True
    timed: bool = False  # whether it looks at the clock
    batch: int = 1

    # Where it is to be had just now, which no manifest stores.
    kept_in: Path | None = None  # the run that has copies of its files
    kept_as: str = ""  # its name there, until it has been checked against that run's games
    edited: frozenset[str] = frozenset()  # its files that are no longer as they were
    alone: bool = False  # whether it must do without whatever else is in its folder
    hidden: tuple[str, ...] = ()  # folders that must be out of its reach, if it is sealed

    @classmethod
    def of(
        cls,
        name: str,
        folder: Path,
        use: str = "",
        command: Sequence[str] = (),
        listed: Sequence[str] = (),
        **settings: Any,
    ) -> Self:
        """From the files as they are now, none of which is run."""
        target, sources = locate(use, folder) if use else ("", [])
        built_in, now = BUILT_IN_BOTS.get(target), datetime.now(UTC).isoformat()
        entry = cls(name, str(folder), use, tuple(command), tuple(listed), **settings)
        files = [File.of(path, "source", folder, by_name=True) for path in sources]
        for path in (folder / each for each in listed):
            inside = islice(files_in(path), MAX_FILES + 1) if path.is_dir() else [path]
            files += [File.of(each, "listed", folder, by_name=each == path) for each in inside]
        program = shutil.which(command[0]) if command and "/" not in command[0] else None
        release, timed = (built_in.version, built_in.timed) if built_in else (0, bool(command))
        entry = replace(entry, target=target, release=release, timed=timed, since=now)
        return entry.with_files(files).naming([program, command, entry.params])

    @property
    def built_in(self) -> str:
        return self.target if self.target in BUILT_IN_BOTS else ""

    @property
    def is_python(self) -> bool:
        """Whether it is Python code of the user's: neither built in nor a command."""
        return bool(self.target) and not self.built_in

    @property
    def minds_clock(self) -> bool:
        """Whether its game clock is part of who it is. Even one that never looks can run out."""
        is_instant = self.built_in and not BUILT_IN_BOTS[self.built_in].searches
        return not is_instant or bool(self.clock and self.clock.game_time < _AMPLE_SECONDS)

    @property
    def first_move_time(self) -> float:
        """The seconds that its first move may take."""
        return min(self.move_time or inf, self.clock.game_time if self.clock else inf)

    @property
    def source(self) -> File | None:
        """The file that holds its class."""
        return next((file for file in self.files[::-1] if file.role == "source"), None)

    @property
    def fingerprint(self) -> str:
        """A short name for its code, params and files. It goes into the ids of its games."""
        files = [file for file in self.files if file.is_input and file.role != "late"]
        code = {
            f: None for f in files if f.role != "listed" and f.path[-3:] == ".py" and self.target
        }
        names = [self.target.rpartition(":")[2], *([str(self.release)] if self.built_in else [])]
        content = sha256(" ".join(names + [file.sha256 for file in code]).encode())
        content.update(b"".join(bytes.fromhex(file.sha256) for file in files if file not in code))
        if self.vocabulary:
            content.update(f"vocabulary {self.listed.index(self.vocabulary)}".encode())
        described = json.dumps([content.hexdigest(), self.command, self.params], sort_keys=True)
        return self.old_fingerprint or sha256(described.encode()).hexdigest()[:16]

    def with_files(self, more: Iterable[File]) -> Self:
        """These take the place of any with the same path. The smallest files are kept first."""
        files = {file.path: file for file in (*self.files, *more)}
        if len(files) > MAX_FILES:
            raise InputError(f"a bot has at most {MAX_FILES:,} files. Pack its data into fewer.")
        room = KEPT_MEGABYTES << 20
        for file in sorted(files.values(), key=lambda file: (file.role != "source", file.size)):
            if file.kept and (room := room - file.size) < 0:
                files[file.path] = replace(file, kept=False)
        return replace(self, files=tuple(files.values()))

    def naming(self, words: object) -> Self:
        """With any files that a command or params name."""
        known, folder = {file.path for file in self.files}, Path(self.folder)
        new = (
            [] if self.built_in else [p for p in files_named(words, folder) if str(p) not in known]
        )
        return self.with_files(File.of(path, "found", folder) for path in new) if new else self

    def inspected(self) -> Self:
        """Knowing which of its files have been edited by now."""
        edited = (f.path for f in self.files if f.is_input and not f.is_at(f.path))
        return replace(self, edited=frozenset(edited))

    def moved_to(self, folder: Path) -> Self:
        """In a project that has been moved or copied."""

        def moved(path: str) -> str:
            new = os.path.normpath(folder / os.path.relpath(path, self.folder))
            return new if Path(path).is_relative_to(self.folder) or os.path.exists(new) else path

        file, _, attribute = self.target.rpartition(":")
        target = f"{moved(file)}:{attribute}" if file.startswith("/") else self.target
        files = tuple(replace(file, path=moved(file.path)) for file in self.files)
        return replace(self, folder=str(folder), target=target, files=files)

    def keep(self, run: Path) -> None:
        """Copy its files into a run, from the run that has them so far or from where they are."""
        for file in self.files:
            if file.kept and not file.is_at(file.copy_in(run)):
                file.copy_to(file.copy_in(run), self.kept_in)
