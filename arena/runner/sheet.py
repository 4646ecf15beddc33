"""The score sheet of the game in progress, in memory that a runner shares with its hosts.

Each host keeps its own copy of the game up to date from it. Whatever kills one, the runner can
read who was being called, since when, and every move up to then.
"""

import mmap
import pickle
from time import perf_counter_ns
from typing import NamedTuple

from engine import MAX_PLAYERS, MAX_SIDE, MAX_STALL, RefereedGame, Result

# The cells at the top. CALL is 0, or (start in ns << CALL_SHIFT) | phase | seat, in one write.
# GREETED and THANKED count the seats that have had `game_start` and `game_over`.
# POSITIONS counts on from game to game and host to host, so that a share of them can be checked.
TICKET, SERIAL, CALL, GREETED, TURNS, THANKED, REMARK_BYTES, POSITIONS = range(8)
CALL_SHIFT = 4
SEAT_MASK = 3
STARTING, IN_HOOK, CHOOSING = 4, 8, 12
PHASE_MASK = 12
NO_TICKET = -1

FIRST_HOST = 8  # the slot of each seat's host
FIRST_ROW = FIRST_HOST + MAX_PLAYERS
ROW_CELLS = 3  # a move's code, its span, and the time taken in ns
_CELLS = FIRST_ROW + ROW_CELLS * (MAX_SIDE**2 + 1) * MAX_STALL * MAX_PLAYERS
_REMARK_ROOM = 64 << 20  # only what is written takes memory

FAULT, NOTES, LOST, LEARNT = "fault", "notes", "lost", "learnt"
Remark = tuple[int, str, str]  # the turn, the kind and the text


class Record(NamedTuple):
    """A finished game, in the form that is cheapest to send."""

    ticket: int
    game: str
    deal: int
    bots: tuple[str, ...]
    log: bytes  # the engine's
    rows: bytes  # the sheet's
    remarks: list[Remark]
    result: Result
    forfeit: tuple[int, str] | None  # the seat and the reason
    first_tiles: bytes
    penalties: tuple[int, ...] | None = None  # if a clock ran


def shared_cells(count: int) -> "memoryview[int]":
    """Integers that stay shared across a fork."""
    return memoryview(mmap.mmap(-1, count * 8)).cast("q")


class Sheet:
    _checks_told = 0

    def __init__(self) -> None:
        self.cells = shared_cells(_CELLS)
        self._remarks = mmap.mmap(-1, _REMARK_ROOM)
        self.cells[TICKET] = NO_TICKET

    def new_checks(self, share: float) -> int:
        """How many positions were checked, by any host, since this process last asked."""
        told, self._checks_told = self._checks_told, int(self.cells[POSITIONS] * share)
        return self._checks_told - told

    def begin(self, ticket: int) -> None:
        cells = self.cells
        cells[CALL] = cells[GREETED] = cells[TURNS] = cells[THANKED] = cells[REMARK_BYTES] = 0
        cells[SERIAL] += 1
        cells[TICKET] = ticket

    def stop_clock(self) -> None:
        """From now, the call in progress has the time that a bot has to start in."""
        self.cells[CALL] = (
            (perf_counter_ns() << CALL_SHIFT) | STARTING | self.cells[CALL] & SEAT_MASK
        )

    def remark(self, turn: int, kind: str, text: str) -> None:
        # Text with a stray surrogate in it could not be stored.
        data = pickle.dumps((turn, kind, text.encode(errors="replace").decode()))
        used = self.cells[REMARK_BYTES]
        if used + len(data) <= _REMARK_ROOM:
            self._remarks[used : used + len(data)] = data
            self.cells[REMARK_BYTES] = used + len(data)

    def remarks(self) -> list[Remark]:
        found = []
        self._remarks.seek(0)
        while self._remarks.tell() < self.cells[REMARK_BYTES]:
            found.append(pickle.load(self._remarks))
        return found

    def rows(self) -> memoryview:
        return self.cells[FIRST_ROW : FIRST_ROW + ROW_CELLS * self.cells[TURNS]]

    def replay_onto(self, game: RefereedGame) -> None:
        """Make the moves that the game lacks."""
        rows = self.rows()
        for first in range(ROW_CELLS * game.turn, len(rows), ROW_CELLS):
            game.advance(rows[first], rows[first + 1])
