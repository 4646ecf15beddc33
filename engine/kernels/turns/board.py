"""Scoring a play and putting it on the board.

Invariant: for every empty square, `allowed`, `cross_points` and `anchors` agree with the tiles
down, and a line's stamp changes whenever anything on that line does. An occupied square allows
just its own letter, and a wall none.
"""

import numpy as np

from engine.kernels.intrinsics import bit_length, count_bits, lowest_bit
from engine.kernels.jit import entry, inlined, kernel
from engine.kernels.layout import (
    CROSSING,
    EMPTY,
    INT,
    LETTER,
    LINES,
    NO_CROSS,
    SIDE,
    STATES,
    TABLES,
    Array,
    Record,
    Tables,
)
from engine.kernels.packing import crosswise, line_and_start, scramble, tile_at
from engine.kernels.words.dawg import ENDS_WORD, ROOT, letters_of, step
from engine.kernels.words.lookup import LETTER_KEYS, completing_letters


@inlined
def word_multiplier(state: Record, line: int, position: int) -> int:
    """What a new tile here multiplies its words by. A crossing needs two words through it."""
    multiplier: int = state.word_multiplier[line, position]
    if multiplier == CROSSING:
        return 1 if state.cross_points[line, position] == NO_CROSS else 2
    return multiplier


@inlined
def score_play(state: Record, line: int, start: int, span: int, tiles: int) -> int:
    main, multiplier, crossing_words, placed = 0, 1, 0, 0
    for offset in range(bit_length(span) - 1):
        position = start + offset
        if not (span >> offset) & 1:
            main += state.values[state.tiles[line, position]]
            continue
        points = state.values[tile_at(tiles, placed)] * state.letter_multiplier[line, position]
        premium = word_multiplier(state, line, position)
        main += points
        multiplier *= premium
        if state.cross_points[line, position] != NO_CROSS:
            crossing_words += (state.cross_points[line, position] + points) * premium
        placed += 1
    score: int = main * multiplier + crossing_words + state.bonuses[placed]
    return score


@inlined
def is_written_across(state: Record, line: int, start: int, span: int) -> bool:
    """Whether this is a one-tile play down that also makes a word across, and so counts there."""
    if line < SIDE or count_bits(span) != 2:
        return False
    across: bool = state.cross_points[line, start + lowest_bit(span)] != NO_CROSS
    return across


@kernel
def _check_gap(state: Record, tables: Tables, line: int, gap: int) -> None:
    """Work out which letters fit an empty square, given the tiles beside it on this line."""
    tiles = state.tiles[line]
    first, last = gap, gap
    while tiles[first - 1] & LETTER:
        first -= 1
    while tiles[last + 1] & LETTER:
        last += 1
    key, points, prefix = 0, 0, ROOT
    for position in range(first, last + 1):
        key += LETTER_KEYS[tiles[position] & LETTER]
        points += state.values[tiles[position]]
    for position in range(first, gap):
        prefix = step(tables.dawg, prefix, tiles[position] & LETTER)

    allowed = 0
    candidates = letters_of(tables.dawg, prefix) & ~ENDS_WORD
    if last > gap:  # each would take a walk to the word's end
        candidates &= completing_letters(tables, key)
    while candidates:
        letter = lowest_bit(candidates)
        candidates &= candidates - 1
        node = step(tables.dawg, prefix, letter)
        for position in range(gap + 1, last + 1):
            node = step(tables.dawg, node, tiles[position] & LETTER)
        allowed |= (letters_of(tables.dawg, node) & ENDS_WORD) << letter

    other, position = crosswise(line, gap)
    state.allowed[other, position] = allowed
    state.cross_points[other, position] = points
    state.anchors[other] |= 1 << position
    state.anchors[line] |= 1 << gap
    state.stamps[other] = state.key


@kernel
def _check_ends(state: Record, tables: Tables, line: int, position: int) -> None:
    """Update the empty squares at both ends of the run of tiles through this square."""
    for direction in (-1, 1):
        end = position
        while state.tiles[line, end] & LETTER:
            end += direction
        if state.tiles[line, end] == EMPTY:
            _check_gap(state, tables, line, end)
    state.stamps[line] = state.key


@kernel
def _put(state: Record, line: int, position: int, tile: int) -> None:
    for each, place in ((line, position), crosswise(line, position)):
        state.tiles[each, place] = tile
        state.allowed[each, place] = 1 << (tile & LETTER)
        state.occupied[each] |= 1 << place
        state.anchors[each] &= ~(1 << place)
    state.key ^= np.int64(scramble(np.uint64((line << 16) | (position << 8) | tile)))


@kernel
def _close_starts(state: Record) -> None:
    """Once the first play is down, the start squares that it missed are anchors no more."""
    for line in range(LINES):
        state.anchors[line], state.stamps[line] = 0, state.key


@inlined
def _is_empty(state: Record) -> bool:
    occupied = 0
    for row in range(SIDE):
        occupied |= state.occupied[row]
    return occupied == 0


@kernel
def lay_play(state: Record, tables: Tables, code: int, span: int) -> None:
    """Put down a play whose squares are known to be free."""
    line, start = line_and_start(code)
    placed = count_bits(span) - 1
    squares, is_first = span, state.spread_starts != 0 and _is_empty(state)
    for index in range(placed):
        _put(state, line, start + lowest_bit(squares), tile_at(code, index))
        squares &= squares - 1
    if is_first:
        _close_starts(state)
    _check_ends(state, tables, line, start)
    for _ in range(placed):
        other, position = crosswise(line, start + lowest_bit(span))
        _check_ends(state, tables, other, position)
        span &= span - 1


@entry(STATES, TABLES, INT, INT)
def force_play(states: Array, tables: Tables, code: int, span: int) -> None:
    """Put down tiles whether or not they make words, to set up a position."""
    lay_play(states[0], tables, code, span)
