"""What each part of a rack is worth if it is kept, and which part a move keeps."""

from math import comb

import numpy as np

from engine.kernels.intrinsics import count_bits, prefetch
from engine.kernels.jit import entry, inlined, kernel
from engine.kernels.layout import BLANK, CODE, INT, INTS, LETTER, ROWS, STATES, SUBSETS, Array
from engine.kernels.packing import tile_at, tile_count, with_tile
from engine.kernels.words.lookup import home
from engine.limits import RACK_SIZE

GROUP_KEY, GROUP_VALUE = range(2)
WHOLE_LEAVES = -1  # in place of `longest`

_BY_SIZE = np.array(sorted(range(1, SUBSETS), key=int.bit_count))
_UP_TO = np.cumsum([0, *(comb(RACK_SIZE, size) for size in range(1, RACK_SIZE + 1))])


@inlined
def _row_of(groups: Array, key: int) -> int:
    row = home(groups, key)
    while groups[row, GROUP_KEY] != key and groups[row, GROUP_KEY] != 0:
        row = (row + 1) & (len(groups) - 1)
    return row


@entry(ROWS, INT)
def group_value(groups: Array, key: int) -> int:
    value: int = groups[_row_of(groups, key), GROUP_VALUE]
    return value


@entry(ROWS, INTS, INTS)
def fill_groups(groups: Array, keys: Array, values: Array) -> int:
    """Return the index of a key that came twice, or else -1."""
    for index in range(len(keys)):
        row = groups[_row_of(groups, keys[index])]
        if row[GROUP_KEY]:
            return index
        row[GROUP_KEY], row[GROUP_VALUE] = keys[index], values[index]
    return -1


@entry(STATES, INT, ROWS, INT, ROWS, INTS)
def value_leaves(
    states: Array, seat: int, groups: Array, longest: int, balance: Array, values: Array
) -> None:
    """For each subset of the rack's positions, sum the values of the groups inside it.

    `groups` is an open-addressed table of (key, value) with a free row, and none of them has
    more than `longest` tiles. With WHOLE_LEAVES, a subset is worth its own row alone.
    """
    state = states[0]
    rack = state.racks[seat]
    size = tile_count(rack)
    vowels, consonants = 0, 0
    values[0] = 0
    for index in range(RACK_SIZE):  # an empty place passes for a blank, and is never asked for
        letter = tile_at(rack, index) & LETTER
        vowels |= ((state.vowels >> letter) & 1) << index
        consonants |= (((~state.vowels & ~1) >> letter) & 1) << index
        for subset in range(1 << index):
            values[subset + (1 << index)] = values[subset] + state.tile_keys[letter]
    # The subsets come smallest first, so those that can be groups are a stretch at the start.
    wanted = _BY_SIZE[: _UP_TO[RACK_SIZE if longest == WHOLE_LEAVES else longest]]
    for subset in wanted:
        prefetch(groups, 2 * home(groups, values[subset]))
    for subset in wanted:
        values[subset] = groups[_row_of(groups, values[subset]), GROUP_VALUE]
    for subset in _BY_SIZE[len(wanted) :]:
        values[subset] = 0
    if longest == WHOLE_LEAVES:
        return
    for index in range(RACK_SIZE):  # a fixed count, so that the compiler unrolls it into vectors
        for higher in range(0, SUBSETS, 2 << index):
            for without in range(higher, higher + (1 << index)):
                values[without + (1 << index)] += values[without]
    for subset in range(1 << size):
        values[subset] += balance[count_bits(subset & vowels), count_bits(subset & consonants)]


@kernel
def best_kept(values: Array, size: int, fewest: int, most: int) -> int:
    """The best subset of a rack to keep, with `fewest` to `most` tiles. -1 if there is none."""
    best = -1
    for subset in range(1 << size):
        if fewest <= count_bits(subset) <= most and (best < 0 or values[subset] > values[best]):
            best = subset
    return best


@entry(INT, INT, INTS)
def choose_swap(rack: int, most: int, values: Array) -> tuple[int, int]:
    """The code and equity of the best swap of 1 to `most` tiles. The code is 0 if there is none."""
    size, code = tile_count(rack), 0
    kept = best_kept(values, size, size - most, size - 1)
    if kept < 0:
        return 0, 0
    for index in range(size):
        if not (kept >> index) & 1:
            code = with_tile(code, tile_count(code), tile_at(rack, index))
    return code, values[kept]


@entry(INT, ROWS, INTS)
def find_kept(rack: int, plays: Array, kept: Array) -> None:
    """For each play from this rack, the subset of its positions that stay."""
    size = tile_count(rack)
    for row in range(len(plays)):
        code = plays[row, CODE]
        subset = (1 << size) - 1
        for placed in range(tile_count(code)):
            tile = min(tile_at(code, placed), BLANK)
            for index in range(size):
                if (subset >> index) & 1 and tile_at(rack, index) == tile:
                    subset ^= 1 << index
                    break
        kept[row] = subset
