"""The distinct subsets of a rack: what each is worth, and what it could spell.

A subset has a bit for each rack position. Of equal tiles it takes the earliest, so each multiset
appears once. No size has more than 35 subsets, so a **family** of subsets of one size is one
integer, with a bit for each one's rank.
"""

import numpy as np

from engine.kernels.intrinsics import count_bits, prefetch
from engine.kernels.jit import inlined, kernel
from engine.kernels.layout import (
    ANY_LETTER,
    BLANK,
    EQUITY_UNIT,
    LETTER,
    SUBSETS,
    Array,
    Record,
    Tables,
)
from engine.kernels.packing import folded, tile_at, tile_count
from engine.kernels.search.slots import THROUGH_NOTHING, THROUGH_SEVERAL
from engine.kernels.words.lookup import LETTER_KEYS, completions_of, home
from engine.limits import RACK_SIZE

SIZES = RACK_SIZE + 1
RANKS = 40  # 35, rounded up to whole vectors
TOP_MULTIPLIER = 3  # what `size_leave` holds for this one is a bound for all higher ones
MOST_BLANKS = 2  # racks with more go to the other generator
# Subsets are bounded in 16 bits and FINE parts of a point. A sum may wrap on its way, and one that
# ends too low only passes for a higher one. But none may end above FINE_POINTS.
FINE, LEAST_FINE = 8, -(1 << 15)
FINE_POINTS = 4000
_WORST_LEAVE = -(1 << 40)


def _rank_tables() -> tuple[Array, Array]:
    member = np.zeros((SIZES, RANKS), np.uint8)
    meeting = np.zeros((SIZES, SUBSETS), np.int64)
    for size in range(SIZES):
        for place, subset in enumerate(s for s in range(SUBSETS) if s.bit_count() == size):
            member[size, place] = subset
            meeting[size, np.arange(SUBSETS) & subset != 0] |= 1 << place
    return member, meeting


# MEETING[size, positions] is the family that uses at least one of those positions.
MEMBER, MEETING = _rank_tables()

SUBSET_FIELDS = [
    # For each subset:
    ("key", "i8", SUBSETS),
    ("total", "i4", SUBSETS),  # points
    ("best", "i4", SUBSETS),  # of one tile
    ("second", "i4", SUBSETS),
    ("leave", "i8", SUBSETS),  # the value of the tiles that it leaves on the rack
    # By size and rank, in two halves, a bit for each `through` with which it may make a word:
    ("fits", "i2", (SIZES, 2, RANKS)),
    # By size: a row each of `total`, `best`, `second` and `leave` in FINE units, by rank.
    ("worth", "i2", (SIZES, 4, RANKS)),
    # For each size, the most that any subset offers:
    ("size_total", "i8", SIZES),
    ("size_best", "i8", SIZES),
    ("size_second", "i8", SIZES),
    # By word multiplier, the whole points that a leave can add to the bound of `size_total`. It is
    # less than the best leave, since a good tile cannot be both played and kept.
    ("size_leave", "i8", (SIZES, TOP_MULTIPLIER + 1)),
    ("size_fits", "i8", SIZES),
    ("position_letters", "i8", SIZES),  # the letters that each rack position can put down
    ("playable", "i8"),  # and all of them together
    ("blanks", "i8"),  # the rack positions that hold one
]


@inlined
def in_fine_units(equity: int) -> int:
    """Rounded down."""
    return equity * FINE // EQUITY_UNIT


@inlined
def _fits(tables: Tables, key: int, blanks: int) -> int:
    completions = completions_of(tables, key)  # whose bits are those of `through`
    if blanks:
        alone = blanks > 1 or completions & ANY_LETTER != 0
        completions = ANY_LETTER | (alone << THROUGH_NOTHING)
    return folded(completions) | (1 << THROUGH_SEVERAL)


@inlined
def _sum_up(state: Record, tables: Tables, work: Record, rack: int) -> int:
    """Add up every subset, and return the positions that repeat the tile before them."""
    work.blanks = work.playable = repeats = 0
    for index in range(SIZES):
        work.position_letters[index] = 0
    for index in range(tile_count(rack)):
        tile = tile_at(rack, index)
        key, value = LETTER_KEYS[tile & LETTER], state.values[tile]
        work.position_letters[index] = ANY_LETTER if tile == BLANK else 1 << tile
        work.playable |= work.position_letters[index]
        work.blanks |= (tile == BLANK) << index
        repeats |= (index > 0 and tile == tile_at(rack, index - 1)) << index
        for without in range(1 << index):
            subset = (without + (1 << index)) % SUBSETS
            work.key[subset] = work.key[without] + key
            prefetch(tables.completions, home(tables.completions, work.key[subset]))
            work.total[subset] = work.total[without] + value
            work.best[subset] = max(work.best[without], value)
            work.second[subset] = max(work.second[without], min(work.best[without], value))
    return repeats


@kernel
def list_subsets(state: Record, tables: Tables, work: Record, rack: int, leaves: Array) -> None:
    """Fill SUBSET_FIELDS. `leaves` has a value for each subset of positions that may be kept."""
    whole = (1 << tile_count(rack)) - 1
    repeats = _sum_up(state, tables, work, rack)
    for size in range(1, SIZES):
        fits, total, best, second = 0, 0, 0, 0
        once = twice = thrice = _WORST_LEAVE
        for rank in range(RANKS):
            work.fits[size, 0, rank] = work.fits[size, 1, rank] = 0
        for rank in range(count_bits(MEETING[size, SUBSETS - 1])):
            subset = np.int64(MEMBER[size, rank])
            if subset > whole or subset & repeats & ~(subset << 1):
                continue
            leave = work.leave[subset] = leaves[(whole ^ subset) % SUBSETS]
            worth = work.worth[size]
            worth[0, rank], worth[1, rank] = FINE * work.total[subset], FINE * work.best[subset]
            worth[2, rank], worth[3, rank] = FINE * work.second[subset], in_fine_units(leave) + 1
            own = _fits(tables, work.key[subset], count_bits(subset & work.blanks))
            work.fits[size, 0, rank], work.fits[size, 1, rank] = own, own >> 16
            fits |= own
            total, points = max(total, work.total[subset]), work.total[subset] * EQUITY_UNIT
            best, second = max(best, work.best[subset]), max(second, work.second[subset])
            once, twice = max(once, leave + points), max(twice, leave + 2 * points)
            thrice = max(thrice, leave + 3 * points)
        work.size_fits[size] = fits
        work.size_total[size], work.size_best[size], work.size_second[size] = total, best, second
        for multiplier, worth in enumerate((once, twice, thrice), 1):
            work.size_leave[size, multiplier] = worth // EQUITY_UNIT - multiplier * total
