"""Slots: the stretches of a line that one play could fill exactly.

A slot knows what a play there would score apart from the new tiles (`base`), and enough about
its squares' multipliers to bound the rest. Each new tile counts `multiplier` times in the main
word, plus an **extra** on a letter premium or in a crossing word. The bound gives the rack's
best tile the largest extra, and its second best all the others.

Slots depend on the board alone. They are kept for each line with the stamp of the board that they
were built from, so only lines that differ from the last search are built again. docs/search.md
has a worked example.
"""

import numpy as np

from engine.kernels.intrinsics import count_bits, lowest_bit
from engine.kernels.jit import inlined, kernel
from engine.kernels.layout import (
    ANY_LETTER,
    LETTER,
    LINES,
    NO_CROSS,
    SIDE,
    Array,
    Record,
    Tables,
)
from engine.kernels.packing import unfolded
from engine.kernels.turns.board import word_multiplier
from engine.kernels.words.lookup import LETTER_KEYS, anagram_index
from engine.limits import MAX_SIDE, RACK_SIZE

# What a slot runs through: nothing, one tile (its letter, `folded`), or more.
THROUGH_NOTHING = 0
THROUGH_SEVERAL = 31

SLOTS_PER_LINE = MAX_SIDE * RACK_SIZE
SLOT = np.dtype(
    [
        ("key", "i8"),  # of the tiles that it runs through
        ("squares", "i4"),  # a bit for each empty square
        ("base", "i4"),
        ("multiplier", "i2"),
        ("top_extra", "i2"),
        ("other_extras", "i4"),
        ("line", "u1"),
        ("start", "i1"),
        ("length", "i1"),
        ("size", "u1"),  # how many empty squares
        ("through", "i1"),
    ],
    align=True,
)

LINE_FIELDS = [
    ("stamps", "i8", LINES),
    ("slot_counts", "i8", LINES),
    ("allowed", "i8", (LINES, SIDE)),  # the board's, narrowed by the tiles on the line itself
    ("limited", "i8", LINES),  # a bit for each square that does not allow every letter
    # For the line being built, at the first square of each run of tiles:
    ("run_key", "i8", SIDE),
    ("run_shapes", "i8", SIDE),
    ("run_points", "i8", SIDE),
    ("run_length", "i8", SIDE),
    # And at each empty square:
    ("premium", "i4", SIDE),  # the word multiplier
    ("letter_extra", "i4", SIDE),
    ("cross_extra", "i4", SIDE),  # how often a new tile counts in its crossing word
    ("cross_base", "i4", SIDE),  # what the rest of that word scores
]


@inlined
def _read_runs(state: Record, tables: Tables, work: Record, line: int) -> None:
    """Sum up each run of tiles, and rule out neighbours that it has in no word."""
    for position in range(SIDE):
        work.allowed[line, position] = state.allowed[line, position]
    firsts = state.occupied[line] & ~(state.occupied[line] << 1)
    while firsts:
        first = lowest_bit(firsts)
        firsts &= firsts - 1
        length = lowest_bit(~(state.occupied[line] >> first))
        key, points, shapes = 0, 0, -1
        for position in range(first, first + length):
            key += LETTER_KEYS[state.tiles[line, position] & LETTER]
            points += state.values[state.tiles[line, position]]
        if length > 1:
            run = tables.anagrams[anagram_index(tables.anagrams, key)]
            if run.count:  # nothing is known of a word from another list
                shapes = run.shapes
                work.allowed[line, first - 1] &= unfolded(run.before)
                work.allowed[line, first + length] &= unfolded(run.after)
        work.run_key[first], work.run_points[first] = key, points
        work.run_shapes[first], work.run_length[first] = shapes, length
    limited = 0
    for position in range(SIDE):
        limited |= (work.allowed[line, position] != ANY_LETTER) << position
    work.limited[line] = limited


@inlined
def _read_squares(state: Record, work: Record, line: int) -> None:
    for position in range(SIDE):
        premium = work.premium[position] = word_multiplier(state, line, position)
        crossing = premium * (state.cross_points[line, position] != NO_CROSS)
        work.letter_extra[position] = state.letter_multiplier[line, position] - 1
        work.cross_extra[position] = state.letter_multiplier[line, position] * crossing
        work.cross_base[position] = state.cross_points[line, position] * crossing


@inlined
def _possible_ends(shapes: int, before: int, run_end: int) -> int:
    """A bit for each position that can follow a word with `before` letters ahead of this run."""
    after = (shapes >> (8 * min(before, 7))) & 0xFF
    return (after | -(after & 0x80)) << run_end  # the top bit stands for 7 or more


@inlined
def _slots_from(state: Record, work: Record, slots: Array, line: int, start: int, top: int) -> int:
    """Write the slots that begin at `start` from `top` on, and return the new top."""
    occupied, anchors = state.occupied[line], state.anchors[line]
    key, points, through, squares, size = 0, 0, THROUGH_NOTHING, 0, 0
    multiplier, letter_extras, cross_extras, top_extra, cross_points = 1, 0, 0, 0, 0
    ends = -1 << (start + 2)
    end = start
    while True:
        if (occupied >> end) & 1:
            length = work.run_length[end]
            alone = through == THROUGH_NOTHING and length == 1
            through = state.tiles[line, end] & LETTER if alone else THROUGH_SEVERAL
            key += work.run_key[end]
            points += work.run_points[end]
            ends &= _possible_ends(work.run_shapes[end], end - start, end + length)
            end += length
        if squares & anchors:
            extras = letter_extras * multiplier + cross_extras
            slot = slots[top]
            slot.key, slot.squares, slot.through = key, squares, through & 31
            slot.line, slot.start, slot.length, slot.size = line, start, end - start, size
            slot.base = points * multiplier + cross_points + state.bonuses[size]
            slot.multiplier, slot.top_extra = multiplier, top_extra
            slot.other_extras = extras - top_extra
            # One tile that makes a word each way counts across.
            repeat = (line >= SIDE) & (size == 1) & (cross_extras != 0)
            top += int((ends >> end) & ~repeat & 1)
        if size == RACK_SIZE or work.allowed[line, end] == 0 or ends >> (end + 1) == 0:
            return top

        premium, letter_extra = work.premium[end], work.letter_extra[end]
        cross_extra = work.cross_extra[end]
        cross_points += work.cross_base[end]
        multiplier *= premium
        # A new word premium raises an earlier extra by that factor at most.
        top_extra = min(top_extra * premium, letter_extras * multiplier + cross_extras)
        top_extra = max(top_extra, letter_extra * multiplier + cross_extra)
        letter_extras += letter_extra
        cross_extras += cross_extra
        squares |= 1 << end
        size += 1
        end += 1


@kernel
def rebuild_line(state: Record, tables: Tables, work: Record, slots: Array, line: int) -> None:
    _read_runs(state, tables, work, line)
    _read_squares(state, work, line)
    occupied = state.occupied[line]
    near_anchor = state.anchors[line]
    for _ in range(RACK_SIZE - 1):
        near_anchor |= near_anchor >> 1
    starts = (near_anchor | occupied) & ~(occupied << 1) & ~1
    first = top = line * SLOTS_PER_LINE
    for _ in range(count_bits(starts)):
        top = _slots_from(state, work, slots, line, lowest_bit(starts), top)
        starts &= starts - 1
    work.slot_counts[line] = top - first
    work.stamps[line] = state.stamps[line]


@inlined
def score_bound(slot: Record, total: int, best: int, second: int) -> int:
    """The most that tiles with these points can score in the slot."""
    extras = slot.top_extra * best + slot.other_extras * second
    points: int = slot.base + slot.multiplier * total + extras
    return points
