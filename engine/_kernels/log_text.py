"""A log of games as columns of text, in the layout that Arrow uses, with no object per move.

A text column is a buffer of characters and an array of where each string ends. `ends[0]` is 0.
"""

from typing import NamedTuple

import numba
import numpy as np

from engine._kernels.intrinsics import bit_length
from engine._kernels.jit import entry, inlined, kernel
from engine._kernels.layout import (
    BLANK,
    BYTES,
    CODE,
    EMPTY,
    INT,
    INTS,
    LETTER,
    LINES,
    ROWS,
    SIDE,
    SPAN,
    TILES_MASK,
    Array,
    array_of,
)
from engine._kernels.packing import crosswise, line_and_start, tile_at, tile_count
from engine._rules import MAX_SIDE, RACK_SIZE

_BEFORE_A, _ZERO, _SPACE, _DOT, _DASH, _QUESTION_MARK = b"@0 .-?"
_LONGEST_MOVE = len("15A ") + MAX_SIDE


class Text(NamedTuple):
    characters: Array
    ends: Array


_TEXT = numba.types.NamedTuple([BYTES, array_of("i4")], Text)


@inlined
def _character(tile: int) -> int:
    # BLANK is also the distance from an upper-case letter to its lower case.
    return _QUESTION_MARK if tile == BLANK else _BEFORE_A + tile


@kernel
def _write_tiles(characters: Array, end: int, packed: int) -> int:
    for index in range(tile_count(packed)):
        characters[end + index] = _character(tile_at(packed, index))
    return end + tile_count(packed)


@entry(ROWS, INT, _TEXT)
def _write_racks(log: Array, column: int, text: Text) -> None:
    for row in range(len(log)):
        text.ends[row + 1] = _write_tiles(text.characters, text.ends[row], log[row, column])


@kernel
def _write_number(characters: Array, end: int, number: int) -> int:
    if number >= 10:
        characters[end] = _ZERO + number // 10
        end += 1
    characters[end] = _ZERO + number % 10
    return end + 1


@kernel
def _write_move(characters: Array, end: int, code: int, span: int) -> int:
    if span == 0:
        characters[end] = _DASH
        return _write_tiles(characters, end + 1, code & TILES_MASK)
    line, start = line_and_start(code)
    if line < SIDE:
        end = _write_number(characters, end, line) + 1
        characters[end - 1] = _BEFORE_A + start
    else:
        characters[end] = _BEFORE_A + line - SIDE
        end = _write_number(characters, end + 1, start)
    characters[end] = _SPACE
    placed = 0
    for offset in range(bit_length(span) - 1):
        new = (span >> offset) & 1
        characters[end + 1 + offset] = _character(tile_at(code, placed)) if new else _DOT
        placed += new
    return end + bit_length(span)


@kernel
def _write_word(grid: Array, line: int, position: int, words: Text, count: int) -> int:
    """Write the word through a square, unless it has one letter, and return the new count."""
    while grid[line, position - 1] != EMPTY:
        position -= 1
    if grid[line, position + 1] == EMPTY:
        return count
    end = words.ends[count]
    while grid[line, position] != EMPTY:
        words.characters[end] = _BEFORE_A + (grid[line, position] & LETTER)
        end += 1
        position += 1
    words.ends[count + 1] = end
    return count + 1


@entry(ROWS, INTS, array_of("i1", 2), _TEXT, _TEXT, array_of("i4"))
def _write_games(
    log: Array, turns: Array, grid: Array, moves: Text, words: Text, word_counts: Array
) -> None:
    count = 0
    for row in range(len(log)):
        if turns[row] == 0:
            for line in range(LINES):
                for position in range(SIDE):
                    grid[line, position] = EMPTY
        code, span = log[row, CODE], log[row, SPAN]
        moves.ends[row + 1] = _write_move(moves.characters, moves.ends[row], code, span)
        if span:
            line, start = line_and_start(code)
            placed = 0
            for offset in range(bit_length(span) - 1):
                if (span >> offset) & 1:
                    other, position = crosswise(line, start + offset)
                    grid[line, start + offset] = grid[other, position] = tile_at(code, placed)
                    placed += 1
            count = _write_word(grid, line, start, words, count)
            for offset in range(bit_length(span) - 1):
                if (span >> offset) & 1:
                    other, position = crosswise(line, start + offset)
                    count = _write_word(grid, other, position, words, count)
        word_counts[row + 1] = count


def _room(strings: int, longest: int) -> Text:
    return Text(np.empty(strings * longest, np.int8), np.zeros(strings + 1, np.int32))


def rack_text(log: Array, column: int) -> Text:
    """One column of packed tiles, as text."""
    text = _room(len(log), RACK_SIZE)
    _write_racks(log, column, text)
    return text


def move_text(log: Array, turns: Array) -> tuple[Text, Text, Array]:
    """Each move's notation, all the words formed, and where each move's words end.

    `log` holds whole games played from an empty board, and `turns` counts from 0 in each.
    """
    moves = _room(len(log), _LONGEST_MOVE)
    words = _room(len(log) * (RACK_SIZE + 1), MAX_SIDE)
    word_counts = np.zeros(len(log) + 1, np.int32)
    _write_games(log, turns, np.zeros((LINES, SIDE), np.int8), moves, words, word_counts)
    return moves, words, word_counts
