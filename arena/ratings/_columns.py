"""Columns of a `games` table as NumPy arrays, with small types and few copies."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arena.stats._intervals import Flags, Integers
from engine.errors import InputError

COLUMNS = (
    "game",
    "seed",
    "deal",
    "hash",
    "ending",
    "bots",
    "scores",
    "places",
    "bingos",
    "turns",
    "think_us",
    "faults",
    "tiles",
    "forfeit_seat",
)
"""The columns of `games` that this package reads."""

_SLICE_ROWS = 32_768


def slices(games: pa.Table) -> Iterator[tuple[slice, pa.Table]]:
    """Cut the table into pieces whose temporary arrays stay small."""
    for start in range(0, games.num_rows, _SLICE_ROWS):
        yield slice(start, start + _SLICE_ROWS), games.slice(start, _SLICE_ROWS)


def seat_count(games: pa.Table) -> int:
    """The seats at each table of at least one game."""
    sizes = pc.min_max(pc.list_value_length(games["bots"])).as_py()
    if sizes["min"] != sizes["max"]:
        raise InputError(
            f"games of {sizes['min']} and of {sizes['max']} players cannot be rated together"
        )
    return int(sizes["min"])


def by_seat(games: pa.Table, column: str) -> Integers:
    """A list column, with a row a game and a column a seat."""
    return np.asarray(pc.list_flatten(games[column]).to_numpy()).reshape(games.num_rows, -1)


def bot_names(games: pa.Table) -> list[str]:
    """The bots that played, sorted so that their numbers do not depend on the order of rows."""
    return sorted(pc.unique(pc.list_flatten(games["bots"])).to_pylist())


def seated(games: pa.Table, names: list[str]) -> Integers:
    """The bot in each seat of each game, as an index into `names`."""
    bots = np.empty((games.num_rows, seat_count(games)), np.int16)
    known = pa.array(names, pa.string())
    for rows, part in slices(games):
        numbers = pc.index_in(pc.list_flatten(part["bots"]), known)
        bots[rows] = numbers.to_numpy().reshape(part.num_rows, -1)
    return bots


def deal_numbers(games: pa.Table) -> Integers:
    """Number each game's (seed, deal) from 0, in order of seed and then of deal."""
    keys = games["deal"].to_numpy(), games["seed"].to_numpy()
    order = np.lexsort(keys)
    starts = np.zeros(len(order), bool)
    for key in keys:
        ordered = key[order]
        starts[1:] |= ordered[1:] != ordered[:-1]
    numbers = np.empty(len(order), np.int32)
    numbers[order] = np.cumsum(starts, dtype=np.int32)
    return numbers


def forfeited(games: pa.Table) -> Flags:
    """Whether each game ended in a forfeit."""
    return np.asarray(pc.is_valid(games["forfeit_seat"]).to_numpy(), bool)
