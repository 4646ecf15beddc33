"""Games read as if some bots had never played."""

from collections.abc import Collection, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arena.ratings.columns import by_seat, seated
from arena.ratings.pooling import PooledRuns
from arena.stats import Finishes, Floats, points_between
from arena.store import StoredRun
from engine import Book, Rules


class Without:
    """Reads like a `StoredRun`. A `moves` shard is whole: find its games by the `games` one."""

    def __init__(self, source: StoredRun | PooledRuns, bots: Collection[str]) -> None:
        self._source, self._bots = source, pa.array(sorted(bots), pa.string())
        self.shards, self.path_of = source.shards, source.path_of

    @property
    def rules(self) -> Rules:
        return self._source.rules

    @property
    def book(self) -> Book:
        return self._source.book

    def shard(self, table: str, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        found = self._source.shard(table, name, columns)
        if table != "games" or not found:
            return found
        seats = pc.list_flatten(self._source.shard(table, name, ["bots"])["bots"])
        is_out = np.asarray(pc.is_in(seats, self._bots)).reshape(len(found), -1)
        return found.filter(~is_out.any(axis=1))

    def read(self, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        parts = [self.shard(table, name, columns) for name in self.shards]
        return pa.concat_tables(parts) if parts else self._source.read(table, columns)


Games = StoredRun | PooledRuns | Without


def points_taken(run: StoredRun, names: list[str]) -> Floats:
    """What each of these bots has taken from each other, at tables with no other bot."""
    games = Without(run, run.manifest.fingerprints.keys() - names).read("games", ["bots", "places"])
    if not games:
        return np.zeros((len(names), len(names)))
    seating, places = seated(games, names), by_seat(games, "places")
    return points_between(Finishes(np.arange(len(games)), seating, places, len(names)))
