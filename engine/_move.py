"""A move, and its notation."""

from __future__ import annotations

import re
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase

from engine._kernels.layout import (
    BLANK,
    COLUMN_SHIFT,
    COORDINATE_MASK,
    DOWN_SHIFT,
    EQUITY_UNIT,
    FIRST_TILE_SHIFT,
    ROW_SHIFT,
    TILE_BITS,
    TILE_MASK,
    TILES_MASK,
)
from engine._rules import MAX_SIDE, RACK_SIZE
from engine.errors import IllegalMove

TILE_CODES = {
    "?": BLANK,
    **{letter: code for code, letter in enumerate(ascii_uppercase, 1)},
    **{letter: code for code, letter in enumerate(ascii_lowercase, BLANK + 1)},
}
_TILE_TEXT = {code: tile for tile, code in TILE_CODES.items()}
_SHIFTS = range(FIRST_TILE_SHIFT, -1, -TILE_BITS)
_PLAY = re.compile(
    r"(?:(\d\d?)([A-Z])|([A-Z])(\d\d?))\s+((?:[A-Z.]|\([A-Z]+\))+)", re.ASCII | re.IGNORECASE
)
_LONGEST_TEXT = 100


def pack(tiles: str) -> int:
    return sum(TILE_CODES[tile] << shift for tile, shift in zip(tiles, _SHIFTS, strict=False))


@lru_cache(maxsize=1024)
def unpack(packed: int) -> str:
    return "".join([_TILE_TEXT.get((packed >> shift) & TILE_MASK, "") for shift in _SHIFTS])


class Move:
    """A play, a swap or a pass. `str(move)` is its notation, and equal moves compare equal.

    Moves come from `view.top`, `view.plays`, `view.parse`, `Move.parse` and `Move.swap`.
    """

    __slots__ = ("_code", "_equity", "_span", "score")

    score: int
    """The points that it earns on the board where it was found. 0 if it came from no board."""

    def __init__(self, _code: int, _span: int, _score: int, _equity: int, /) -> None:
        self._code = _code
        self._span = _span
        self.score = _score
        self._equity = _equity

    @classmethod
    def swap(cls, tiles: str) -> Move:
        """Swap these tiles, with `?` for a blank. Swapping none is a pass."""
        if not re.fullmatch(r"[A-Za-z?]*", tiles):
            raise IllegalMove(f"a swap lists the tiles, as in -AEU or -Q?, not {tiles[:20]!r}.")
        if len(tiles) > RACK_SIZE:
            raise IllegalMove(f"a swap has at most {RACK_SIZE} tiles, not {len(tiles)}.")
        return cls(pack("".join(sorted(tiles.upper()))), 0, 0, 0)

    @classmethod
    def parse(cls, text: str) -> Move:
        """Read notation with no board at hand: tiles already down are dots or in brackets."""
        if text.strip().startswith("-"):
            return cls.swap(text.strip()[1:].strip())
        row, column, down, squares = split_play(text)
        return play_at(row, column, down, "".join(t if new else "." for t, new in squares))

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
        return unpack(self._code & TILES_MASK)

    @property
    def used(self) -> str:
        """The tiles that leave the rack, sorted, with `?` for a blank."""
        return "".join(sorted("?" if tile.islower() else tile for tile in self.tiles))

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
        return tuple(
            (row + offset, column, tile) if down else (row, column + offset, tile)
            for offset, tile in enumerate(self._pattern())
            if tile != "."
        )

    def _scored(self, score: int) -> Move:
        return Move(self._code, self._span, score, score * EQUITY_UNIT)

    def _pattern(self) -> str:
        tiles = iter(self.tiles)
        offsets = range(self._span.bit_length() - 1)
        return "".join([next(tiles, "?") if (self._span >> n) & 1 else "." for n in offsets])

    def __str__(self) -> str:
        if not self._span:
            return f"-{self.tiles}"
        row, column = self.row + 1, chr(ord("A") + self.column)
        return (
            f"{column}{row} {self._pattern()}" if self.down else f"{row}{column} {self._pattern()}"
        )

    def __repr__(self) -> str:
        return f"<Move {self} {self.score:+}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and (self._code, self._span) == (other._code, other._span)

    def __hash__(self) -> int:
        return hash((self._code, self._span))


def split_play(text: str) -> tuple[int, int, bool, list[tuple[str, bool]]]:
    """Return a play's row, column, direction, and for each square its character and whether
    that was written as a new tile."""
    match = _PLAY.fullmatch(text.strip()) if len(text) <= _LONGEST_TEXT else None
    if not match:
        raise IllegalMove(
            f"{text[:40]!r} is not a move. Write 8D WORD across, D8 WORD down, "
            "-ABC to swap or - to pass."
        )
    row = int(match[1] or match[4]) - 1
    column = ascii_uppercase.index((match[2] or match[3]).upper())
    squares: list[tuple[str, bool]] = []
    for bracketed, single in re.findall(r"\((\w+)\)|(.)", match[5]):
        squares += [(tile, False) for tile in bracketed] or [(single, single != ".")]
    return row, column, match[3] is not None, squares


def play_at(row: int, column: int, down: bool, pattern: str) -> Move:
    """A play from its first square and its main word, with dots for tiles already down."""
    tiles = pattern.replace(".", "")
    if not 1 <= len(tiles) <= RACK_SIZE:
        raise IllegalMove(f"a play places 1 to {RACK_SIZE} tiles, not {len(tiles)}.")
    if row < 0 or max(row, column, (row if down else column) + len(pattern) - 1) >= MAX_SIDE:
        raise IllegalMove("the play runs off the board.")
    code = (row << ROW_SHIFT) | (column << COLUMN_SHIFT) | (down << DOWN_SHIFT) | pack(tiles)
    span = sum(1 << offset for offset, tile in enumerate(pattern + "$") if tile != ".")
    return Move(code, span, 0, 0)
