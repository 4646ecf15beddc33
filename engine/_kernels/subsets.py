"""The distinct subsets of a rack: what each is worth, and what it could spell.

A subset has a bit for each rack position. Of equal tiles it takes the earliest, so each multiset
appears once.
"""

from engine._kernels.jit import count_bits, inlined, kernel
from engine._kernels.layout import (
    ANY_LETTER,
    BLANK,
    LETTER,
    SUBSETS,
    Array,
    Record,
    Tables,
)
from engine._kernels.lookup import LETTER_KEYS, completing_letters, may_spell
from engine._kernels.packing import tile_at, tile_count
from engine._kernels.slots import THROUGH_NOTHING, THROUGH_SEVERAL
from engine._rules import RACK_SIZE

MOST_OF_ONE_SIZE = 35  # 7 choose 3
MOST_BLANKS = 2  # racks with more go to the other generator
WORST_LEAVE = -(1 << 40)

SUBSET_FIELDS = [
    # For each subset:
    ("key", "i8", SUBSETS),
    ("letters", "i8", SUBSETS),  # that its real tiles show
    ("total", "i8", SUBSETS),  # points
    ("best", "i8", SUBSETS),  # of one tile
    ("second", "i8", SUBSETS),
    ("leave", "i8", SUBSETS),  # the value of the tiles that it leaves on the rack
    ("fits", "i8", SUBSETS),  # a bit for each kind of `through` with which it may make a word
    # For each size, its subsets, and the most that any of them offers:
    ("members", "i1", (RACK_SIZE + 1, MOST_OF_ONE_SIZE)),
    ("member_counts", "i8", RACK_SIZE + 1),
    ("size_total", "i8", RACK_SIZE + 1),
    ("size_best", "i8", RACK_SIZE + 1),
    ("size_second", "i8", RACK_SIZE + 1),
    ("size_leave", "i8", RACK_SIZE + 1),
    ("size_fits", "i8", RACK_SIZE + 1),
    ("blanks", "i8"),  # the rack positions that hold one
    ("playable", "i8"),  # the letters that the rack can put down
]


@inlined
def _fits(tables: Tables, key: int, blanks: int) -> int:
    fits = 1 << THROUGH_SEVERAL
    if blanks == 0:
        return fits | completing_letters(tables, key) | (may_spell(tables, key) << THROUGH_NOTHING)
    alone = blanks > 1 or completing_letters(tables, key) != 0
    return fits | ANY_LETTER | (alone << THROUGH_NOTHING)


@kernel
def list_subsets(state: Record, tables: Tables, work: Record, rack: int, leaves: Array) -> None:
    """Fill SUBSET_FIELDS. `leaves` has a value for each subset of positions that may be kept."""
    whole = (1 << tile_count(rack)) - 1
    work.blanks, repeats = 0, 0
    for index in range(tile_count(rack)):
        tile = tile_at(rack, index)
        key, value, letter = LETTER_KEYS[tile & LETTER], state.values[tile], 1 << (tile & LETTER)
        work.blanks |= (tile == BLANK) << index
        repeats |= (index > 0 and tile == tile_at(rack, index - 1)) << index
        for without in range(1 << index):
            subset = without + (1 << index)
            work.key[subset] = work.key[without] + key
            work.letters[subset] = work.letters[without] | letter
            work.total[subset] = work.total[without] + value
            work.best[subset] = max(work.best[without], value)
            work.second[subset] = max(work.second[without], min(work.best[without], value))
    work.playable = ANY_LETTER if work.blanks else work.letters[whole]

    for size in range(RACK_SIZE + 1):
        work.member_counts[size] = work.size_fits[size] = 0
        work.size_total[size] = work.size_best[size] = work.size_second[size] = 0
        work.size_leave[size] = WORST_LEAVE
    for subset in range(1, whole + 1):
        if subset & repeats & ~(subset << 1):
            continue
        size = count_bits(subset)
        work.leave[subset] = leaves[whole ^ subset]
        work.fits[subset] = _fits(tables, work.key[subset], count_bits(subset & work.blanks))
        work.members[size, work.member_counts[size]] = subset
        work.member_counts[size] += 1
        work.size_fits[size] |= work.fits[subset]
        work.size_total[size] = max(work.size_total[size], work.total[subset])
        work.size_best[size] = max(work.size_best[size], work.best[subset])
        work.size_second[size] = max(work.size_second[size], work.second[subset])
        work.size_leave[size] = max(work.size_leave[size], work.leave[subset])
