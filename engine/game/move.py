"""A move."""

from __future__ import annotations

from functools import lru_cache

from engine.alphabet import LATIN, Alphabet, tiles_in
from engine.errors import expect
from engine.kernels.layout import (
    COLUMN_SHIFT,
    COORDINATE_MASK,
    DOWN_SHIFT,
    EQUITY_UNIT,
    ROW_SHIFT,
    TILES_MASK,
)
from engine.notation import move_text, read_move, swap_of


class Move:
    """A play, a swap or a pass. `str(move)` is its notation, and equal moves compare equal.

    Moves come from `view.top`, `view.plays`, `view.parse`, `Move.parse` and `Move.swap`.
    The last two need `rules.alphabet` if that is not A to Z.
    """

    __slots__ = ("_alphabet", "_code", "_equity", "_span", "score")

    score: int
    """The points that it earns on the board where it was found. 0 if it came from no board."""

    def __init__(
        self, _code: int, _span: int, _score: int, _equity: int, _alphabet: Alphabet = LATIN, /
    ) -> None:
        self._alphabet = _alphabet
        self._code = _code
        self._span = _span
        self.score = _score
        self._equity = _equity

    @classmethod
    def swap(cls, tiles: str, alphabet: Alphabet = LATIN) -> Move:
        """Swap these tiles, with `?` for a blank. Swapping none is a pass."""
        return cls(*swap_of(expect(tiles, str, "tiles as text"), alphabet), 0, 0, alphabet)

    @classmethod
    def parse(cls, text: str, alphabet: Alphabet = LATIN) -> Move:
        """Read notation with no board at hand: tiles already down are dots or in brackets."""
        return cls(*read_move(expect(text, str, "a move's notation"), alphabet), 0, 0, alphabet)

    @property
    def kind(self) -> str:
        """`play`, `swap` or `pass`."""
        return "play" if self._span else "swap" if self._code else "pass"

    @property
    def equity(self) -> float:
        """The score, plus the value of the tiles kept if `top` was given leaves."""
        return self._equity / EQUITY_UNIT

    @property
    def tiles(self) -> str:
        """The tiles placed, in order and with blanks in lower case, or the tiles swapped."""
        return self._alphabet._unpack(self._code & TILES_MASK)

    @property
    def used(self) -> str:
        """The tiles that leave the rack, sorted, with `?` for a blank."""
        return _used(self._alphabet, self._code & TILES_MASK)

    @property
    def row(self) -> int:
        """The row, from 0, where a play's main word starts."""
        return (self._code >> ROW_SHIFT) & COORDINATE_MASK

    @property
    def column(self) -> int:
        """The column, from 0, where a play's main word starts."""
        return (self._code >> COLUMN_SHIFT) & COORDINATE_MASK

    @property
    def down(self) -> bool:
        """Whether a play's main word reads down."""
        return bool((self._code >> DOWN_SHIFT) & 1)

    @property
    def placements(self) -> tuple[tuple[int, int, str], ...]:
        """The row, column and tile of each tile placed."""
        row, column, down = self.row, self.column, self.down
        offsets = (n for n in range(self._span.bit_length() - 1) if (self._span >> n) & 1)
        return tuple(
            (row + offset, column, tile) if down else (row, column + offset, tile)
            for offset, tile in zip(offsets, tiles_in(self.tiles), strict=False)
        )

    def __str__(self) -> str:
        return move_text(self._code, self._span, self._alphabet)

    def __repr__(self) -> str:
        return f"<Move {self} {self.score:+}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Move) or (self._code, self._span) != (other._code, other._span):
            return False
        return self._alphabet is other._alphabet or self.tiles == other.tiles

    def __hash__(self) -> int:
        return hash((self._code, self._span))


def scored(move: Move, score: int) -> Move:
    return Move(move._code, move._span, score, score * EQUITY_UNIT, move._alphabet)


def kept_after(move: Move, rack: str) -> str:
    """The tiles of a rack that a move leaves."""
    tiles = tiles_in(rack)
    for tile in tiles_in(move.used):
        tiles.remove(tile)
    return "".join(tiles)


@lru_cache(maxsize=1024)
def _used(alphabet: Alphabet, packed: int) -> str:
    return alphabet.sort(map(alphabet.on_rack, tiles_in(alphabet._unpack(packed))))
