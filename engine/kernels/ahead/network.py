"""A small network that says how likely a slot is to take the next seat's play, and for how much.

It is told of a slot by **cues**, each of which picks a row of weights. Their sum is the hidden
layer. Scores are cut into bands, from the lowest, and it gives a **rate** for each: of the racks
that have no play in a higher band, the share whose best play is in this band and this slot. So the
rates of a board's slots add up.

The rows are stored in evaluation files, and a change to the tables below needs a new format.
"""

from math import prod

import numpy as np

from engine.kernels.ahead.pool import tiles_counted
from engine.kernels.intrinsics import bit_length, lowest_bit
from engine.kernels.jit import inlined
from engine.kernels.layout import Array, Record
from engine.kernels.search.slots import THROUGH_SEVERAL
from engine.kernels.vectors import WIDTH, Vector, each, load, store, where_positive
from engine.limits import RACK_SIZE

_tables: list[int] = []


def _rows(*shape: int) -> Array:
    """The numbers of the next rows of weights."""
    _tables.append(prod(shape))
    return np.arange(sum(_tables[:-1]), sum(_tables), dtype=np.int16).reshape(shape)


_SIZES, _LETTERS = RACK_SIZE + 1, 32  # letters are `folded`
_LENGTHS = np.array([0, 0, 0, 0, 1, 1, 1, 2])  # by size: short, long or a whole rack
_INSIDE = 1  # a square's place in the word, between the first and the last

BIASES, OUTPUTS = int(_rows(1)[0]), _rows(WIDTH)  # the second layer
# A slot has one cue from each of these tables, or from one of the two for what it passes. Amounts
# are cut into even steps, of which the last is open.
BY_SCORE = _rows(_SIZES, 20)  # size, a typical play's score
_BY_PREMIUMS = _rows(_SIZES, 4, 10)  # size, multiplier, top extra
_BY_BASE = _rows(_SIZES, 10)  # size, base
_BY_LETTER_PASSED = _rows(_LETTERS, 3, 3, 3)  # letter, tiles before, tiles after, length
_BY_TILES_PASSED = _rows(_SIZES, 7, 2, 2)  # size, how many, whether each end is empty
_BY_CHANCE = _rows(_SIZES, 8, 3)  # size, chance of filling in doublings, how full the pool is
_BY_BIG_TILES = _rows(4, 10)  # the pool's share of them, top extra
_BY_BLANKS = _rows(_SIZES, 4)  # size, the pool's share of them
# And one from each of these for every square that not all letters fit.
_BY_FIT = _rows(_SIZES, 3, 8)  # size, place, the share that fits
_BY_COMMONEST = _rows(_LETTERS, 3, 3)  # letter, place, length
_BY_DEAREST = _rows(_LETTERS, 3)  # letter, premium
NETWORK_ROWS = sum(_tables)

_SLOT_CUES, _SQUARE_CUES = 7, 3
_UNLIKELY = 0.02  # a slot with less chance of being filled is not worth the time
# By the share of letters that fit a square, in fortieths.
_FITS = np.searchsorted([0, 1, 2, 4, 7, 12, 20], np.arange(42))

PASS = np.dtype(  # what one pass through the network leaves behind
    [
        ("cues", "i8", _SLOT_CUES + _SQUARE_CUES * RACK_SIZE),
        ("hidden", "f4", WIDTH),
        ("rates", "f4", WIDTH),
    ]
)


@inlined
def _passed(slot: Record, size: int) -> int:
    """The cue for the tiles that a slot runs through."""
    squares = slot.squares >> slot.start
    if slot.through == THROUGH_SEVERAL:
        count = max(min(slot.length - size, 8) - 2, 0)
        return int(_BY_TILES_PASSED[size, count, squares & 1, squares >> (slot.length - 1)])
    before = lowest_bit(~squares)
    return int(
        _BY_LETTER_PASSED[slot.through, min(before, 2), min(size - before, 2), _LENGTHS[size]]
    )


@inlined
def find_cues(
    state: Record, model: Record, pool: Record, slot: Record, chance: float, cues: Array
) -> int:
    """For a slot of the line that was last read. Return how many, or 0 if it is hopeless."""
    size, top = slot.size, min(slot.top_extra, 9)
    if chance < _UNLIKELY or size > pool.size:
        return 0
    base = max(slot.base - state.bonuses[size], 0) / model.mean_tile
    stage = (pool.size > RACK_SIZE) + (pool.size > 2 * RACK_SIZE + 2)
    cues[0] = BY_SCORE[size, min(int((base + tiles_counted(slot)) * 0.4), 19)]
    cues[1] = _BY_PREMIUMS[size, min(slot.multiplier, 4) - 1, top]
    cues[2] = _BY_BASE[size, min(int(base * 0.5), 9)]
    cues[3] = _passed(slot, size)
    cues[4] = _BY_CHANCE[size, min(bit_length(int(chance * 100)), 7), stage]
    cues[5] = _BY_BIG_TILES[min(int(pool.big * 30 + 0.9), 3), top]
    cues[6] = _BY_BLANKS[size, min(int(pool.shares[0] * 40 + 0.9), 3)]
    count, squares = _SLOT_CUES, slot.squares & pool.limited
    while squares:
        position = lowest_bit(squares)
        squares &= squares - 1
        place = _INSIDE + (position == slot.start + slot.length - 1) - (position == slot.start)
        fit = _FITS[int((pool.fitting[position] - pool.shares[0]) * 40 + 0.99)]
        cues[count] = _BY_FIT[size, place, fit]
        cues[count + 1] = _BY_COMMONEST[pool.commonest[position] & 31, place, _LENGTHS[size]]
        cues[count + 2] = _BY_DEAREST[pool.dearest[position] & 31, min(pool.times[position], 3) - 1]
        count += _SQUARE_CUES
    return count


@inlined
def _exp_at_most_one(power: Vector) -> Vector:
    """As (1 + x / 64) ** 64, since a library's would differ between machines."""
    result = each(1.0) + (power - where_positive(power, power)) * each(1 / 64)
    result = where_positive(result - each(0.625), result)  # tinier floats would be slow
    for _ in range(6):
        result *= result
    return result


@inlined
def find_rates(weights: Array, scratch: Record, count: int) -> Vector:
    hidden = each(0.0)
    for index in range(count):
        hidden += load(weights[scratch.cues[index]])
    store(scratch.hidden, where_positive(hidden, hidden))
    even, odd = load(weights[BIASES]), each(0.0)  # two sums, which can run side by side
    for unit in range(0, WIDTH, 2):
        even += each(scratch.hidden[unit]) * load(weights[OUTPUTS[unit]])
        odd += each(scratch.hidden[unit + 1]) * load(weights[OUTPUTS[unit + 1]])
    return _exp_at_most_one(even + odd)
