"""Describing a move in numbers, for what its score and its leave's value do not say.

That is how the bag stands after it, what its leave can expect to draw, and the board that it makes.
"""

from engine.kernels.ahead.model import (
    BAG_STEPS,
    EARLY,
    EMPTIED,
    HOOKS,
    KEPT,
    LANES,
    LAST_RACK,
    LATE,
    NO_BAG,
    OPENINGS,
    SPOTS,
)
from engine.kernels.ahead.openings import BINGOS, HOOK, HOT_SPOTS, RATES, SPOT, sums_of
from engine.kernels.jit import inlined, kernel
from engine.kernels.layout import (
    CODE,
    EQUITY,
    EQUITY_UNIT,
    LETTER,
    SCORE,
    SPAN,
    Array,
    Record,
)
from engine.kernels.packing import tile_at, tile_count
from engine.kernels.vectors import WIDTH
from engine.limits import RACK_SIZE

_FEW, _MANY = 0.5, 3.0  # openings of a kind, after which another adds little
GOOD_LEAVE = 20  # points


@inlined
def phase_of(bag: int, left: int) -> int:
    if not left:
        return EMPTIED if bag else NO_BAG
    return LAST_RACK if left <= RACK_SIZE else LATE if left <= 3 * RACK_SIZE else EARLY


@kernel
def _describe_draw(
    state: Record, model: Record, pool: Record, kept: int, drawn: int, found: Array
) -> None:
    """How the pool differs from a whole set: in itself, beside the leave, and in its vowels."""
    vowels = lean = 0.0
    for letter in range(state.letters + 1):
        surplus = drawn * (pool.shares[letter] - model.shares[letter])
        found[0] += surplus * model.singles[letter]
        for index in range(tile_count(kept)):
            found[1] += surplus * model.pairs[letter, tile_at(kept, index) & LETTER]
        vowels += surplus * ((state.vowels >> letter) & 1)
    for index in range(tile_count(kept)):
        letter = tile_at(kept, index) & LETTER
        lean += (((state.vowels >> letter) & 1) - 0.4) * (letter != 0)
    found[2] = vowels * lean


@kernel
def describe_leave(
    state: Record,
    model: Record,
    pool: Record,
    play: Array,
    kept: int,
    found: Record,
) -> None:
    drawn = min(tile_count(play[CODE]), state.bag_size)
    left = state.bag_size - drawn * (play[SPAN] != 0)
    phase = phase_of(state.bag_size, left)
    if state.bag_size and left < BAG_STEPS:
        found.bag_left[left] = 1
    found.leave[phase] = (play[EQUITY] / EQUITY_UNIT - play[SCORE]) / GOOD_LEAVE
    found.tiles_kept[phase, tile_count(kept)] = 1
    for index in range(tile_count(kept)):
        found.letters[tile_at(kept, index) & LETTER, KEPT + (phase + 1) // 2] += 1
    if state.bag_size:
        _describe_draw(state, model, pool, kept, drawn, found.draw[phase])


@inlined
def _describe_replies(
    state: Record, survey: Array, ahead: float, leave: float, found: Record
) -> None:
    """About the chance that the reply reaches each band of scores, times what else counts."""
    is_closing, is_empty = 1.0 * (state.bag_size <= RACK_SIZE), 1.0 * (not state.bag_size)
    total, factors = 0.0, (2.0, ahead, leave, is_closing, is_empty)
    for band in range(WIDTH - 1, -1, -1):
        total += max(survey[RATES + band], 0)
        for scale, enough in enumerate((_FEW, _MANY)):
            for row, factor in enumerate(factors):
                found.replies[row, scale, band] = factor * total / (total + enough)


@kernel
def describe_board(
    state: Record, pool: Record, survey: Array, kept: int, ahead: float, found: Record
) -> None:
    """`ahead` is from -1 to 1. An open board suits the seat that trails, and a good leave."""
    leave = found.leave[LATE] + found.leave[EARLY]
    _describe_replies(state, survey, ahead, leave, found)
    total = 0.0
    for kind in range(OPENINGS - 1, -1, -1):  # so that each counts the better ones too
        total = survey[kind] + total * (kind + 1 != HOT_SPOTS and kind + 1 != BINGOS)
        for scale, enough in enumerate((_FEW, _MANY)):
            amount = total / (total + enough)
            found.openings[int(state.bag_size == 0), scale, kind] = amount
            found.openings[2, scale, kind] = amount * ahead
            found.openings[3, scale, kind] = amount * leave
    if not state.bag_size:
        return
    for letter in range(1, state.letters + 1):
        sums, row = survey[sums_of(letter) :], found.letters[letter]
        drawn = RACK_SIZE * pool.shares[letter]
        for lane in range(HOOK):
            row[LANES + lane] = sums[lane]
        hook, spot = sums[HOOK] / (sums[HOOK] + 1), sums[SPOT] / (sums[SPOT] + 2)
        is_kept = row[KEPT + 1] + row[KEPT + 2] > 0
        row[HOOKS], row[HOOKS + 1], row[HOOKS + 2] = hook, hook * drawn, hook * is_kept
        row[SPOTS], row[SPOTS + 1] = 2 * spot * drawn, 2 * spot * is_kept
