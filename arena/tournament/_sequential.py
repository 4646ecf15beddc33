"""Feeding a sequential test in deal order, so that where it stops depends on nothing else."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from arena.ratings import pair_points
from arena.stats import Sprt
from arena.store._schema import GAMES, MOVES


class Sequence:
    """Holds games back until every earlier deal has counted. Those past the verdict never do."""

    def __init__(self, config: Mapping[str, Any], stored: pa.Table) -> None:
        self.test = Sprt(**config["sprt"])
        self.names: tuple[str, str] = (config["bots"][0]["name"], config["bots"][1]["name"])
        self._points: dict[int, int] = {}
        self._games, self._moves = GAMES.empty_table(), MOVES.empty_table()
        self._count(stored)

    @property
    def decided(self) -> bool:
        return self.test.verdict != "undecided"

    @property
    def held_back(self) -> int:
        return len(self._games)

    def admit(self, games: pa.Table, moves: pa.Table) -> tuple[pa.Table, pa.Table]:
        """Take new games, and return those that now count."""
        games, moves = (
            pa.concat_tables([self._games, games]),
            pa.concat_tables([self._moves, moves]),
        )
        self._count(games)
        counted = pc.less(games["deal"], self.test.pairs)
        theirs = pc.is_in(moves["game"], games["game"].filter(counted).combine_chunks())
        self._games, self._moves = games.filter(pc.invert(counted)), moves.filter(pc.invert(theirs))
        return games.filter(counted), moves.filter(theirs)

    def _count(self, games: pa.Table) -> None:
        deals, points = pair_points(games, self.names[0])
        self._points.update(zip(deals.tolist(), points.tolist(), strict=True))
        while not self.decided and self.test.pairs in self._points:
            self.test.add(self._points.pop(self.test.pairs))
