"""Replaying a game, and valuing each rack that was drawn beside racks that could have been.

A draw is valued at its owner's next turn, and the deal on the first board. Nothing that enters a
value may depend on the draw. The moves in between and the tiles that the others kept cannot. The
tiles that they have drawn since do, so their racks are never read except to be pooled.
"""

from typing import NamedTuple

import numpy as np

from engine.kernels.ahead.choosing import value_rack
from engine.kernels.ahead.model import chance_ahead, prospect
from engine.kernels.ahead.rollouts import BENCH, BY_EQUITY, BY_SCORE, Bench, choose_as, play_on
from engine.kernels.jit import callee, entry, kernel
from engine.kernels.layout import (
    BLANK,
    CODE,
    DRAWN,
    EQUITY,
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
from engine.kernels.turns import bag
from engine.kernels.turns.bag import draw
from engine.kernels.turns.turn import make_move
from engine.limits import MAX_PLAYERS, RACK_SIZE

_make_move, _shuffle_and_deal = callee(make_move), callee(bag.shuffle_and_deal)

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
RACK = np.dtype(
    [
        ("tiles", "i8"),
        ("equity", "i8"),  # of its best move, where that decides its worth
        ("points", "f8"),  # what it is worth
        ("chances", "f8", MAX_PLAYERS),  # of finishing ahead of each seat
    ],
    align=True,
)

# Fitted to 4,000 `classic` games of Keeper against Sharp, on seeds 101 and 102.
_LOSS_TO_COME = 0.15  # of a seat's loss per turn so far, for each tile left to play
_SURER = 4  # than a bot's rollout: with two seats, this one has the true racks and their styles
_USUAL_DRAW = 4  # tiles
_TO_THE_END = 10_000  # plies


class Kit(NamedTuple):
    """Working memory. Racks are tried in the bench's first trial."""

    bench: Bench
    urns: Array  # a state with no players, to draw racks from
    seats: Array
    numbers: Array  # one for each seat
    pool: Array
    rollouts: int  # for each sample near the end of the bag. With none, a rack's best move decides


_KIT = tuple_of(Kit, BENCH, STATES, array_of(SEAT), INTS, INTS, INT)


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
def _value_turn(
    kit: Kit, tables: Tables, state: Record, seat: int, turn: int, rack: Record
) -> None:
    """Value a rack by its best move."""
    bench, players = kit.bench, state.players
    bench.trials[0].racks[seat] = rack.tiles
    _, _, score, rack.equity = choose_as(bench.styles[seat], tables, bench, seat, bench.first)
    leave = rack.equity / EQUITY_UNIT - score
    rack.points = score + leave * min(1, 0.5 + state.bag_size / 20)  # which fades with the bag
    to_come = _LOSS_TO_COME * (2 * state.bag_size / players + 7) / (2 * turn / players + 4)
    for each in range(players):
        own = kit.seats[each]
        bench.seats[each].score = state.scores[each] - to_come * own.off_equity / EQUITY_UNIT
        bench.seats[each].held = own.kept_value / EQUITY_UNIT
    bench.seats[seat].score += score
    bench.seats[seat].held = leave
    left = max(state.bag_size - _USUAL_DRAW, 1)
    prospect(bench.models[0], bench.seats, players, seat, (seat + 1) % players, left)
    for other in range(players):
        rack.chances[other] = chance_ahead(bench.seats, seat, other)


@kernel
def _play_out(kit: Kit, tables: Tables, state: Record, seat: int, tiles: int, seed: int) -> float:
    """Deal the others what they have not kept, and return what the seat gains on their mean."""
    trial, pool = kit.bench.trials[0], kit.pool
    kit.bench.trials[0] = state
    _count_bag(pool, state)
    for each in range(state.players):
        trial.racks[each] = tiles if each == seat else kit.seats[each].kept
        kit.numbers[each] = tile_count(state.racks[each]) - tile_count(trial.racks[each])
        _count(pool, state.racks[each], 1)
        _count(pool, trial.racks[each], -1)
    _fill_bag(trial, pool)
    _shuffle_and_deal(kit.bench.trials, seed, kit.numbers)
    play_on(tables, kit.bench, seat, _TO_THE_END)
    gain = state.players * (trial.scores[seat] - state.scores[seat])
    for each in range(state.players):
        gain -= trial.scores[each] - state.scores[each]
        kit.bench.seats[each].standing *= _SURER / (state.players - 1) ** 2
    return float(gain / (state.players - 1))


@kernel
def _value_ending(
    kit: Kit, tables: Tables, state: Record, seat: int, seed: int, times: int, rack: Record
) -> None:
    """Value a rack by the mean of its rollouts."""
    for time in range(times):
        rack.points += _play_out(kit, tables, state, seat, rack.tiles, seed + time) / times
        for other in range(state.players):
            rack.chances[other] += chance_ahead(kit.bench.seats, seat, other) / times


@kernel
def _weigh(
    kit: Kit, tables: Tables, state: Record, seat: int, turn: int, seed: int, racks: Array
) -> None:
    """Value the seat's rack, and then as many others as there is room for.

    They come one after another from one shuffle of the bag, so each tile gets its fair share.
    """
    own, urn = kit.seats[seat], kit.urns[0]
    _fill_bag(urn, own.bag)
    if not 0 < own.drew < urn.bag_size:
        return
    kit.bench.trials[0] = state
    urn.bag_size, is_late = 0, kit.rollouts > 0 and 0 < state.bag_size <= RACK_SIZE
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
        if earlier < number and not (is_late and earlier):  # more rollouts make a better mean
            racks[number] = racks[earlier]
            continue
        if is_late:
            # The samples' noise averages out between them, so the rack drawn needs as many as all.
            times = kit.rollouts * (1 if number else len(racks))
            _value_ending(kit, tables, state, seat, seed + ((number + 1) << 20), times, rack)
        elif state.bag_size:
            _value_turn(kit, tables, state, seat, turn, rack)
        else:
            _value_ending(kit, tables, state, seat, seed, 1, rack)


@kernel
def _move(
    kit: Kit, tables: Tables, states: Array, move: Array, valued: Record, is_valued: bool
) -> bool:
    """Make a move, and note what its seat kept, what it drew from and how it plays.

    If its rack `is_valued` on this board, that spares a search.
    """
    state, bench = states[0], kit.bench
    seat, log, values = state.mover, bench.first.row, bench.first.values
    own, has_bag = kit.seats[seat], state.bag_size > 0
    bench.trials[0] = state
    by_equity = by_score = valued.equity
    for style in (BY_EQUITY, BY_SCORE):
        if has_bag and not (is_valued and style == bench.styles[seat]):
            best = choose_as(style, tables, bench, seat, bench.first)[EQUITY]
            by_equity, by_score = (by_equity, best) if style == BY_SCORE else (best, by_score)
    _count_bag(own.bag, state)
    if _make_move(states, tables, log, 0, move[CODE], move[SPAN]) == REFUSED:
        return False
    drawn = log[0, DRAWN]
    own.kept, own.drew = state.racks[seat], tile_count(drawn)
    for index in range(own.drew):
        own.kept = take_from_rack(own.kept, tile_at(drawn, index))
    bench.trials[0].racks[seat] = own.kept
    value_rack(bench.trials, seat, bench.leaves, values)
    own.kept_value = values[(1 << tile_count(own.kept)) - 1]
    if has_bag:
        equity = log[0, SCORE] * EQUITY_UNIT + own.kept_value
        own.off_equity += abs(by_equity - equity)
        own.off_score += abs(by_score - equity)
        bench.styles[seat] = BY_SCORE if own.off_score < own.off_equity else BY_EQUITY
    return True


@entry(STATES, TABLES, _KIT, ROWS, INT, array_of(RACK, 2))
def weigh_draws(
    states: Array, tables: Tables, kit: Kit, moves: Array, seed: int, racks: Array
) -> int:
    """Play a new game's moves, and return how many were legal.

    `racks` comes zeroed, with a row for each seat's deal and then for each move.
    A seat's `kept` comes with what it held before the deal.
    """
    state = states[0]
    for seat in range(state.players):
        own = kit.seats[seat]
        own.kept_value, own.off_equity, own.off_score = 0, 0, 0
        kit.bench.styles[seat] = BY_EQUITY
        own.drew = tile_count(state.racks[seat]) - tile_count(own.kept)
        _count_bag(own.bag, state)
        for later in range(seat, state.players):
            _count(own.bag, state.racks[later], 1)
            _count(own.bag, kit.seats[later].kept, -1)
    # The deal cannot wait for its seat's turn: a bot sees it at once, and may forfeit on it.
    for seat in range(state.players):
        _weigh(kit, tables, state, seat, 0, seed + (seat << 32), racks[seat])
    for number in range(len(moves) + 1):  # the last is the turn that was forfeited, if any was
        if number >= state.players and state.ending == PLAYING:
            _weigh(kit, tables, state, state.mover, number, seed + (number << 32), racks[number])
        valued = racks[number, 0]
        is_valued = number >= state.players and valued.equity != 0
        if number < len(moves) and not _move(kit, tables, states, moves[number], valued, is_valued):
            return number
    return len(moves)
