"""The turns of static bots, played in compiled code and written straight on the sheet."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.runner.sheet import FIRST_ROW, POSITIONS, ROW_CELLS, TURNS, Sheet
from engine import Game, Leaves, RefereedGame, StaticSeats

_KEPT_SEATINGS = 64


class StaticTable(NamedTuple):
    """Every seat of a game."""

    seats: StaticSeats
    rows: NDArray[np.int64]  # which the seats write in
    limit_ns: float

    def play_out(self, game: RefereedGame) -> bytes | None:
        """Its rows for a `Record`, or None if one of its turns needs the referee."""
        while not game.over:
            if not self.seats.play(game, nanoseconds=self.limit_ns):
                return None
        return self.rows[: game.turn].tobytes()


class StaticTurns:
    def __init__(self, sheet: Sheet, check: float, tally: "memoryview[int]") -> None:
        """`check` is the share of positions that the referee wants to see itself."""
        self._cells, self._check, self._tally = sheet.cells, check, tally
        self._rows = np.frombuffer(sheet.cells, np.int64)[FIRST_ROW:].reshape(-1, ROW_CELLS)
        self._made: dict[object, StaticSeats] = {}

    def seat(self, leaves: dict[int, Leaves | None]) -> None:
        """Before each game: the static seats of this process, with their values."""
        if (key := tuple(leaves.items())) not in self._made:
            if len(self._made) == _KEPT_SEATINGS:
                self._made.clear()
            self._made[key] = StaticSeats(leaves, self._rows)
        self._seats = self._made[key]

    def table(self, limit_ns: float) -> StaticTable:
        """For more games like the latest, if all its seats were static."""
        return StaticTable(self._seats, self._rows, limit_ns)

    def play(self, game: Game, limit_ns: float) -> int:
        """Make all the moves that fit in the limit together, and return how many there were.

        So none can be late. Whatever is left, the referee asks for in the usual way.
        """
        cells, check = self._cells, self._check
        if check:
            seen = self._tally[POSITIONS]
            unchecked = int((int(seen * check) + 1) / check) - seen - 1  # rounded down, to be safe
            made = self._seats.play(game, unchecked, limit_ns)
            self._tally[POSITIONS] += made
        else:
            made = self._seats.play(game, nanoseconds=limit_ns)
        cells[TURNS] += made
        return made
