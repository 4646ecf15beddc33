"""The tiles that a seat cannot see, and how well a rack drawn from them fits the board.

The figures here need only be in proportion: training finds what they are worth.
"""

import numpy as np

from engine.kernels.intrinsics import lowest_bit
from engine.kernels.jit import inlined, kernel
from engine.kernels.layout import LETTER, NO_CROSS, SIDE, Record
from engine.kernels.packing import add_to_rack, tile_at, tile_count
from engine.kernels.search.slots import THROUGH_NOTHING, THROUGH_SEVERAL
from engine.kernels.turns.board import word_multiplier
from engine.limits import BLANK, MAX_LETTERS

TILES = MAX_LETTERS + 1  # the blank first

# By a slot's size: how often a rack has a word for it, and the share of tiles that halves that.
_FILLED = np.array([0, 1, 0.9, 0.7, 0.45, 0.2, 0.07, 0.25])
_CHOOSY = np.array([0, 0.1, 0.15, 0.25, 0.4, 0.6, 1, 1])
_FEW_WORDS = 0.15  # fit through a rare letter, or several
_BEST_TILE = 2.2  # on a rack, in mean tiles
_BIG = 3  # mean tiles, above which a tile is worth much

POOL = np.dtype(
    [
        ("shares", "f8", TILES),
        ("size", "i8"),
        ("mean", "f8"),  # points
        ("big", "f8"),  # the share of tiles that are worth much
        ("eases", "f8", THROUGH_SEVERAL + 1),  # by what a slot runs through
        # For the line being read: the squares that not every letter fits, and for each of those
        ("limited", "i8"),
        ("fitting", "f8", SIDE),  # the share that fits,
        ("commonest", "i8", SIDE),  # the letter of those that there is most of,
        ("dearest", "i8", SIDE),  # the one that is worth most,
        ("times", "i8", SIDE),  # and the premium, if it counts in two words
    ]
)


@kernel
def fill_pool(state: Record, model: Record, seat: int, pool: Record) -> None:
    for letter in range(TILES):
        pool.shares[letter] = 0
    for index in range(state.bag_size):
        pool.shares[state.bag[index] & LETTER] += 1
    pool.size, pool.mean, pool.big = state.bag_size, 0, 0
    for other in range(state.players):
        for index in range(tile_count(state.racks[other]) * (other != seat)):
            pool.shares[tile_at(state.racks[other], index) & LETTER] += 1
            pool.size += 1
    for letter in range(TILES):
        value = state.values[letter if letter else BLANK]
        pool.shares[letter] /= max(pool.size, 1)
        pool.mean += pool.shares[letter] * value
        pool.big += pool.shares[letter] * (value > _BIG * model.mean_tile)
    for through in range(THROUGH_SEVERAL):
        pool.eases[through] = min(_FEW_WORDS + 10 * model.shares[through], 1)
    pool.eases[THROUGH_NOTHING], pool.eases[THROUGH_SEVERAL] = 1, _FEW_WORDS


@kernel
def typical_rack(pool: Record, size: int) -> int:
    """Tiles taken at even steps through the alphabet: with `size` left, the whole pool."""
    rack = taken = passed = 0
    for letter in range(TILES):
        passed += round(pool.shares[letter] * pool.size)
        while taken < size and (2 * taken + 1) * pool.size // (2 * size) < passed:
            rack, taken = add_to_rack(rack, letter if letter else BLANK), taken + 1
    return rack


@inlined
def letters_fitting(state: Record, work: Record, line: int, position: int) -> int:
    return int(work.allowed[line, position] & ((2 << state.letters) - 1))


@kernel
def read_line(state: Record, work: Record, line: int, pool: Record) -> None:
    squares = pool.limited = work.limited[line] & state.anchors[line]
    while squares:
        position = lowest_bit(squares)
        squares &= squares - 1
        letters, total = letters_fitting(state, work, line, position), pool.shares[0]
        commonest, most, dearest, highest = 0, 0.0, 0, 0.0
        while letters:
            letter = lowest_bit(letters)
            letters &= letters - 1
            share = pool.shares[letter]
            total, worth = total + share, (state.values[letter] + share) * (share > 0)
            commonest, most = letter if share > most else commonest, max(share, most)
            dearest, highest = letter if worth > highest else dearest, max(worth, highest)
        pool.fitting[position] = total
        pool.commonest[position], pool.dearest[position] = commonest, dearest
        times = state.letter_multiplier[line, position] * word_multiplier(state, line, position)
        pool.times[position] = max(times * (state.cross_points[line, position] != NO_CROSS), 1)


@inlined
def chance_of_filling(slot: Record, pool: Record) -> float:
    """Roughly, for a slot of the line that was last read."""
    choosy, squares = _CHOOSY[slot.size], slot.squares & pool.limited
    chance, odds = _FILLED[slot.size] * pool.eases[slot.through], 1.0
    while squares:
        share = pool.fitting[lowest_bit(squares)]
        squares &= squares - 1
        chance, odds = chance * share * (1 + choosy), odds * (share + choosy)
    return float(chance / odds)


@inlined
def tiles_counted(slot: Record) -> float:
    """What the new tiles of a typical play in the slot score, in mean tiles."""
    return float(slot.multiplier * slot.size + _BEST_TILE * slot.top_extra + slot.other_extras)
