"""All the legal plays of a position, as NumPy columns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from engine.alphabet import LATIN, TILE_SHIFTS, Alphabet
from engine.errors import InputError, expect
from engine.game.move import Move
from engine.kernels import layout
from engine.kernels.layout import Array
from engine.kernels.search.leave_values import find_kept
from engine.kernels.turns.text import TextColumn, read_moves
from engine.notation import tile_bytes

Column = NDArray[np.int64]

# For each subset of the rack, which positions it holds.
_MEMBERS = (np.arange(layout.SUBSETS)[:, None] >> np.arange(7) & 1).astype(np.int8)


class Placements(NamedTuple):
    """Arrays with an element for each tile placed."""

    play: Column
    """The index of its play."""
    row: Column
    column: Column
    tile: Column
    """Its letter's place in the alphabet, from 1, and the negative for a blank."""


class Plays(Sequence[Move]):
    """Plays, best first. A `Move` is made only when you index or iterate.

    The columns are arrays with an element for each play, so `plays[np.argmax(rating)]` picks
    one without any Python work per play. A slice, mask or array of indices gives a `Plays`.
    """

    def __init__(
        self, _rows: NDArray[np.int64], _rack: int, _alphabet: Alphabet = LATIN, /
    ) -> None:
        self._alphabet = _alphabet
        self._rows = _rows
        self._rack = _rack

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: SupportsIndex) -> Move: ...
    @overload
    def __getitem__(self, index: slice | list[int]) -> Plays: ...
    def __getitem__(self, index: Any) -> Move | Plays:
        rows = self._rows[index]
        if rows.ndim == 1:
            code, span, score, equity = rows.tolist()
            return Move(code, span, score, equity, self._alphabet)
        if rows.shape[1:] != (layout.PLAY_COLUMNS,):
            raise IndexError("plays take an index, a slice, a mask or a list of indices")
        return Plays(np.ascontiguousarray(rows), self._rack, self._alphabet)

    def __iter__(self) -> Iterator[Move]:
        return map(Move, *self._rows.T.tolist(), repeat(self._alphabet))

    def __repr__(self) -> str:
        best = ", ".join(f"{move} {move.score:+}" for move in self[:3])
        return f"<{len(self):,} plays{best and ': '}{best}{', ...' if len(self) > 3 else ''}>"

    @property
    def score(self) -> Column:
        """The points that each play earns."""
        return self._rows[:, layout.SCORE].copy()

    @property
    def row(self) -> Column:
        """The row, from 0, where the main word starts."""
        return (self._rows[:, layout.CODE] >> layout.ROW_SHIFT) & layout.COORDINATE_MASK

    @property
    def column(self) -> Column:
        """The column, from 0, where the main word starts."""
        return (self._rows[:, layout.CODE] >> layout.COLUMN_SHIFT) & layout.COORDINATE_MASK

    @property
    def down(self) -> NDArray[np.bool_]:
        """Whether the main word reads down."""
        return ((self._rows[:, layout.CODE] >> layout.DOWN_SHIFT) & 1).astype(np.bool_)

    @property
    def length(self) -> Column:
        """The length of the main word, tiles already down included."""
        exponents: NDArray[np.int32] = np.frexp(self._rows[:, layout.SPAN])[1]
        return exponents.astype(np.int64) - 1

    @property
    def placed(self) -> Column:
        """How many tiles each play places."""
        counts: NDArray[np.uint8] = np.bitwise_count(self._rows[:, layout.SPAN])
        return counts.astype(np.int64) - 1

    @property
    def placements(self) -> Placements:
        """Every tile that any of the plays places, in order of play."""
        squares = self._rows[:, layout.SPAN] & ((1 << np.maximum(self.length, 0)) - 1)
        bits = np.unpackbits(squares.astype("<u4").view(np.uint8), bitorder="little")
        play, offset = np.divmod(np.flatnonzero(bits), 32)
        earlier = np.bitwise_count(squares[play] & ((1 << offset) - 1))
        codes = self._rows[play, layout.CODE] >> np.array(TILE_SHIFTS)[earlier]
        down = self.down[play]
        row, column = self.row[play] + offset * down, self.column[play] + offset * ~down
        return Placements(play, row, column, _numbered(codes))

    @property
    def kept(self) -> Column:
        """The tiles that stay on the rack: a row of counts, for the blank and then each letter."""
        return self._subset_counts.take(self._kept_subsets, axis=0)

    @property
    def used(self) -> Column:
        """The tiles that leave the rack, laid out like `kept`."""
        spent: Column = self._subset_counts[-1] - self._subset_counts
        return spent.take(self._kept_subsets, axis=0)

    @cached_property
    def _kept_subsets(self) -> Column:
        kept = np.empty(len(self), np.int64)
        find_kept(self._rack, self._rows, kept)
        return kept

    @cached_property
    def _subset_counts(self) -> Column:
        counts = np.zeros((layout.SUBSETS, len(self._alphabet) + 1), np.int64)
        for position, shift in enumerate(TILE_SHIFTS):
            if tile := (self._rack >> shift) & layout.TILE_MASK:
                counts[:, tile & layout.LETTER] += _MEMBERS[:, position]
        return counts


def stored_moves(characters: Array, ends: Array, alphabet: Alphabet) -> Plays:
    """Read a column of moves in standard form. They have no scores, and a swap places -1 tiles."""
    rows = np.zeros((len(ends) - 1, layout.PLAY_COLUMNS), np.int64)
    read_moves(
        TextColumn(np.array(characters, np.int8), np.array(ends, np.int32)),
        tile_bytes(alphabet),
        rows,
    )
    return Plays(rows, 0, alphabet)


def _numbered(codes: Array) -> Array:
    return (codes & layout.LETTER) * np.where(codes & layout.BLANK, -1, 1)


def boards_after(tiles: Array, moves: Sequence[Move]) -> NDArray[np.int8]:
    if not isinstance(moves, Plays):
        listed = (
            expect(move, Move, "moves") for move in expect(moves, Sequence, "a list of moves")
        )
        rows = np.array([(move._code, move._span, 0, 0) for move in listed], np.int64)
        moves = Plays(rows.reshape(-1, layout.PLAY_COLUMNS), 0)
    play, row, column, tile = moves.placements
    if (row >= len(tiles)).any() or (column >= len(tiles.T)).any() or tiles[row, column].any():
        raise InputError("one of the moves does not fit on this board.")
    boards = np.repeat(_numbered(tiles).astype(np.int8)[None], len(moves), axis=0)
    boards[play, row, column] = tile
    return boards


def passes(moves: Plays) -> NDArray[np.bool_]:
    return np.asarray((moves._rows[:, layout.CODE] | moves._rows[:, layout.SPAN]) == 0)


def packed_moves(moves: Plays) -> list[tuple[int, int]]:
    return list(zip(*moves._rows[:, : layout.SCORE].T.tolist(), strict=True))
