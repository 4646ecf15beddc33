"""The move that a seat makes when it looks no further: the best by score plus leave.

This is Keeper, every seat of a rollout, and the player of training games and of luck's samples.
"""

from typing import NamedTuple

import numpy as np

from engine.kernels.jit import callee, entry, inlined, kernel
from engine.kernels.layout import (
    CODE,
    DRAWN,
    EQUITY,
    EQUITY_UNIT,
    INT,
    INTS,
    LINES,
    LOG_COLUMNS,
    ROWS,
    SCORE,
    SIDE,
    SPAN,
    STATES,
    SUBSETS,
    TABLES,
    Array,
    Record,
    Tables,
    array_of,
    tuple_of,
)
from engine.kernels.packing import take_from_rack, tile_at, tile_count
from engine.kernels.search import best_plays, leave_values
from engine.kernels.search.slots import SLOT, SLOTS_PER_LINE
from engine.kernels.search.subsets import MOST_BLANKS
from engine.kernels.search.workspace import HAND, WORK, new_workspace
from engine.limits import BLANK, RACK_SIZE

_find_best_plays = callee(best_plays.find_best_plays)
_value_leaves = callee(leave_values.value_leaves)
_choose_swap, _find_kept = callee(leave_values.choose_swap), callee(leave_values.find_kept)

SWAP_BELOW = 20  # points: a swap all but never beats a play that scores this much
TILE_COST, DELAY_COST = 2, 8  # once the bag is empty: of a kept tile, and of not going out


Choice = tuple[int, int, int, int]  # a move's code, span, score and equity


class LeaveTable(NamedTuple):
    """The arrays of a `Leaves`."""

    groups: Array
    longest: int
    balance: Array


class Searcher(NamedTuple):
    """Working memory. A search is quickest on a board like the one that it last saw."""

    works: Array
    slots: Array
    hands: Array
    values: Array  # of keeping each subset of the rack
    row: Array  # for one play, or one turn's log


LEAVES = tuple_of(LeaveTable, ROWS, INT, ROWS)
SEARCHER = tuple_of(Searcher, array_of(WORK), array_of(SLOT), array_of(HAND), INTS, ROWS)


def new_searcher() -> Searcher:
    return Searcher(
        *new_workspace(), np.zeros(SUBSETS, np.int64), np.zeros((1, LOG_COLUMNS), np.int64)
    )


@inlined
def rack_points(state: Record, rack: int) -> int:
    points = 0
    for index in range(RACK_SIZE):
        points += state.values[min(tile_at(rack, index), BLANK)]
    return points


@inlined
def swing(state: Record) -> int:
    """How often a tile that is left counts in the lead of the seat that goes out."""
    return int(state.out_gain + state.out_loss)


@kernel
def price_tiles(state: Record, rack: int, each: int, values: Array) -> None:
    """Make a kept tile cost what it would if another seat went out, and `each` more."""
    values[0] = 0
    for index in range(tile_count(rack)):
        cost = (swing(state) * state.values[tile_at(rack, index)] + each) * EQUITY_UNIT
        for subset in range(1 << index):
            values[subset + (1 << index)] = values[subset] - cost


@kernel
def value_closing(state: Record, seat: int, others: int, values: Array) -> None:
    """The leaves when nothing more will be drawn, and the other racks hold `others` points."""
    price_tiles(state, state.racks[seat], TILE_COST, values)
    values[0] = (swing(state) * others + DELAY_COST) * EQUITY_UNIT


@inlined
def others_points(state: Record, seat: int) -> int:
    points = 0
    for other in range(state.players):
        points += rack_points(state, state.racks[other]) * (other != seat)
    return points


@inlined
def value_rack(states: Array, seat: int, leaves: LeaveTable, values: Array) -> None:
    _value_leaves(states, seat, leaves.groups, leaves.longest, leaves.balance, values)


@inlined
def search(states: Array, tables: Tables, seat: int, searcher: Searcher, plays: Array) -> int:
    """`find_best_plays`, by the searcher's values."""
    return _find_best_plays(
        states, tables, seat, searcher.values, searcher.works, searcher.slots, searcher.hands, plays
    )


@entry(STATES, TABLES, INT, LEAVES, SEARCHER)
def best_play(
    states: Array, tables: Tables, seat: int, leaves: LeaveTable, searcher: Searcher
) -> tuple[int, int, int, int, int]:
    """What `search` returns for one play, and that play's columns. `leaves` may have no rows."""
    if len(leaves.groups):
        value_rack(states, seat, leaves, searcher.values)
    else:
        searcher.values[:] = 0
    found, row = search(states, tables, seat, searcher, searcher.row), searcher.row[0]
    return found, row[CODE], row[SPAN], row[SCORE], row[EQUITY]


@kernel
def borrow_lines(state: Record, source: Searcher, target: Searcher) -> None:
    """Copy the slots that the source has for this board, which is quicker than building them."""
    theirs, ours = source.works[0], target.works[0]
    for line in range(LINES):
        if ours.stamps[line] != state.stamps[line] == theirs.stamps[line]:
            ours.stamps[line], ours.limited[line] = theirs.stamps[line], theirs.limited[line]
            count = ours.slot_counts[line] = theirs.slot_counts[line]
            for position in range(SIDE):
                ours.allowed[line, position] = theirs.allowed[line, position]
            for index in range(line * SLOTS_PER_LINE, line * SLOTS_PER_LINE + count):
                target.slots[index] = source.slots[index]


@inlined
def searchable(rack: int) -> int:
    """The rack without the blanks that are too many for `search`."""
    while tile_at(rack, MOST_BLANKS) == BLANK:
        rack = take_from_rack(rack, BLANK)
    return rack


@entry(STATES, INT, LEAVES, INTS)
def value_kept(states: Array, seat: int, leaves: LeaveTable, values: Array) -> None:
    """What keeping each subset of a seat's rack is worth, whether or not the bag is empty."""
    state = states[0]
    if state.bag_size:
        value_rack(states, seat, leaves, values)
    else:
        value_closing(state, seat, others_points(state, seat), values)


_value_kept = callee(value_kept)


@kernel
def value_choices(states: Array, seat: int, leaves: LeaveTable, values: Array) -> int:
    """Make a seat's rack `searchable` and value its subsets. Return the rack to put back."""
    whole: int = states[0].racks[seat]
    states[0].racks[seat] = searchable(whole)
    _value_kept(states, seat, leaves, values)
    return whole


@kernel
def leave_of(states: Array, seat: int, leaves: LeaveTable, searcher: Searcher, moves: Array) -> int:
    """The value of what the first of these moves keeps."""
    kept = searcher.row[0, DRAWN:]  # no play has this column
    _value_kept(states, seat, leaves, searcher.values)
    _find_kept(states[0].racks[seat], moves[:1], kept)
    return int(searcher.values[kept[0]])


@kernel
def find_swap(state: Record, seat: int, values: Array, row: Array) -> bool:
    """Write the swap that keeps the most value, if any is legal."""
    most = state.swap_limits[min(state.bag_size, RACK_SIZE)]
    code, equity = _choose_swap(state.racks[seat], most, values)
    if code:
        row[CODE], row[SPAN], row[SCORE], row[EQUITY] = code, 0, 0, equity
    return code != 0


@inlined
def stalls(state: Record, span: int, score: int) -> bool:
    return bool(not score and (not span or state.zero_play_stalls))


@kernel
def _must_score(state: Record, seat: int) -> bool:
    """Whether stalling could end the game before the seat's next turn, and it might not win."""
    if state.stalled + state.players < state.stall_limit:
        return False
    least = state.scores[seat] - state.stall_loss * rack_points(state, state.racks[seat])
    rivals = 0
    for other in range(state.players):
        rivals += other != seat and state.scores[other] >= least
    return rivals > 0


@kernel
def highest_score(
    states: Array, tables: Tables, seat: int, leaves: LeaveTable, searcher: Searcher
) -> Choice:
    """The play that scores most, with its equity. Its span is 0 if there is none."""
    state, row = states[0], searcher.row[0]
    whole, state.racks[seat] = state.racks[seat], searchable(state.racks[seat])
    searcher.values[:] = 0
    if not search(states, tables, seat, searcher, searcher.row):
        row[CODE], row[SPAN], row[SCORE] = 0, 0, 0
    equity = row[SCORE] * EQUITY_UNIT + leave_of(states, seat, leaves, searcher, searcher.row)
    state.racks[seat] = whole
    return row[CODE], row[SPAN], row[SCORE], equity


@entry(STATES, TABLES, INT, LEAVES, SEARCHER)
def choose_move(
    states: Array, tables: Tables, seat: int, leaves: LeaveTable, searcher: Searcher
) -> Choice:
    """A seat's best play or swap, or else a pass. It does not stall into a loss if it can play."""
    state, row = states[0], searcher.row[0]
    whole = value_choices(states, seat, leaves, searcher.values)
    play = 0, 0, 0, searcher.values[(1 << tile_count(state.racks[seat])) - 1]
    if search(states, tables, seat, searcher, searcher.row):
        play = row[CODE], row[SPAN], row[SCORE], row[EQUITY]
    best = play
    may_swap = play[SCORE] < SWAP_BELOW and find_swap(state, seat, searcher.values, row)
    if may_swap and (row[EQUITY] > play[EQUITY] or not play[SPAN]):
        best = row[CODE], row[SPAN], row[SCORE], row[EQUITY]
    state.racks[seat] = whole
    if not (play[SPAN] and stalls(state, best[SPAN], best[SCORE]) and _must_score(state, seat)):
        return best
    if stalls(state, play[SPAN], play[SCORE]):
        return highest_score(states, tables, seat, leaves, searcher)
    return play
