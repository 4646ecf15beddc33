"""From a slot to its plays.

A **hand** is a subset of the rack that may fill a slot, with letters for its blanks. Hands are
queued, then looked up a batch at a time, so that their cache misses overlap. The plays that they
make are kept in order in `plays`. docs/search.md has a worked example.

Through one tile or none, `fits` has already picked the subsets that spell a word. Through several,
few do, so those hands are **doubts** until they have passed the filter.
"""

from engine.kernels.intrinsics import count_bits, lowest_bit, overlaps, prefetch, reaches
from engine.kernels.jit import inlined, kernel
from engine.kernels.layout import (
    ANY_LETTER,
    BLANK,
    CODE,
    EQUITY,
    EQUITY_UNIT,
    PLAY_COLUMNS,
    SCORE,
    SPAN,
    SUBSETS,
    Array,
    Record,
    Tables,
)
from engine.kernels.packing import place_code, tile_at, with_tile
from engine.kernels.search.slots import THROUGH_SEVERAL
from engine.kernels.search.subsets import (
    FINE,
    LEAST_FINE,
    MEETING,
    MEMBER,
    RANKS,
    SIZES,
    in_fine_units,
)
from engine.kernels.turns.board import score_play
from engine.kernels.words.lookup import (
    LETTER_KEYS,
    anagram_index,
    completing_letters,
    home,
    may_spell,
)
from engine.limits import RACK_SIZE


@inlined
def _possible_subsets(work: Record, slot: Record, family: int) -> int:
    """Those that have a tile for each square that limits them."""
    limited = slot.squares & work.limited[slot.line]
    # A blank covers a square that no other tile fits, and a lone blank only one such square.
    spare_blank = MEETING[slot.size, work.blanks]
    one_blank = -1 if count_bits(work.blanks) == 1 else 0
    while limited:
        allowed = work.allowed[slot.line, lowest_bit(limited)]
        limited &= limited - 1
        positions = overlaps(work.position_letters, SIZES, allowed)
        with_tile_for_it = MEETING[slot.size, positions & ~work.blanks]
        family &= with_tile_for_it | spare_blank
        spare_blank &= with_tile_for_it | ~one_blank
    return family


@inlined
def _promising_subsets(work: Record, slot: Record) -> int:
    """The family that may spell a word here, and is worth looking up."""
    weights = (slot.multiplier, slot.top_extra, slot.other_extras, 1)
    least = max(work.fine_threshold - FINE * slot.base, LEAST_FINE)
    family = reaches(work.worth[slot.size], RANKS, weights, least)
    family &= overlaps(work.fits[slot.size, slot.through >> 4], RANKS, 1 << (slot.through & 15))
    if family == 0:
        return 0
    return _possible_subsets(work, slot, family)


@inlined
def _letters_for_blank(work: Record, slot: Record, subset: int) -> int:
    """What a subset's only blank can be, given a square that none of its other tiles fits."""
    letters, limited = ANY_LETTER, slot.squares & work.limited[slot.line]
    while limited:
        allowed = work.allowed[slot.line, lowest_bit(limited)]
        limited &= limited - 1
        if not overlaps(work.position_letters, SIZES, allowed) & subset & ~work.blanks:
            letters &= allowed
    return letters


@inlined
def _queue(tables: Tables, work: Record, hand: Record, slot: int, subset: int, key: int) -> None:
    prefetch(tables.anagrams, home(tables.anagrams, key))
    hand.slot, hand.subset, hand.one, hand.other, hand.key = slot, subset, 0, 0, key
    work.queued += 1


@inlined
def _queue_doubts(tables: Tables, work: Record, slot: Record, index: int, family: int) -> None:
    count = work.doubts
    while family:
        subset = MEMBER[slot.size, lowest_bit(family)]
        family &= family - 1
        key = slot.key + work.key[subset]
        prefetch(tables.anagram_filter, home(tables.anagram_filter, key))
        work.doubt_key[count], work.doubt_slot[count], work.doubt_subset[count] = key, index, subset
        count += 1
    work.doubts = count


@inlined
def queue_hands(tables: Tables, work: Record, hands: Array, slots: Array, index: int) -> None:
    """Queue each promising subset. Those that spend a blank on less than a bingo are put off."""
    slot = slots[index]
    family = _promising_subsets(work, slot)
    with_blanks = family & MEETING[slot.size, work.blanks]
    plain = family ^ with_blanks
    if slot.through == THROUGH_SEVERAL:
        _queue_doubts(tables, work, slot, index, plain)
    else:
        while plain:
            subset = MEMBER[slot.size, lowest_bit(plain)]
            plain &= plain - 1
            _queue(tables, work, hands[work.queued], index, subset, slot.key + work.key[subset])
    if with_blanks and slot.size == RACK_SIZE:
        _queue_blanks(tables, work, hands, slot, index, SUBSETS - 1)
    elif with_blanks:
        work.put_off[work.put_off_count] = index
        work.put_off_count += 1


@inlined
def queue_put_off(tables: Tables, work: Record, hands: Array, slots: Array, index: int) -> None:
    """Queue those of the subsets that were put off that are still promising."""
    slot = slots[index]
    family = waiting = _promising_subsets(work, slot) & MEETING[slot.size, work.blanks]
    while waiting:
        key = slot.key + work.key[MEMBER[slot.size, lowest_bit(waiting)]]
        waiting &= waiting - 1
        prefetch(tables.completions, home(tables.completions, key))
    while family:
        _queue_blanks(tables, work, hands, slot, index, MEMBER[slot.size, lowest_bit(family)])
        family &= family - 1


@inlined
def _queue_blanks(
    tables: Tables, work: Record, hands: Array, slot: Record, index: int, subset: int
) -> None:
    """Queue a hand for each letter that works. Of two blanks, one is tried as every letter."""
    two, known = count_bits(subset & work.blanks) == 2, slot.key + work.key[subset]
    for other in range(1, 1 + work.letters * two):
        prefetch(tables.completions, home(tables.completions, known + LETTER_KEYS[other]))
    for other in range(two, 1 + work.letters * two):
        key = known + LETTER_KEYS[other]
        letters = completing_letters(tables, key) >> other << other
        if letters and not two:
            letters &= _letters_for_blank(work, slot, subset)
        while letters:
            one, hand = lowest_bit(letters), hands[work.queued]
            letters &= letters - 1
            _queue(tables, work, hand, index, subset, key + LETTER_KEYS[one])
            hand.one, hand.other = one, other


@kernel
def offer(state: Record, work: Record, plays: Array, slot: Record, tiles: int, leave: int) -> None:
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
        work.threshold = max(work.threshold, plays[len(plays) - 1, EQUITY])
    if work.margin:
        work.threshold = max(work.threshold, plays[0, EQUITY] - work.margin)
    if work.is_fine:
        work.fine_threshold = in_fine_units(work.threshold)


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
    state: Record, tables: Tables, work: Record, plays: Array, slot: Record, hand: Record
) -> None:
    """Offer each of a hand's words that fits."""
    subset, one, other = hand.subset, hand.one, hand.other
    for word in range(hand.count):
        tiles = _fitting_tiles(tables, work, slot, hand.first + word * slot.length)
        if tiles == 0:
            continue
        if one == 0:
            offer(state, work, plays, slot, tiles, work.leave[subset])
            continue
        # Each choice of which tiles are the blanks is a play of its own.
        for first in range(slot.size):
            if tile_at(tiles, first) != one:
                continue
            marked = with_tile(tiles, first, BLANK)
            if other == 0:
                offer(state, work, plays, slot, marked, work.leave[subset])
                continue
            for second in range(first + 1 if one == other else 0, slot.size):
                if tile_at(tiles, second) == other:
                    both = with_tile(marked, second, BLANK)
                    offer(state, work, plays, slot, both, work.leave[subset])


@kernel
def try_hands(
    state: Record, tables: Tables, work: Record, hands: Array, slots: Array, plays: Array
) -> None:
    """Empty the queues. Each loop starts the loads that the next one needs."""
    for index in range(work.doubts):
        key = work.doubt_key[index]
        if may_spell(tables, key):
            hand = hands[work.queued]
            _queue(tables, work, hand, work.doubt_slot[index], work.doubt_subset[index], key)
    for hand in hands[: work.queued]:
        group = tables.anagrams[anagram_index(tables.anagrams, hand.key)]
        hand.first, hand.count = group.first, group.count
        prefetch(tables.spellings, group.first)
    for hand in hands[: work.queued]:
        _try_words(state, tables, work, plays, slots[hand.slot], hand)
    work.queued = work.doubts = 0
