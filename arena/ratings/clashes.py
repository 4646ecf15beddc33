"""Games of different runs that should have begun alike, and what it means where they did not."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arena.ratings.versions import Member
from arena.stats import Integers
from arena.store import Row, StoredRun, was_late

SEATS, SEED, DEAL, HASH = slice(None, -3), -3, -2, -1  # the columns of a game's key
_LOOKED_AT = 20  # games, for each table of two runs


class Located(NamedTuple):
    """Every game of several runs."""

    keys: Integers  # the version in each seat, and then `SEED`, `DEAL` and `HASH`
    runs: Integers
    shards: Integers  # within the run
    rows: Integers


def contradictions(
    runs: Sequence[StoredRun], games: Located, users: Sequence[int]
) -> dict[frozenset[Member], str]:
    """The bots that were taken for one version, but made different moves in the same position.

    `users` are the versions that are not built in.
    """

    @lru_cache(maxsize=8)
    def tables(run: int, shard: int) -> tuple[pa.Table, pa.Table]:
        name, columns = runs[run].shards[shard], ["game", "seat", "move", "fault"]
        return runs[run].shard("games", name, ["game", "bots"]), runs[run].shard(
            "moves", name, columns
        )

    def stored(game: int) -> tuple[Row, list[Row]]:
        rows, moves = tables(games.runs[game], games.shards[game])
        (row,) = rows.slice(games.rows[game], 1).to_pylist()
        return row, moves.filter(pc.field("game") == row["game"]).to_pylist()

    found: dict[frozenset[Member], str] = {}
    for pair in _suspects(games, users):
        (one, ours), (other, theirs) = map(stored, pair)
        turns = enumerate(zip(ours, theirs, strict=False))
        turn, moves = next(((n, m) for n, m in turns if m[0]["move"] != m[1]["move"]), (0, ()))
        if not moves or any(map(was_late, moves)):
            continue
        seat, (a, b) = moves[0]["seat"], games.keys[pair][:, SEATS].tolist()
        # Seats that share a process share its random numbers.
        if a[seat] != b[seat] or a.count(a[seat]) != b.count(b[seat]):
            continue
        members = [
            (int(games.runs[n]), row["bots"][seat])
            for n, row in zip(pair, (one, other), strict=True)
        ]
        if all(runs[run].manifest.entries[name].repeats for run, name in members):
            first, second = (runs[run].path for run, _ in members)
            found.setdefault(
                frozenset(members),
                f"at turn {turn} of game {one['game']} in {first} it played {moves[0]['move']}, "
                f"and in that position of {second} it played {moves[1]['move']}",
            )
    return found


def _suspects(games: Located, users: Sequence[int]) -> Iterator[Integers]:
    """Pairs of games on one deal that differ, with the same table or else the same first bot."""
    table = np.arange(games.keys.shape[1] + SEED)
    everything, opened = np.arange(len(games.keys)), np.isin(games.keys[:, 0], users)
    for seats, chosen in ((table, everything), (table[:1], everything[opened])):
        keys = games.keys[chosen][:, [*seats, SEED, DEAL]]
        order = np.lexsort([games.runs[chosen], *keys.T[::-1]])
        is_twin = ~np.diff(keys[order], axis=0).any(axis=1)
        pairs = np.column_stack([chosen[order[:-1]], chosen[order[1:]]])[is_twin]
        homes, hashes = games.runs[pairs], games.keys[pairs, HASH]
        pairs = pairs[(homes[:, 0] != homes[:, 1]) & (hashes[:, 0] != hashes[:, 1])]
        kinds = np.column_stack([games.runs[pairs], games.keys[pairs[:, 0]][:, seats]])
        groups = np.unique(kinds, axis=0, return_inverse=True)[1].ravel()
        ranked = np.sort(groups)
        is_early = np.arange(len(groups)) - ranked.searchsorted(ranked) < _LOOKED_AT
        yield from pairs[np.argsort(groups, kind="stable")][is_early]
