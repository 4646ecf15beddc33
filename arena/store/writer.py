"""Writing a run: its folder, its lock, mending it after a kill, and adding games."""

import re
import shutil
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from itertools import compress, count
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from arena.plan import MANIFEST, Config, Manifest, ids_as_numbers, is_run
from arena.store.pulse import PULSE
from arena.store.reader import POSITIONS, WORDS
from arena.store.shards import (
    REJECTED,
    SCHEMAS,
    DamagedShard,
    Shard,
    check_shard,
    next_number,
    read_rejected,
    read_shard,
    repeated_games,
    shard_names,
    write_shards,
)
from arena.store.tuning import TUNING
from engine import InputError, save_words
from engine.files import atomic_write, write_json

SHARD_SECONDS = 2
_HELD_GAMES = 20_000
_LOCK = ".lock"


def folder_name(name: str) -> str:
    return re.sub(r"[^\w.-]+", "_", name).strip(".")[:60] or "run"


def new_folder(name: str) -> Path:
    """Make a folder under `runs` that no other run has."""
    stem = f"{folder_name(name)}-{datetime.now():%Y%m%d-%H%M%S}"
    Path("runs").mkdir(exist_ok=True)
    for attempt in count(1):
        path = Path("runs", stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            path.mkdir()
        except FileExistsError:
            continue
        return path
    raise AssertionError


def lock_run(path: Path) -> AbstractContextManager[object]:
    """Take the lock that every writer needs. The system drops it when its holder dies."""
    try:
        return FileLock(path.absolute() / _LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(f"{path} is in use: another process is writing this run.") from None


def check_usable(path: Path) -> None:
    """Refuse a place that holds anything but a run, or the remains of starting one."""
    if not path.exists() or is_run(path):
        return
    if not path.is_dir() or any(not _is_scaffolding(entry) for entry in path.iterdir()):
        raise InputError(f"{path} exists and is not a run. Choose a new or empty folder.")


def _is_scaffolding(path: Path) -> bool:
    return path.name in (_LOCK, PULSE, TUNING) or path.match(".*.tmp")


def reject_games(run: Path, failed: Mapping[str, Iterable[str]]) -> bool:
    """Keep these games, by shard, out of all that reads the run. Says whether that changed."""
    path = run / REJECTED
    if not failed and not path.exists():
        return False
    with lock_run(run):
        if failed:
            write_json(path, {shard: list(games) for shard, games in failed.items()})
        else:
            path.unlink()
    return True


class Writer:
    """Adds games to a run whose lock the caller holds."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._games: list[pa.Table] = []
        self._moves: list[pa.Table] = []
        self._shards: list[Shard] = []
        self._held = 0
        self._due = time.monotonic() + SHARD_SECONDS
        self._number = next_number(path)

    def prepare(self, manifest: Manifest, config: Config) -> None:
        """Write what must be there before any game is."""
        self.describe(manifest)
        for table in SCHEMAS:
            (self.path / table).mkdir(exist_ok=True)
        save_words(config.lexicon, self.path / WORDS)
        if config.book:
            with atomic_write(self.path / POSITIONS) as file:
                file.write(config.book.text.encode())
        for bot in config.entries:
            bot.keep(self.path)

    def describe(self, manifest: Manifest) -> None:
        write_json(self.path / MANIFEST, manifest.to_dict())

    def mend(
        self, replaced: set[str], withdrawn: Sequence[str] = ()
    ) -> tuple[NDArray[np.uint64], list[str]]:
        """Clear what a kill left, and set aside each shard that cannot be trusted or has
        games of a `replaced` bot.

        Returns the sorted ids of the games that remain, but for those of `withdrawn` bots, and
        what was wrong.
        """
        rejected = read_rejected(self.path)
        ids, problems = [np.zeros(0, np.uint64)], []
        repeated = repeated_games(self.path, names := shard_names(self.path))
        for name in names:
            try:
                if name in rejected:
                    raise DamagedShard(self.path / "games" / name, "it failed verification")
                check_shard(self.path, name)
                games = read_shard(self.path, "games", name, ["game"])["game"].to_pylist()
                if name in repeated:
                    raise DamagedShard(self.path / "games" / name, "it repeats games of another")
                if replaced and not replaced.isdisjoint(self._bots_in(name)):
                    self._set_aside(name)
                    continue
                if withdrawn:
                    seated = read_shard(self.path, "games", name, ["bots"])["bots"].to_pylist()
                    games = [*compress(games, map(set(withdrawn).isdisjoint, seated))]
                ids.append(ids_as_numbers(games))
            except DamagedShard as damage:
                problems.append(damage.summary)
                self._set_aside(name)
        (self.path / REJECTED).unlink(missing_ok=True)
        committed = set(shard_names(self.path))
        files = (file for t in ("moves", "luck") for file in (self.path / t).glob("*.parquet"))
        orphans = [file for file in files if file.name not in committed]
        for leftover in (*orphans, *self.path.rglob(".*.tmp")):
            leftover.unlink()
        return np.sort(np.concatenate(ids)), problems

    def _bots_in(self, name: str) -> list[str]:
        bots = read_shard(self.path, "games", name, ["bots"])["bots"]
        return list(pc.unique(pc.list_flatten(bots)).to_pylist())

    def _set_aside(self, name: str) -> None:
        (self.path / "damaged").mkdir(exist_ok=True)
        for table in SCHEMAS:  # `games` first, which undoes the commit
            if (self.path / table / name).exists():
                shutil.move(self.path / table / name, self.path / "damaged" / f"{name}.{table}")

    def add(self, games: pa.Table, moves: pa.Table) -> None:
        if not len(games):
            return
        self._games.append(games)
        self._moves.append(moves)
        self._held += len(games)

    def add_shard(self, shard: Shard) -> None:
        self._shards.append(shard)
        self._held += shard.games

    def flush(self, only_if_due: bool = False) -> None:
        is_due = self._held >= _HELD_GAMES or time.monotonic() >= self._due
        if not self._held or (only_if_due and not is_due):
            return
        self._due = time.monotonic() + SHARD_SECONDS
        shards, games, moves = self._shards, self._games, self._moves
        self._shards, self._games, self._moves, self._held = [], [], [], 0
        if games:
            shards.append(Shard.of(pa.concat_tables(games), pa.concat_tables(moves)))
        write_shards(self.path, self._number, shards)
        self._number += len(shards)
