"""Seats whose moves are made in compiled code."""

from collections.abc import Mapping
from math import inf

import numpy as np

from engine.game.game import Game
from engine.game.search import NO_TABLE, SEARCHER
from engine.kernels.ahead.static_play import TAKEN, Players, play_static
from engine.kernels.layout import Array
from engine.leaves.leaves import Leaves
from engine.limits import MAX_PLAYERS, MAX_SIDE, MAX_STALL

_MOST_TURNS = (MAX_SIDE**2 + 1) * MAX_STALL * MAX_PLAYERS
_FOR_EVER = 1 << 62  # nanoseconds


class StaticSeats:
    """A seat with leaves makes `best_move`, and one with None the play that scores most."""

    # For a caller who wants no times. Only the part that is written takes memory.
    _timed = np.zeros((_MOST_TURNS, TAKEN + 1), np.int64)

    def __init__(self, leaves: Mapping[int, Leaves | None], timed: Array = None) -> None:
        """`timed` gets a row for each turn: the move, `packed`, and the nanoseconds it took."""
        tables = [
            each._arrays if (each := leaves.get(seat)) else NO_TABLE for seat in range(MAX_PLAYERS)
        ]
        self._players = Players(sum(1 << seat for seat in leaves), tuple(tables), SEARCHER)
        if timed is not None:
            self._timed = timed

    def play(self, game: Game, most: int = _MOST_TURNS, nanoseconds: float = inf) -> int:
        """Make at most so many moves, all within this time, and return how many there were.

        It stops at any other seat, and at a rack that has three blanks.
        """
        first, log = game._turn, game._room_in_log()
        turn, mover = play_static(
            game._state,
            game._tables,
            self._players,
            log,
            self._timed,
            first,
            min(first + most, len(log)),
            int(min(nanoseconds, _FOR_EVER)),
        )
        if turn > first:
            game._turn, game._next = turn, mover
        return turn - first
