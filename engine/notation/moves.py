"""Moves as people and bots write them. A move here is its code and its span."""

import re
from collections.abc import Container, Sequence
from string import ascii_uppercase

import numpy as np

from engine.alphabet import Alphabet, tiles_in
from engine.errors import IllegalMove
from engine.kernels.layout import COLUMN_SHIFT, DOWN_SHIFT, ROW_SHIFT
from engine.kernels.turns.text import write_move
from engine.limits import MAX_SIDE, RACK_SIZE
from engine.notation.drawing import Grid, is_tile
from engine.notation.tiles import tile_bytes
from engine.rules.rules import square_name

Square = tuple[int, int]
Packed = tuple[int, int]

_PLAY = re.compile(
    r"(?:(\d\d?)([A-Z])|([A-Z])(\d\d?))\s+((?:[^()\s]|\([^().\s]+\))+)", re.ASCII | re.IGNORECASE
)
_LONGEST_TEXT = 500


def move_text(code: int, span: int, alphabet: Alphabet) -> str:
    characters = np.empty(_LONGEST_TEXT, np.int8)
    return characters[: write_move(characters, tile_bytes(alphabet), code, span)].tobytes().decode()


def is_swap(text: str) -> bool:
    """Whether this is a swap or a pass, which need no board."""
    return text.lstrip().startswith("-")


def as_others_see(text: str) -> str:
    """A move in its standard form, with a swap's tiles hidden."""
    return f"-{len(tiles_in(text)) - 1}" if is_swap(text) and text != "-" else text


def read_move(text: str, alphabet: Alphabet) -> Packed:
    """Read a move with no board at hand: tiles already down are dots or in brackets."""
    if is_swap(text):
        return swap_of(text.strip()[1:].strip(), alphabet)
    row, column, down, squares = _split_play(text, alphabet)
    return play_at(row, column, down, [tile if new else "." for tile, new in squares], alphabet)


def fit(text: str, grid: Grid, alphabet: Alphabet) -> Packed:
    """Read a move as it applies to this board, and return it in its standard form."""
    if is_swap(text):
        return read_move(text, alphabet)
    row, column, down, written = _split_play(text, alphabet)
    placed: dict[Square, str] = {}
    for offset, (tile, new) in enumerate(written):
        square = (row + offset, column) if down else (row, column + offset)
        there = _content(grid, *square)
        if not there:
            raise IllegalMove("the play runs off the board.")
        name = square_name(*square)
        if there == "#":
            raise IllegalMove(f"{name} is a wall.")
        if there == "." and not new:
            raise IllegalMove(f"there is no tile on {name} to play through.")
        if there == ".":
            placed[square] = tile
        elif tile != "." and alphabet.face(tile) != alphabet.face(there):
            raise IllegalMove(f"{name} already holds {alphabet.face(there)}.")
    if not placed:
        raise IllegalMove("the play places no tile.")
    first = min(placed)
    if len(placed) == 1:
        down = len(_run(grid, placed, first, False)) == 1
    word = _run(grid, placed, first, down)
    return play_at(*word[0], down, [placed.get(square, ".") for square in word], alphabet)


def swap_of(written: str, alphabet: Alphabet) -> Packed:
    try:
        tiles = alphabet._read_rack(written)
    except KeyError as stray:
        problem = f"a swap lists the tiles, as in -AEU or -Q?, not {written[:20]!r}."
        raise IllegalMove(problem + alphabet._hint(*stray.args)) from None
    if len(tiles) > RACK_SIZE:
        raise IllegalMove(f"a swap has at most {RACK_SIZE} tiles, not {len(tiles)}.")
    return alphabet._pack(tiles), 0


def play_at(
    row: int, column: int, down: bool, pattern: Sequence[str], alphabet: Alphabet
) -> Packed:
    """A play from its first square and its main word, with dots for tiles already down."""
    tiles = [tile for tile in pattern if tile != "."]
    if not 1 <= len(tiles) <= RACK_SIZE:
        raise IllegalMove(f"a play places 1 to {RACK_SIZE} tiles, not {len(tiles)}.")
    if row < 0 or max(row, column, (row if down else column) + len(pattern) - 1) >= MAX_SIDE:
        raise IllegalMove("the play runs off the board.")
    code = (
        (row << ROW_SHIFT) | (column << COLUMN_SHIFT) | (down << DOWN_SHIFT) | alphabet._pack(tiles)
    )
    return code, sum(1 << offset for offset, tile in enumerate([*pattern, "$"]) if tile != ".")


def _split_play(text: str, alphabet: Alphabet) -> tuple[int, int, bool, list[tuple[str, bool]]]:
    """Return a play's row, column, direction, and for each square its tile or dot and whether
    that was written as a new tile."""
    match = _PLAY.fullmatch(text.strip()) if len(text) <= _LONGEST_TEXT else None
    advice = "Write 8D WORD across, D8 WORD down, -ABC to swap or - to pass."
    squares: list[tuple[str, bool]] = []
    try:
        for number, part in enumerate(re.split(r"[()]", match[5]) if match else []):
            squares += [
                (tile, tile != "." and not number % 2) for tile in alphabet._read(part, ".")
            ]
    except KeyError as stray:
        match, advice = None, f"{stray} is no tile.{alphabet._hint(*stray.args) or f' {advice}'}"
    if not match or any(tile == "?" for tile, _ in squares):
        raise IllegalMove(f"{text[:40]!r} is not a move. {advice}")
    row = int(match[1] or match[4]) - 1
    return row, ascii_uppercase.index((match[2] or match[3]).upper()), match[3] is not None, squares


def _content(grid: Grid, row: int, column: int) -> str:
    return grid[row][column] if 0 <= row < len(grid) and 0 <= column < len(grid[0]) else ""


def _run(grid: Grid, placed: Container[Square], square: Square, down: bool) -> list[Square]:
    """The unbroken line of tiles through a square, once the new ones are down."""
    squares = [square]
    for step in (-1, 1):
        row, column = square
        while True:
            row, column = (row + step, column) if down else (row, column + step)
            if (row, column) not in placed and not is_tile(_content(grid, row, column)):
                break
            squares.append((row, column))
    return sorted(squares)
