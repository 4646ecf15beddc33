"""Replaying a game, and valuing each rack that was drawn beside racks that could have been.

A draw is valued at its owner's next turn, and the deal on the first board. Nothing that enters a
value may depend on the draw. The moves in between and the tiles that the others kept cannot. The
tiles that they have drawn since do, so their racks are never read except to be pooled.
"""

from typing import NamedTuple

import numba
import numpy as np

from engine.kernels.intrinsics import count_bits
from engine.kernels.jit import callee, entry, kernel
from engine.kernels.layout import (
    BLANK,
    CODE,
    DRAWN,
    EQUITY_UNIT,
    INT,
    INTS,
    PLAYING,
    REFUSED,
    ROWS,
    SCORE,
    SPAN,
    STATES,
    TABLES,
    Array,
    Record,
    Tables,
    array_of,
)
from engine.kernels.packing import take_from_rack, tile_at, tile_count
from engine.kernels.search import best_plays, leave_values
from engine.kernels.search.slots import SLOT
from engine.kernels.search.subsets import MOST_BLANKS
from engine.kernels.search.workspace import HAND, WORK
from engine.kernels.turns import bag, turn
from engine.kernels.turns.bag import draw
from engine.limits import MAX_PLAYERS, RACK_SIZE

_find_best_plays = callee(best_plays.find_best_plays)
_value_leaves, _find_kept = callee(leave_values.value_leaves), callee(leave_values.find_kept)
_make_move, _shuffle_and_deal = callee(turn.make_move), callee(bag.shuffle_and_deal)

SEAT = np.dtype(
    [
        ("kept", "i8"),  # at its last move
        ("kept_value", "i8"),
        ("drew", "i8"),  # how many tiles
        ("bag", "i8", BLANK + 1),  # how many of each tile they were drawn from
        # How far its moves so far were from the best by equity, and from the best by score.
        ("off_equity", "i8"),
        ("off_score", "i8"),
    ],
    align=True,
)
# A value is in equity units, like the fields here that have an entry for each seat.
RACK = np.dtype([("tiles", "i8"), ("points", "i8"), ("leave", "i8")], align=True)
DRAW = np.dtype(
    [
        ("seat", "i8"),
        ("turn", "i8"),  # at which it was valued
        ("bag_size", "i8"),  # by then
        ("greedy", "i8"),  # whether the seat has played more for score than for equity
        ("scores", "i8", MAX_PLAYERS),
        ("leaves", "i8", MAX_PLAYERS),
        ("losses", "i8", MAX_PLAYERS),  # the equity given up so far
    ],
    align=True,
)

_SWAP_BELOW = 20  # points
_TILE_COST, _DELAY_COST = 2, 8  # once the bag is empty


class Kit(NamedTuple):
    """Leave values, and working memory."""

    groups: Array
    longest: int
    balance: Array
    works: Array
    slots: Array
    hands: Array
    trials: Array  # a state to try racks in
    urns: Array  # a state with no players, to draw them from
    seats: Array
    values: Array
    zeros: Array
    row: Array  # for one play, or one turn's log
    numbers: Array  # one for each seat
    pool: Array


_KIT = numba.types.NamedTuple(
    [
        *(ROWS, INT, ROWS, array_of(WORK), array_of(SLOT), array_of(HAND), STATES, STATES),
        *(array_of(SEAT), INTS, INTS, ROWS, INTS, INTS),
    ],
    Kit,
)


@kernel
def _count(counts: Array, tiles: int, sign: int) -> None:
    for index in range(tile_count(tiles)):
        counts[tile_at(tiles, index)] += sign


@kernel
def _count_bag(counts: Array, state: Record) -> None:
    for tile in range(len(counts)):
        counts[tile] = 0
    for index in range(state.bag_size):
        counts[state.bag[index]] += 1


@kernel
def _fill_bag(state: Record, counts: Array) -> None:
    """In sorted order, so that the true one leaves no trace."""
    state.bag_size = 0
    for tile in range(len(counts)):
        for _ in range(counts[tile]):
            state.bag[state.bag_size] = tile
            state.bag_size += 1


@kernel
def _value_rack(kit: Kit, seat: int, rack: int) -> int:
    """Put a rack in the trial, and value its subsets. Return what keeping it all is worth."""
    kit.trials[0].racks[seat] = rack
    _value_leaves(kit.trials, seat, kit.groups, kit.longest, kit.balance, kit.values)
    whole: int = kit.values[(1 << tile_count(rack)) - 1]
    return whole


@kernel
def _search(kit: Kit, tables: Tables, seat: int, greedy: bool) -> bool:
    leaves = kit.zeros if greedy else kit.values
    found = _find_best_plays(
        kit.trials, tables, seat, leaves, kit.works, kit.slots, kit.hands, kit.row
    )
    return found > 0


@kernel
def _best_move(kit: Kit, tables: Tables, seat: int, rack: int, greedy: bool) -> tuple[int, int]:
    """The points and the leave of the best move, by score if `greedy` and else by equity."""
    while tile_at(rack, MOST_BLANKS) == BLANK:
        rack = take_from_rack(rack, BLANK)
    points, leave = 0, _value_rack(kit, seat, rack)
    if _search(kit, tables, seat, greedy):
        _find_kept(rack, kit.row, kit.numbers)
        points, leave = kit.row[0, SCORE] * EQUITY_UNIT, kit.values[kit.numbers[0]]
        if greedy or points >= _SWAP_BELOW * EQUITY_UNIT:
            return points, leave
    trial, size = kit.trials[0], tile_count(rack)
    fewest = size - trial.swap_limits[min(trial.bag_size, RACK_SIZE)]
    for subset in range((1 << size) - 1):
        if count_bits(subset) >= fewest and kit.values[subset] > points + leave:
            points, leave = 0, kit.values[subset]
    return points, leave


@kernel
def _is_greedy(seat: Record) -> bool:
    return bool(seat.off_score < seat.off_equity)


@kernel
def _play_out(kit: Kit, tables: Tables, state: Record, seat: int, rack: int, seed: int) -> int:
    """With the bag empty, what a rack gains on the others' mean by the end of the game."""
    trial, pool = kit.trials[0], kit.pool
    kit.trials[0] = state
    _count_bag(pool, state)
    for each in range(state.players):
        trial.racks[each] = rack if each == seat else kit.seats[each].kept
        kit.numbers[each] = tile_count(state.racks[each]) - tile_count(trial.racks[each])
        _count(pool, state.racks[each], 1)
        _count(pool, trial.racks[each], -1)
    _fill_bag(trial, pool)
    _shuffle_and_deal(kit.trials, seed, kit.numbers)
    while trial.ending == PLAYING:
        _value_closing(trial, kit.values)
        found = _search(kit, tables, trial.mover, _is_greedy(kit.seats[trial.mover]))
        _make_move(
            kit.trials, tables, kit.row, 0, kit.row[0, CODE] * found, kit.row[0, SPAN] * found
        )
    gain = 0
    for each in range(state.players):
        gain += (trial.scores[seat] - state.scores[seat]) - (
            trial.scores[each] - state.scores[each]
        )
    return int(gain * EQUITY_UNIT // (state.players - 1))


@kernel
def _value_closing(state: Record, values: Array) -> None:
    """The mover's leaves when nothing more will be drawn. A tile left counts for both sides."""
    rack, others = state.racks[state.mover], 0
    values[0] = 0
    for index in range(tile_count(rack)):
        cost = (2 * state.values[tile_at(rack, index)] + _TILE_COST) * EQUITY_UNIT
        for subset in range(1 << index):
            values[subset + (1 << index)] = values[subset] - cost
    for seat in range(state.players):
        for index in range(RACK_SIZE * (seat != state.mover)):
            others += state.values[tile_at(state.racks[seat], index)]
    values[0] = (2 * others + _DELAY_COST) * EQUITY_UNIT


@kernel
def _weigh(kit: Kit, tables: Tables, state: Record, seat: int, seed: int, racks: Array) -> None:
    """Value the seat's rack, and then as many others as there is room for.

    They come one after another from one shuffle of the bag, so each tile gets its fair share.
    """
    own, urn = kit.seats[seat], kit.urns[0]
    _fill_bag(urn, own.bag)
    if not 0 < own.drew < urn.bag_size:
        return
    kit.trials[0] = state
    urn.bag_size = 0
    for number in range(len(racks)):
        rack = racks[number]
        rack.tiles = state.racks[seat]
        if number:
            if urn.bag_size < own.drew:
                _fill_bag(urn, own.bag)
                _shuffle_and_deal(kit.urns, seed + number, kit.numbers)
            urn.racks[0] = own.kept
            draw(urn, 0, own.drew)
            rack.tiles = urn.racks[0]
        earlier = 0
        while racks[earlier].tiles != rack.tiles:
            earlier += 1
        if earlier < number:
            rack.points, rack.leave = racks[earlier].points, racks[earlier].leave
        elif state.bag_size:
            rack.points, rack.leave = _best_move(kit, tables, seat, rack.tiles, _is_greedy(own))
        else:
            rack.points = _play_out(kit, tables, state, seat, rack.tiles, seed)


@kernel
def _describe(kit: Kit, state: Record, seat: int, number: int, described: Record) -> None:
    described.seat, described.turn, described.bag_size = seat, number, state.bag_size
    described.greedy = _is_greedy(kit.seats[seat])
    for each in range(state.players):
        described.scores[each] = state.scores[each] * EQUITY_UNIT
        described.leaves[each] = kit.seats[each].kept_value
        described.losses[each] = kit.seats[each].off_equity


@kernel
def _move(
    kit: Kit, tables: Tables, states: Array, move: Array, valued: Record, is_valued: bool
) -> bool:
    """Make a move, and note what its seat kept, what it drew from and how it plays.

    If its rack `is_valued` on this board, that spares a search.
    """
    state = states[0]
    seat = state.mover
    own, has_bag = kit.seats[seat], state.bag_size > 0
    kit.trials[0] = state
    by_equity = by_score = valued.points + valued.leave
    for greedy in (False, True):
        if has_bag and not (is_valued and greedy == _is_greedy(own)):
            points, leave = _best_move(kit, tables, seat, state.racks[seat], greedy)
            by_equity, by_score = (
                (by_equity, points + leave) if greedy else (points + leave, by_score)
            )
    _count_bag(own.bag, state)
    if _make_move(states, tables, kit.row, 0, move[CODE], move[SPAN]) == REFUSED:
        return False
    drawn = kit.row[0, DRAWN]
    own.kept, own.drew = state.racks[seat], tile_count(drawn)
    for index in range(own.drew):
        own.kept = take_from_rack(own.kept, tile_at(drawn, index))
    own.kept_value = _value_rack(kit, seat, own.kept)
    if has_bag:
        equity = kit.row[0, SCORE] * EQUITY_UNIT + own.kept_value
        own.off_equity += abs(by_equity - equity)
        own.off_score += abs(by_score - equity)
    return True


@entry(STATES, TABLES, _KIT, ROWS, INT, array_of(DRAW), array_of(RACK, 2))
def weigh_draws(
    states: Array, tables: Tables, kit: Kit, moves: Array, seed: int, draws: Array, racks: Array
) -> int:
    """Play a new game's moves, and return how many were legal.

    `draws` and `racks` come zeroed, with a row for each seat's deal and then for each move.
    A seat's `kept` comes with what it held before the deal.
    """
    state = states[0]
    for seat in range(state.players):
        own = kit.seats[seat]
        own.kept_value, own.off_equity, own.off_score = 0, 0, 0
        own.drew = tile_count(state.racks[seat]) - tile_count(own.kept)
        _count_bag(own.bag, state)
        for later in range(seat, state.players):
            _count(own.bag, state.racks[later], 1)
            _count(own.bag, kit.seats[later].kept, -1)
    # The deal cannot wait for its seat's turn: a bot sees it at once, and may forfeit on it.
    for seat in range(state.players):
        _describe(kit, state, seat, 0, draws[seat])
        _weigh(kit, tables, state, seat, seed + (seat << 32), racks[seat])
    for number in range(len(moves) + 1):  # the last is the turn that was forfeited, if any was
        if number >= state.players and state.ending == PLAYING:
            _describe(kit, state, state.mover, number, draws[number])
            _weigh(kit, tables, state, state.mover, seed + (number << 32), racks[number])
        valued = racks[number, 0]
        is_valued = number >= state.players and valued.tiles != 0
        if number < len(moves) and not _move(kit, tables, states, moves[number], valued, is_valued):
            return number
    return len(moves)
