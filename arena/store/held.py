"""A run with no folder."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from arena.plan import Config
from arena.store.reader import StoredRun
from arena.store.shards import SCHEMAS


class HeldRun(StoredRun):
    """Its games are in memory. It takes them as a `Writer` does, and reads like any other run."""

    has_folder = False

    def __init__(self, config: Config) -> None:
        self.path = self.folder = Path()
        self.manifest = config.manifest(self.path)
        self.rules, self.lexicon, self.book = config.rules, config.lexicon, config.book
        self.pulse = None
        self.shards, self.rejected, self._repeated = [], {}, {}
        self._parts: dict[str, list[pa.Table]] = {"games": [], "moves": []}

    def add(self, games: pa.Table, moves: pa.Table) -> None:
        if len(games):
            self._parts["games"].append(games)
            self._parts["moves"].append(moves)
            self.shards = ["all"]

    def flush(self, only_if_due: bool = False) -> None:
        """Nothing is to be written."""

    def raw_shard(self, table: str, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        return pa.concat_tables(self._parts[table]).select(columns or SCHEMAS[table].names)

    def without_luck(self) -> list[str]:
        return [] if self.manifest.config.luck else self.shards
