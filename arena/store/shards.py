"""Shards: a `games` and a `moves` Parquet file of one name, which hold a few seconds of play.

The `moves` file is renamed into place first and the `games` file last, which commits the shard.
The name is a sequence number and a checksum of both files.
"""

import json
import os
import re
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from arena.errors import RunError
from arena.plan import ids_as_numbers
from arena.store.schema import GAMES, LUCK, MOVES
from arena.system import command_line
from engine.files import atomic_write

SCHEMAS = {"games": GAMES, "moves": MOVES}
REJECTED = "rejected.json"  # shard name to the games in it that failed verification

_NAME = re.compile(r"(\d+)-([0-9a-f]{8})\.parquet")
_LEVEL = 3
_WRITERS = 8
# Short strings that seldom repeat are smallest with their lengths kept apart from their text.
_PACKED_TEXT = {
    "games": ["game", "hash", "racks.list.element"],
    "moves": ["rack", "move", "drawn", "words.list.element"],
}
_DICTIONARIES = {
    "games": [
        *("seed", "deal", "ending", "tiles", "best_play", "forfeit_reason"),
        *("bots.list.element", "scores.list.element", "think_us.list.element"),
    ],
    "moves": ["game", "score", "fault", "think_us", "turn"],
}


class DamagedShard(RunError):
    def __init__(self, path: Path, problem: str) -> None:
        run = path.parents[1]
        self.summary = f"{path} is damaged: {problem}"
        super().__init__(f"{self.summary}. `{command_line('resume', run)}` plays it again.")


def shard_names(run: Path) -> list[str]:
    """The committed shards, oldest first, and after them any file that Arena did not name."""
    names = (path.name for path in (run / "games").glob("[!.]*.parquet"))
    return sorted(names, key=lambda name: (not _NAME.fullmatch(name), name))


def repeated_games(run: Path, names: Sequence[str]) -> dict[str, list[str] | None]:
    """By shard, the games that an earlier shard has too, or None where that is all of them."""
    ids = {}
    for name in names:
        # A damaged shard is reported when it is read.
        with suppress(pa.ArrowException, OSError, KeyError, TypeError, ValueError):
            with pq.ParquetFile(run / "games" / name) as file:
                found = file.read(["game"], use_threads=False)["game"].to_pylist()
            ids[name] = np.unique(ids_as_numbers(found))
    every = np.concatenate([np.zeros(0, np.uint64), *ids.values()])
    is_repeat = np.ones(len(every), bool)
    is_repeat[np.unique(every, return_index=True)[1]] = False
    repeated: dict[str, list[str] | None] = {}
    end = 0
    for name, own in ids.items():
        if (marks := is_repeat[end : (end := end + len(own))]).any():
            repeated[name] = None if marks.all() else [n.tobytes().hex() for n in own[marks]]
    return repeated


def read_shard(run: Path, table: str, name: str, columns: Sequence[str] | None = None) -> pa.Table:
    """One file of a shard, as it is."""
    path, schema = run / table / name, SCHEMAS.get(table, LUCK)
    columns = list(columns or schema.names)
    if table == "games" and (lucky := [c for c in columns if c in LUCK.names[1:]]):
        games = read_shard(run, table, name, ["game", *(set(columns) - {"game", *lucky})])
        luck = read_shard(run, "luck", name, ["game", *lucky])
        if not luck["game"].equals(games["game"]):
            raise DamagedShard(run / "luck" / name, "it is about other games")
        return pa.table({c: (luck if c in lucky else games)[c] for c in columns})
    if not (run / "moves" / name).is_file():
        raise DamagedShard(run / "moves" / name, "the file is missing")
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            found = file.read(columns, use_threads=False)
            if "penalties" in columns and "penalties" not in found.column_names:  # an older shard
                found = found.append_column("penalties", pa.nulls(file.metadata.num_rows))
        return found.select(columns).cast(pa.schema([schema.field(column) for column in columns]))
    except (pa.ArrowException, OSError, KeyError, ValueError) as error:
        raise DamagedShard(path, str(error).strip().partition("\n")[0].rstrip(".")) from None


def has_luck(run: Path, name: str) -> bool:
    """Whether a shard's luck is stored and sound. If not, it can be measured again."""
    with suppress(DamagedShard):
        return (run / "luck" / name).is_file() and bool(
            read_shard(run, "games", name, LUCK.names).schema
        )
    return False


def write_side_table(run: Path, table: str, name: str, rows: pa.Table) -> None:
    """Store luck or grades: what is worked out from the games, and can be again."""
    (run / table).mkdir(exist_ok=True)
    _write(run / table / name, _encode(table, rows))


def check_shard(run: Path, name: str) -> None:
    """Raise `DamagedShard` unless both files are byte for byte what was written."""
    checksum = 0
    for table in SCHEMAS:
        try:
            checksum = zlib.crc32((run / table / name).read_bytes(), checksum)
        except OSError as error:
            raise DamagedShard(run / table / name, str(error.strerror)) from None
    if not (match := _NAME.fullmatch(name)) or int(match[2], 16) != checksum:
        for table in SCHEMAS:
            read_shard(run, table, name)  # to name the file, if that can be told
        raise DamagedShard(run / "games" / name, "it or its moves file was altered")


def read_rejected(run: Path) -> dict[str, list[str]]:
    try:
        return dict(json.loads((run / REJECTED).read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError):
        raise RunError(
            f"{run / REJECTED} is damaged. `{command_line('verify', run)}` writes it anew."
        ) from None


def without_games(table: pa.Table, games: Sequence[str]) -> pa.Table:
    return table.filter(pc.invert(pc.is_in(table["game"], pa.array(games, pa.string()))))


def next_number(run: Path) -> int:
    numbers = [int(match[1]) for name in shard_names(run) if (match := _NAME.fullmatch(name))]
    return max(numbers, default=-1) + 1


class Shard(NamedTuple):
    """Ready to be stored."""

    games: int
    checksum: int
    files: dict[str, bytes]  # by table

    @classmethod
    def of(cls, games: pa.Table, moves: pa.Table) -> "Shard":
        files = {
            "games": _encode("games", games.select(GAMES.names)),
            "moves": _encode("moves", moves),
        }
        if LUCK.names[1] in games.column_names:
            files["luck"] = _encode("luck", games)
        return cls(len(games), zlib.crc32(files["moves"], zlib.crc32(files["games"])), files)


def write_shards(run: Path, first: int, shards: Sequence[Shard]) -> None:
    """Commit them together, which takes hardly longer than one."""
    names = [f"{n:06}-{shard.checksum:08x}.parquet" for n, shard in enumerate(shards, first)]
    with ThreadPoolExecutor(_WRITERS) as writers:
        for table in (each for each in ("luck", "moves", "games") if each in shards[0].files):
            (run / table).mkdir(exist_ok=True)
            paths = [run / table / name for name in names]
            list(writers.map(_write, paths, [shard.files[table] for shard in shards]))
            folder = os.open(run / table, os.O_RDONLY)  # synced, so the renames keep their order
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def _write(path: Path, content: bytes) -> None:
    with atomic_write(path) as file:
        file.write(content)


def _encode(name: str, table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    encodings = dict.fromkeys(_PACKED_TEXT.get(name, ()), "DELTA_LENGTH_BYTE_ARRAY")
    pq.write_table(
        table.select(LUCK.names) if name == "luck" else table,
        sink,
        compression="zstd",
        compression_level=_LEVEL,
        use_dictionary=_DICTIONARIES.get(name, False),
        column_encoding=encodings,
        write_statistics=False,
        write_page_checksum=True,
        store_schema=False,
    )
    return bytes(sink.getvalue())
