"""What a line of the board offers to a rack drawn from the unseen tiles.

The network's rates are added up over its slots. So are their rough chances of being filled, by
score and by letter, which tell what the board offers to the mover's own leave.
"""

from engine.kernels.ahead.model import OPENINGS
from engine.kernels.ahead.network import find_cues, find_rates
from engine.kernels.ahead.pool import (
    TILES,
    chance_of_filling,
    letters_fitting,
    read_line,
    tiles_counted,
)
from engine.kernels.intrinsics import lowest_bit
from engine.kernels.jit import inlined, kernel
from engine.kernels.layout import NO_CROSS, Array, Record, Tables
from engine.kernels.search.slots import (
    SLOTS_PER_LINE,
    THROUGH_NOTHING,
    THROUGH_SEVERAL,
    rebuild_line,
)
from engine.kernels.vectors import WIDTH, each, store
from engine.limits import RACK_SIZE

# A **survey** is a row of sums: short plays by score, bingos by score, premiums that count both
# ways, and the rates. Then come sums for each letter. Its **lanes** are the plays that begin with
# it, pass through it or end with it: first bingos, and then short plays on a word premium.
BINGOS, HOT_SPOTS, RATES = OPENINGS - 5, OPENINGS - 1, OPENINGS
BINGO_LANES, SHORT_LANES, HOOK, SPOT, _SUMS = 0, 3, 6, 7, 8
SURVEY = RATES + WIDTH + _SUMS * TILES


@inlined
def sums_of(letter: int) -> int:
    """Where a letter's sums begin in a survey."""
    return RATES + WIDTH + _SUMS * letter


@inlined
def slots_of(
    state: Record, tables: Tables, work: Record, slots: Array, line: int, pool: Record
) -> tuple[int, int]:
    """Bring a line up to date and read it for the pool. Return where its slots start and end."""
    if work.stamps[line] != state.stamps[line]:
        rebuild_line(state, tables, work, slots, line)
    read_line(state, work, line, pool)
    return line * SLOTS_PER_LINE, line * SLOTS_PER_LINE + work.slot_counts[line]


@inlined
def _survey_squares(
    state: Record, work: Record, line: int, pool: Record, in_bingos: int, survey: Array
) -> None:
    """The letters that fit a premium, and those that hook a bingo on."""
    squares, unit = pool.limited, max(pool.mean, 0.5)
    while squares:
        position = lowest_bit(squares)
        squares &= squares - 1
        extra, hook = pool.times[position] - 1, (in_bingos >> position) & 1
        if state.cross_points[line, position] == NO_CROSS or not (extra or hook):
            continue
        letters = letters_fitting(state, work, line, position)
        while letters:
            letter = lowest_bit(letters)
            letters &= letters - 1
            excess = max(state.values[letter] / unit - 1, 0)
            survey[HOT_SPOTS] += 2 * extra * excess * pool.shares[letter]
            survey[sums_of(letter) + SPOT] += extra
            survey[sums_of(letter) + HOOK] += hook * (1 - pool.fitting[position])


@inlined
def _survey_slot(state: Record, pool: Record, slot: Record, chance: float, survey: Array) -> None:
    unit = max(pool.mean, 0.5)
    per_step = 1 / (3 * unit)
    steps = (slot.base + tiles_counted(slot) * unit) * per_step
    if slot.size < RACK_SIZE:
        lanes, weight = SHORT_LANES, chance * (slot.multiplier - 1) / 4
        survey[min(int(steps), BINGOS - 1)] += chance
    else:
        lanes, weight = BINGO_LANES, chance
        step = int((steps - state.bonuses[RACK_SIZE] * per_step) / 3)
        survey[min(BINGOS + max(step, 0), HOT_SPOTS - 1)] += chance
    if THROUGH_NOTHING < slot.through < THROUGH_SEVERAL:
        first_empty = slot.squares >> slot.start & 1
        last_empty = slot.squares >> (slot.start + slot.size)
        survey[sums_of(slot.through) + lanes + 1 + first_empty - last_empty] += weight


@kernel
def survey_line(
    state: Record,
    tables: Tables,
    model: Record,
    work: Record,
    slots: Array,
    line: int,
    pool: Record,
    scratch: Record,
    survey: Array,
) -> None:
    for index in range(sums_of(state.letters + 1)):
        survey[index] = 0
    if not state.anchors[line]:
        return
    rates, in_bingos = each(0.0), 0
    first, end = slots_of(state, tables, work, slots, line, pool)
    for slot in slots[first:end]:
        chance = chance_of_filling(slot, pool)
        in_bingos |= slot.squares * (slot.size == RACK_SIZE)
        _survey_slot(state, pool, slot, chance, survey)
        cues = find_cues(state, model, pool, slot, chance, scratch.cues)
        if cues:
            rates += find_rates(model.network, scratch, cues)
    _survey_squares(state, work, line, pool, in_bingos, survey)
    store(scratch.rates, rates)
    for band in range(WIDTH):
        survey[RATES + band] = scratch.rates[band]
