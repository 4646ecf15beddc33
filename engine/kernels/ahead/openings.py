"""What a line of the board offers to a rack drawn from the unseen tiles.

Each slot is given a rough chance of being filled and a typical score, and those chances are added
up by score. The figures here need only be in proportion: training finds what the sums are worth.
"""

import numpy as np

from engine.kernels.ahead.model import OPENINGS, TILES
from engine.kernels.intrinsics import lowest_bit
from engine.kernels.jit import inlined, kernel
from engine.kernels.layout import LETTER, NO_CROSS, SIDE, Array, Record, Tables
from engine.kernels.packing import tile_at, tile_count
from engine.kernels.search.slots import (
    SLOTS_PER_LINE,
    THROUGH_NOTHING,
    THROUGH_SEVERAL,
    rebuild_line,
)
from engine.limits import BLANK, RACK_SIZE

# A **survey** is a row of sums: short plays by score, bingos by score, and premiums that count both
# ways. Then come sums for each letter. Its **lanes** are the plays that begin with it, pass through
# it or end with it: first bingos, and then short plays on a word premium.
BINGOS, HOT_SPOTS = OPENINGS - 5, OPENINGS - 1
BINGO_LANES, SHORT_LANES, HOOK, SPOT, _SUMS = 0, 3, 6, 7, 8
SURVEY = OPENINGS + _SUMS * TILES

# By a slot's size: how often a rack has a word for it, and the share of tiles that halves that.
_FILLED = np.array([0, 1, 0.9, 0.7, 0.45, 0.2, 0.07, 0.25])
_CHOOSY = np.array([0, 0.1, 0.15, 0.25, 0.4, 0.6, 1, 1])
_FEW_WORDS = 0.15  # fit through a rare letter, or several
_BEST_TILE = 2.2  # on a rack, in mean tiles

POOL = np.dtype(
    [
        ("shares", "f8", TILES),
        ("size", "i8"),
        ("mean", "f8"),  # points
        ("eases", "f8", THROUGH_SEVERAL + 1),  # by what a slot runs through
        ("fitting", "f8", SIDE),  # for the line being surveyed, the share that fits each square
    ]
)


@inlined
def sums_of(letter: int) -> int:
    """Where a letter's sums begin in a survey."""
    return OPENINGS + _SUMS * letter


@kernel
def fill_pool(state: Record, model: Record, seat: int, pool: Record) -> None:
    """Count the tiles that a seat cannot see."""
    for letter in range(TILES):
        pool.shares[letter] = 0
    for index in range(state.bag_size):
        pool.shares[state.bag[index] & LETTER] += 1
    pool.size, pool.mean = state.bag_size, 0
    for other in range(state.players):
        for index in range(tile_count(state.racks[other]) * (other != seat)):
            pool.shares[tile_at(state.racks[other], index) & LETTER] += 1
            pool.size += 1
    for letter in range(TILES):
        pool.shares[letter] /= max(pool.size, 1)
        pool.mean += pool.shares[letter] * state.values[letter if letter else BLANK]
    for through in range(THROUGH_SEVERAL):
        pool.eases[through] = min(_FEW_WORDS + 10 * model.shares[through], 1)
    pool.eases[THROUGH_NOTHING], pool.eases[THROUGH_SEVERAL] = 1, _FEW_WORDS


@inlined
def _survey_squares(
    state: Record, work: Record, line: int, pool: Record, unit: float, survey: Array
) -> None:
    """Find the share of the pool that fits each square, and the tiles that fit a premium."""
    squares = work.limited[line] & state.anchors[line]
    while squares:
        position = lowest_bit(squares)
        squares &= squares - 1
        times = state.letter_multiplier[line, position] * state.word_multiplier[line, position]
        extra = max(times - 1, 0) * (state.cross_points[line, position] != NO_CROSS)
        letters, share = work.allowed[line, position] & ((2 << state.letters) - 1), pool.shares[0]
        while letters:
            letter = lowest_bit(letters)
            letters &= letters - 1
            share += pool.shares[letter]
            if extra:
                excess = max(state.values[letter] / unit - 1, 0)
                survey[HOT_SPOTS] += 2 * extra * excess * pool.shares[letter]
                survey[sums_of(letter) + SPOT] += extra
        pool.fitting[position] = share


@kernel
def survey_line(
    state: Record,
    tables: Tables,
    work: Record,
    slots: Array,
    line: int,
    pool: Record,
    survey: Array,
) -> None:
    for index in range(sums_of(state.letters + 1)):
        survey[index] = 0
    if not state.anchors[line]:
        return
    if work.stamps[line] != state.stamps[line]:
        rebuild_line(state, tables, work, slots, line)
    unit = max(pool.mean, 0.5)
    _survey_squares(state, work, line, pool, unit, survey)
    limited, per_step, in_bingos = work.limited[line] & state.anchors[line], 1 / (3 * unit), 0
    first = line * SLOTS_PER_LINE
    for slot in slots[first : first + work.slot_counts[line]]:
        choosy, squares = _CHOOSY[slot.size], slot.squares & limited
        chance, odds = _FILLED[slot.size] * pool.eases[slot.through], 1.0
        while squares:
            share = pool.fitting[lowest_bit(squares)]
            squares &= squares - 1
            chance, odds = chance * share * (1 + choosy), odds * (share + choosy)
        chance /= odds
        tiles = slot.multiplier * slot.size + _BEST_TILE * slot.top_extra + slot.other_extras
        steps = (slot.base + tiles * unit) * per_step
        if slot.size < RACK_SIZE:
            lanes, weight = SHORT_LANES, chance * (slot.multiplier - 1) / 4
            survey[min(int(steps), BINGOS - 1)] += chance
        else:
            lanes, weight, in_bingos = BINGO_LANES, chance, in_bingos | slot.squares
            step = int((steps - state.bonuses[RACK_SIZE] * per_step) / 3)
            survey[min(BINGOS + max(step, 0), HOT_SPOTS - 1)] += chance
        if THROUGH_NOTHING < slot.through < THROUGH_SEVERAL:
            first_empty = slot.squares >> slot.start & 1
            last_empty = slot.squares >> (slot.start + slot.size)
            survey[sums_of(slot.through) + lanes + 1 + first_empty - last_empty] += weight
    hooks = limited & in_bingos
    while hooks:
        position = lowest_bit(hooks)
        hooks &= hooks - 1
        letters = work.allowed[line, position] * (state.cross_points[line, position] != NO_CROSS)
        letters &= (2 << state.letters) - 1
        while letters:
            survey[sums_of(lowest_bit(letters)) + HOOK] += 1 - pool.fitting[position]
            letters &= letters - 1
