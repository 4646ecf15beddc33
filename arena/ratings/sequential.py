"""Feeding a sequential test in deal order, so that where it stops depends on nothing else."""

from collections.abc import Sequence
from heapq import heappop, heappush

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arena.ratings.columns import by_seat, deal_numbers
from arena.stats import Integers, Sprt


class SequentialTest:
    """Holds games back until every earlier deal has counted. Those past the verdict never do."""

    def __init__(
        self, test: Sprt, names: Sequence[str], stored: pa.Table, deals_a_pair: int = 1
    ) -> None:
        """A pair of games has two deals where none is replayed."""
        self.test, self.names, self._span = test, names, deals_a_pair
        self.ratios = [0.0]  # the log-likelihood ratio after each number of pairs
        self._points: dict[int, tuple[int, float | None]] = {}
        self.held_back = 0
        # A heap by earliest deal, so that a reply costs the same however many others wait.
        self._held: list[tuple[int, int, pa.Table, pa.Table]] = []
        self._halves: list[pa.Table] = []  # the games whose other half has yet to come, if any
        self._count(self._by_pair(stored))

    @property
    def decided(self) -> bool:
        return self.test.verdict != "undecided"

    def admit(self, games: pa.Table, moves: pa.Table) -> tuple[pa.Table, pa.Table]:
        """Take new games, and return those that now count."""
        known = pa.concat_tables([*self._halves, self._by_pair(games)]).combine_chunks()
        self._halves = [known.filter(~np.isin(known["deal"], self._count(known)))]
        self._hold(games, moves)
        due = [(games[:0], moves[:0])]
        while self._held and self._held[0][0] < self._span * self.test.pairs:
            due.append(heappop(self._held)[2:])
        games, moves = (pa.concat_tables(each).combine_chunks() for each in zip(*due, strict=True))
        self.held_back -= len(games)
        counted = pc.less(games["deal"], self._span * self.test.pairs)
        theirs = pc.is_in(moves["game"], games["game"].filter(counted).combine_chunks())
        self._hold(games.filter(pc.invert(counted)), moves.filter(pc.invert(theirs)))
        return games.filter(counted), moves.filter(theirs)

    def _by_pair(self, games: pa.Table) -> pa.Table:
        """With the pair's number as the deal of both its games."""
        column = games.schema.get_field_index("deal")
        return games.set_column(column, "deal", pc.divide(games["deal"], self._span))

    def _hold(self, games: pa.Table, moves: pa.Table) -> None:
        if games:
            heappush(self._held, (pc.min(games["deal"]).as_py(), id(games), games, moves))
            self.held_back += len(games)

    def _count(self, games: pa.Table) -> Integers:
        """Returns the deals that are whole."""
        deals, points = pair_points(games, self.names[0])
        luck = pair_luck(games, self.names[0])
        for deal, taken in zip(deals.tolist(), points.tolist(), strict=True):
            self._points[deal] = taken, luck.get(deal)
        while not self.decided and self.test.pairs in self._points:
            self.test.add(*self._points.pop(self.test.pairs))
            self.ratios.append(self.test.llr)
        return deals


def mean_points(games: pa.Table, first: str) -> float:
    """The share of the points of whole pairs that `first` took, less any measured luck."""
    _, half_points = pair_points(games, first)
    return (int(half_points.sum()) / 2 - sum(pair_luck(games, first).values())) / len(games)


def pair_luck(games: pa.Table, first: str) -> dict[int, float]:
    """By deal, the points that `first` owes to luck, if that was measured."""
    luck: dict[int, float] = {}
    if "luck_wins" in games.column_names:
        for row in games.select(["deal", "bots", "luck_wins"]).to_pylist():
            own = row["luck_wins"][0] * (1 if row["bots"][0] == first else -1)
            luck[row["deal"]] = luck.get(row["deal"], 0) + own
    return luck


def pair_points(games: pa.Table, first: str) -> tuple[Integers, Integers]:
    """The deals that were played both ways round, in order, and `first`'s half points in each.

    A deal with a game missing is left out, so the deals may have gaps.
    """
    if not games.num_rows:
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    sits = pc.equal(pc.list_flatten(games["bots"]), first).to_numpy().reshape(games.num_rows, 2)
    places = by_seat(games, "places")
    opener_points = 1 + np.sign(places[:, 1] - places[:, 0])
    number = deal_numbers(games)
    deals = np.empty(int(number.max()) + 1, np.int64)
    deals[number] = games["deal"].to_numpy()
    points = np.full((2, len(deals)), -1, np.int64)
    points[0, number[sits[:, 0]]] = opener_points[sits[:, 0]]
    points[1, number[sits[:, 1]]] = 2 - opener_points[sits[:, 1]]
    complete = (points >= 0).all(axis=0)
    return deals[complete], points.sum(axis=0)[complete]
