"""The best k plays by score plus leave, without generating the rest.

Each slot gets an upper bound from the best tiles that the rack has for its size. Slots are
visited from the highest bound down, by buckets of one point. In a slot, each subset of the rack
is bounded again, and only then looked up by its key. The search stops when no bound reaches the
k-th best play found. A bound that only equals it is still visited: ties are settled by the
order of plays, never by the order of the search.

A blank multiplies the words to try, and is seldom best spent on a short play. So those wait until
the end, when most of them are out of reach.
"""

from engine.kernels.intrinsics import count_bits, overlaps
from engine.kernels.jit import entry, inlined
from engine.kernels.layout import (
    EQUITY_UNIT,
    INT,
    INTS,
    LINES,
    ROWS,
    SIDE,
    STATES,
    TABLES,
    Array,
    Record,
    Tables,
    array_of,
)
from engine.kernels.search.hands import queue_hands, queue_put_off, try_hands
from engine.kernels.search.slots import SLOT, SLOTS_PER_LINE, rebuild_line, score_bound
from engine.kernels.search.subsets import (
    FINE_POINTS,
    LEAST_FINE,
    MOST_BLANKS,
    TOP_MULTIPLIER,
    list_subsets,
)
from engine.kernels.search.workspace import BUCKETS, DOUBT_BATCH, HAND, HAND_BATCH, WORK

TOO_MANY_BLANKS = -1
_BUCKET_OF_ZERO = 64  # leaves can make a bound negative
_NO_SLOT = -1
_NO_THRESHOLD = -(1 << 56)


@inlined
def _bucket(points: int) -> int:
    return min(max(points + _BUCKET_OF_ZERO, 0), BUCKETS - 1)


@inlined
def _list_fillable(state: Record, tables: Tables, work: Record, slots: Array) -> int:
    """Bring the slots up to date, list those that this rack may fill, and return their number."""
    count = 0
    for line in range(LINES):
        if state.anchors[line] == 0:
            continue
        if work.stamps[line] != state.stamps[line]:
            rebuild_line(state, tables, work, slots, line)
        blocked = ~overlaps(work.allowed[line], SIDE, work.playable)
        first = line * SLOTS_PER_LINE
        for index in range(first, first + work.slot_counts[line]):
            slot = slots[index]
            work.fillable[count] = index
            count += (work.size_fits[slot.size] >> slot.through) & (slot.squares & blocked == 0)
    return count


@inlined
def _sort_slots(state: Record, tables: Tables, work: Record, slots: Array) -> int:
    """Put each fillable slot in the bucket of its bound, and return the highest bucket."""
    for bucket in range(BUCKETS):
        work.bucket_head[bucket] = _NO_SLOT
    highest = -_BUCKET_OF_ZERO
    for index in work.fillable[: _list_fillable(state, tables, work, slots)]:
        slot = slots[index]
        size = slot.size
        points = score_bound(
            slot, work.size_total[size], work.size_best[size], work.size_second[size]
        )
        points += work.size_leave[size, min(slot.multiplier, TOP_MULTIPLIER)]
        bucket, highest = _bucket(points), max(highest, points)
        work.next_in_bucket[index] = work.bucket_head[bucket]
        work.bucket_head[bucket] = index
    work.is_fine = highest <= FINE_POINTS
    return _bucket(highest)


@entry(STATES, TABLES, INT, INTS, array_of(WORK), array_of(SLOT), array_of(HAND), ROWS)
def find_best_plays(
    states: Array,
    tables: Tables,
    seat: int,
    leaves: Array,
    works: Array,
    slots: Array,
    hands: Array,
    plays: Array,
) -> int:
    """Fill `plays` (one row or more), best first, and return how many there are."""
    state, work = states[0], works[0]
    list_subsets(state, tables, work, state.racks[seat], leaves)
    if count_bits(work.blanks) > MOST_BLANKS:
        return TOO_MANY_BLANKS

    highest = _sort_slots(state, tables, work, slots)
    work.letters, work.found, work.threshold = state.letters, 0, _NO_THRESHOLD
    work.fine_threshold, work.put_off_count = LEAST_FINE, 0
    for bucket in range(highest, -1, -1):
        if bucket < _bucket(work.threshold // EQUITY_UNIT):
            break
        index = work.bucket_head[bucket]
        while index != _NO_SLOT:
            slot, index = index, work.next_in_bucket[index]  # loaded before the branches below
            queue_hands(tables, work, hands, slots, slot)
            if work.queued >= HAND_BATCH or work.doubts >= DOUBT_BATCH:
                try_hands(state, tables, work, hands, slots, plays)
    try_hands(state, tables, work, hands, slots, plays)
    for place in range(work.put_off_count):
        queue_put_off(tables, work, hands, slots, work.put_off[place])
        if work.queued >= HAND_BATCH or place == work.put_off_count - 1:
            try_hands(state, tables, work, hands, slots, plays)
    found: int = work.found
    return found
