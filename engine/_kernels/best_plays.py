"""The best k plays by score plus leave, without generating the rest.

Each slot gets an upper bound from the best tiles that the rack has for its size. Slots are
visited from the highest bound down, by buckets of one point. In a slot, each subset of the rack
is bounded again, and only then looked up by its key. The search stops when no bound reaches the
k-th best play found. A bound that only equals it is still visited: ties are settled by the
order of plays, never by the order of the search.
"""

import numpy as np

from engine._kernels.board import score_play
from engine._kernels.jit import count_bits, entry, inlined, kernel, lowest_bit
from engine._kernels.layout import (
    ALPHABET,
    BLANK,
    CODE,
    EQUITY,
    EQUITY_UNIT,
    INT,
    INTS,
    LINES,
    PLAY_COLUMNS,
    ROWS,
    SCORE,
    SIDE,
    SPAN,
    STATES,
    TABLES,
    Array,
    Record,
    Tables,
    array_of,
)
from engine._kernels.lookup import LETTER_KEYS, anagram_index, completing_letters, may_spell
from engine._kernels.packing import place_code, tile_at, with_tile
from engine._kernels.slots import LINE_FIELDS, SLOT, SLOTS_PER_LINE, rebuild_line
from engine._kernels.subsets import MOST_BLANKS, MOST_OF_ONE_SIZE, SUBSET_FIELDS, list_subsets

TOO_MANY_BLANKS = -1
SLOT_CAPACITY = LINES * SLOTS_PER_LINE
_BUCKETS = 256
_BUCKET_OF_ZERO = 64  # leaves can make a bound negative
_NO_SLOT = -1
_NO_THRESHOLD = -(1 << 60)

WORK = np.dtype(
    [
        *LINE_FIELDS,
        *SUBSET_FIELDS,
        ("bucket_head", "i2", _BUCKETS),
        ("next_in_bucket", "i2", SLOT_CAPACITY),
        ("shortlist", "i2", SLOT_CAPACITY),
        ("candidates", "i1", MOST_OF_ONE_SIZE + 1),
        ("found", "i8"),
        ("threshold", "i8"),  # the k-th best equity so far
    ],
    align=True,
)


@inlined
def _bound(slot: Record, total: int, best: int, second: int) -> int:
    extras = slot.top_extra * best + slot.other_extras * second
    points: int = slot.base + slot.multiplier * total + extras
    return points * EQUITY_UNIT


@kernel
def _offer(state: Record, work: Record, plays: Array, slot: Record, tiles: int, leave: int) -> None:
    """Score a play, and sort it into `plays` if it is among the best."""
    span = (slot.squares >> slot.start) | (1 << slot.length)
    score = score_play(state, slot.line, slot.start, span, tiles)
    equity = score * EQUITY_UNIT + leave
    if equity < work.threshold:
        return
    code = place_code(slot.line, slot.start) | tiles
    place = work.found
    while place > 0:
        above = plays[place - 1]
        if (above[EQUITY], above[SCORE], code) > (equity, score, above[CODE]):
            break
        if place < len(plays):
            for column in range(PLAY_COLUMNS):
                plays[place, column] = above[column]
        place -= 1
    if place < len(plays):
        play = plays[place]
        play[CODE], play[SPAN], play[SCORE], play[EQUITY] = code, span, score, equity
    work.found = min(work.found + 1, len(plays))
    if work.found == len(plays):
        work.threshold = plays[len(plays) - 1, EQUITY]


@inlined
def _fitting_tiles(tables: Tables, work: Record, slot: Record, spelling: int) -> int:
    """The packed letters that a word needs in the slot, or 0 if it does not fit."""
    fits = 1
    for offset in range(slot.length):
        fits &= work.allowed[slot.line, slot.start + offset] >> tables.spellings[spelling + offset]
    tiles = 0
    if fits:
        squares = slot.squares >> slot.start
        for index in range(slot.size):
            tiles = with_tile(tiles, index, tables.spellings[spelling + lowest_bit(squares)])
            squares &= squares - 1
    return tiles


@inlined
def _try_words(
    state: Record,
    tables: Tables,
    work: Record,
    plays: Array,
    slot: Record,
    hand: tuple[int, int, int],
) -> None:
    """Offer each word made of a hand: a subset, and the letters of its blanks (0 for none)."""
    subset, one, other = hand
    key = slot.key + work.key[subset] + LETTER_KEYS[one] + LETTER_KEYS[other]
    group = tables.anagrams[anagram_index(tables.anagrams, key)]
    for word in range(group.count):
        tiles = _fitting_tiles(tables, work, slot, group.first + word * slot.length)
        if tiles == 0:
            continue
        if one == 0:
            _offer(state, work, plays, slot, tiles, work.leave[subset])
            continue
        # Each choice of which tiles are the blanks is a play of its own.
        for first in range(slot.size):
            if tile_at(tiles, first) != one:
                continue
            marked = with_tile(tiles, first, BLANK)
            if other == 0:
                _offer(state, work, plays, slot, marked, work.leave[subset])
                continue
            for second in range(first + 1 if one == other else 0, slot.size):
                if tile_at(tiles, second) == other:
                    both = with_tile(marked, second, BLANK)
                    _offer(state, work, plays, slot, both, work.leave[subset])


@inlined
def _shortlist_subsets(tables: Tables, work: Record, slot: Record) -> int:
    """List the subsets that may spell a word here and beat the threshold, without branching."""
    count = 0
    for member in range(work.member_counts[slot.size]):
        subset = work.members[slot.size, member]
        bound = _bound(slot, work.total[subset], work.best[subset], work.second[subset])
        work.candidates[count] = subset
        wanted = bound + work.leave[subset] >= work.threshold
        count += (work.fits[subset] >> slot.through) & wanted
    return count


@inlined
def _search_slot(state: Record, tables: Tables, work: Record, plays: Array, slot: Record) -> None:
    for candidate in range(_shortlist_subsets(tables, work, slot)):
        subset = work.candidates[candidate]
        key = slot.key + work.key[subset]
        blanks = count_bits(subset & work.blanks)
        if blanks == 0 and not may_spell(tables, key):
            continue
        # With two blanks, try each letter for one and look up the other.
        for other in range(blanks == 2, 1 + ALPHABET * (blanks == 2)):
            letters = 1  # the bit of "no blank"
            if blanks:
                letters = completing_letters(tables, key + LETTER_KEYS[other]) >> other << other
            while letters:
                _try_words(state, tables, work, plays, slot, (subset, lowest_bit(letters), other))
                letters &= letters - 1


@inlined
def _shortlist_slots(state: Record, tables: Tables, work: Record, slots: Array) -> int:
    """List the slots that this rack may be able to fill."""
    count = 0
    for line in range(LINES):
        if state.anchors[line] == 0:
            continue
        if work.stamps[line] != state.stamps[line]:
            rebuild_line(state, tables, work, slots, line)
        blocked = 0
        for position in range(SIDE):
            blocked |= (work.allowed[line, position] & work.playable == 0) << position
        first = line * SLOTS_PER_LINE
        for index in range(first, first + work.slot_counts[line]):
            slot = slots[index]
            work.shortlist[count] = index
            count += (work.size_fits[slot.size] >> slot.through) & (slot.squares & blocked == 0)
    return count


@inlined
def _bucket(equity: int) -> int:
    return min(max(equity // EQUITY_UNIT + _BUCKET_OF_ZERO, 0), _BUCKETS - 1)


@entry(STATES, TABLES, INT, INTS, array_of(WORK), array_of(SLOT), ROWS)
def find_best_plays(
    states: Array,
    tables: Tables,
    seat: int,
    leaves: Array,
    works: Array,
    slots: Array,
    plays: Array,
) -> int:
    """Fill `plays` (one row or more), best first, and return how many there are."""
    state, work = states[0], works[0]
    list_subsets(state, tables, work, state.racks[seat], leaves)
    if count_bits(work.blanks) > MOST_BLANKS:
        return TOO_MANY_BLANKS

    for bucket in range(_BUCKETS):
        work.bucket_head[bucket] = _NO_SLOT
    highest = 0
    for listed in range(_shortlist_slots(state, tables, work, slots)):
        index = work.shortlist[listed]
        slot = slots[index]
        size = slot.size
        bound = _bound(slot, work.size_total[size], work.size_best[size], work.size_second[size])
        bucket = _bucket(bound + work.size_leave[size])
        work.next_in_bucket[index] = work.bucket_head[bucket]
        work.bucket_head[bucket] = index
        highest = max(highest, bucket)

    work.found, work.threshold = 0, _NO_THRESHOLD
    for bucket in range(highest, -1, -1):
        if bucket < _bucket(work.threshold):
            break
        index = work.bucket_head[bucket]
        while index != _NO_SLOT:
            _search_slot(state, tables, work, plays, slots[index])
            index = work.next_in_bucket[index]
    found: int = work.found
    return found
