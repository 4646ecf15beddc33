"""Replaying a game, and valuing each rack that was drawn beside racks that could have been.

A draw is valued at its owner's next turn, and the deal on the first board. Nothing that enters a
value may depend on the draw. The moves in between and the tiles that the others kept cannot. The
tiles that they have drawn since do, so their racks are never read except to be pooled.
"""

from typing import NamedTuple

import numpy as np

from engine.kernels.ahead.choosing import (
    LEAVES,
    SEARCHER,
    SWAP_BELOW,
    LeaveTable,
    Searcher,
    others_points,
    search,
    searchable,
    value_closing,
    value_rack,
)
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
    tuple_of,
)
from engine.kernels.packing import take_from_rack, tile_at, tile_count
from engine.kernels.search import leave_values
from engine.kernels.search.leave_values import best_kept
from engine.kernels.turns import bag, turn
from engine.kernels.turns.bag import draw
from engine.limits import MAX_PLAYERS, RACK_SIZE

_find_kept = callee(leave_values.find_kept)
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


class Kit(NamedTuple):
    """Leave values, and working memory."""

    leaves: LeaveTable
    searcher: Searcher
    greedy: Searcher  # the same, but its values stay zero
    trials: Array  # a state to try racks in
    urns: Array  # a state with no players, to draw them from
    seats: Array
    numbers: Array  # one for each seat
    pool: Array


_KIT = tuple_of(Kit, LEAVES, SEARCHER, SEARCHER, STATES, STATES, array_of(SEAT), INTS, INTS)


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
    value_rack(kit.trials, seat, kit.leaves, kit.searcher.values)
    whole: int = kit.searcher.values[(1 << tile_count(rack)) - 1]
    return whole


@kernel
def _search(kit: Kit, tables: Tables, seat: int, greedy: bool) -> bool:
    searcher = kit.greedy if greedy else kit.searcher
    return search(kit.trials, tables, seat, searcher, searcher.row) > 0


@kernel
def _best_move(kit: Kit, tables: Tables, seat: int, rack: int, greedy: bool) -> tuple[int, int]:
    """The points and the leave of the best move, by score if `greedy` and else by equity."""
    rack = searchable(rack)
    points, leave = 0, _value_rack(kit, seat, rack)
    row, values = kit.searcher.row, kit.searcher.values
    if _search(kit, tables, seat, greedy):
        _find_kept(rack, row, kit.numbers)
        points, leave = row[0, SCORE] * EQUITY_UNIT, values[kit.numbers[0]]
        if greedy or points >= SWAP_BELOW * EQUITY_UNIT:
            return points, leave
    trial, size = kit.trials[0], tile_count(rack)
    fewest = size - trial.swap_limits[min(trial.bag_size, RACK_SIZE)]
    kept = best_kept(values, size, fewest, size - 1)
    if kept >= 0 and values[kept] > points + leave:
        return 0, values[kept]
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
        value_closing(trial, trial.mover, others_points(trial, trial.mover), kit.searcher.values)
        found = _search(kit, tables, trial.mover, _is_greedy(kit.seats[trial.mover]))
        row = kit.searcher.row
        _make_move(kit.trials, tables, row, 0, row[0, CODE] * found, row[0, SPAN] * found)
    gain = 0
    for each in range(state.players):
        gain += (trial.scores[seat] - state.scores[seat]) - (
            trial.scores[each] - state.scores[each]
        )
    return int(gain * EQUITY_UNIT // (state.players - 1))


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
    if _make_move(states, tables, kit.searcher.row, 0, move[CODE], move[SPAN]) == REFUSED:
        return False
    drawn = kit.searcher.row[0, DRAWN]
    own.kept, own.drew = state.racks[seat], tile_count(drawn)
    for index in range(own.drew):
        own.kept = take_from_rack(own.kept, tile_at(drawn, index))
    own.kept_value = _value_rack(kit, seat, own.kept)
    if has_bag:
        equity = kit.searcher.row[0, SCORE] * EQUITY_UNIT + own.kept_value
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
