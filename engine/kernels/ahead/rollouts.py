"""Trying moves: deal the hidden tiles, make the move, and let every seat play on by equity.

Every move meets the same **deals**. Each seat draws from its own end of the bag, so it gets much
the same tiles whichever move was tried, and most of the luck cancels between moves.
"""

from typing import NamedTuple

import numpy as np

from engine.kernels.ahead import choosing, endgame
from engine.kernels.ahead.choosing import (
    LEAVES,
    SEARCHER,
    Choice,
    LeaveTable,
    Searcher,
    borrow_lines,
    highest_score,
    leave_of,
)
from engine.kernels.ahead.endgame import NONE, SOLVER, Solver
from engine.kernels.ahead.endgame_moves import LISTER, Lister
from engine.kernels.ahead.model import MODELS, SEAT, final_prospect, prospect
from engine.kernels.jit import callee, entry, inlined, kernel
from engine.kernels.layout import (
    CODE,
    EQUITY_UNIT,
    INT,
    INTS,
    PLAYING,
    REFUSED,
    ROWS,
    SPAN,
    STATE,
    STATES,
    TABLES,
    Array,
    Record,
    Tables,
    array_of,
    tuple_of,
)
from engine.kernels.packing import add_to_rack, tile_at, tile_count
from engine.kernels.turns import bag, turn
from engine.kernels.turns.bag import draw
from engine.kernels.turns.turn import rack_after
from engine.limits import MAX_PLAYERS, MAX_TILES, RACK_SIZE

_choose_move, _solve_endgame = callee(choosing.choose_move), callee(endgame.solve_endgame)
_make_move, _shuffle_and_deal = callee(turn.make_move), callee(bag.shuffle_and_deal)

DEAL = np.dtype(
    [
        ("racks", "i8", MAX_PLAYERS),
        ("random", "u8"),
        ("bag_middle", "i8"),
        ("bag", "i1", MAX_TILES),
    ],
    align=True,
)
OUTCOME = np.dtype([("chance", "f8"), ("spread", "f8"), ("positions", "i8")])
# How a seat plays. The first plays by equity too, until a two-player endgame, which it searches.
SEARCHING, BY_EQUITY, BY_SCORE = range(3)
_MADE = 1  # in `trials`, the state after the move being tried
_STEPS = 1 << 16  # outcomes are rounded to these, so that their sums are exact in any order


class Bench(NamedTuple):
    """What rollouts play by, and their working memory."""

    leaves: LeaveTable
    models: Array
    solver: Solver
    lister: Lister
    first: Searcher  # stays on the board that the tried move makes
    later: Searcher
    styles: Array  # one for each seat
    trials: Array = np.zeros(2, STATE)
    seats: Array = np.zeros(MAX_PLAYERS, SEAT)


BENCH = tuple_of(
    Bench, LEAVES, MODELS, SOLVER, LISTER, SEARCHER, SEARCHER, INTS, STATES, array_of(SEAT)
)


@kernel
def _take_from_bag(state: Record, tile: int) -> bool:
    for index in range(state.bag_size):
        if state.bag[index] == tile:
            state.bag_size -= 1
            for later in range(index, state.bag_size):
                state.bag[later] = state.bag[later + 1]
            return True
    return False


@entry(STATES, INTS, ROWS, INT, STATES, INTS, array_of(DEAL))
def deal_hidden(
    pooled: Array, sizes: Array, known: Array, seed: int, trials: Array, wanted: Array, deals: Array
) -> None:
    """Fill the racks of a state whose hidden tiles are all in its bag, once for each deal.

    A seat first gets its `known` tiles, as far as an earlier seat has left them.
    """
    trial = trials[0]
    for number in range(len(deals)):
        trials[0] = pooled[0]
        for seat in range(trial.players):
            for index in range(tile_count(known[number, seat])):
                tile = tile_at(known[number, seat], index)
                if _take_from_bag(trial, tile):
                    trial.racks[seat] = add_to_rack(trial.racks[seat], tile)
            wanted[seat] = sizes[seat] - tile_count(trial.racks[seat])
        _shuffle_and_deal(trials, seed + number, wanted)
        deals[number].random, deals[number].bag_middle = trial.random, trial.bag_middle
        for seat in range(MAX_PLAYERS):
            deals[number].racks[seat] = trial.racks[seat]
        for index in range(trial.bag_size):
            deals[number].bag[index] = trial.bag[index]


@kernel
def _begin(state: Record, tables: Tables, bench: Bench, move: Array, deal: Record) -> None:
    """Make the move in a deal. Most plays do the same in every deal but for their draw."""
    trial, seat = bench.trials[0], state.mover
    is_made = state.bag_size > 0 and bench.trials[_MADE].stalled == 0
    bench.trials[0] = bench.trials[_MADE] if is_made else state
    trial.bag_size, trial.bag_middle = state.bag_size, deal.bag_middle
    trial.random = deal.random
    for each in range(state.players):
        trial.racks[each] = deal.racks[each]
    for index in range(state.bag_size):
        trial.bag[index] = deal.bag[index]
    if is_made:
        trial.racks[seat] = rack_after(trial.racks[seat], move[CODE])
        draw(trial, seat, RACK_SIZE - tile_count(trial.racks[seat]))
    else:
        _make_move(bench.trials, tables, bench.first.row, 0, move[CODE], move[SPAN])


@inlined
def choose_as(style: int, tables: Tables, bench: Bench, seat: int, searcher: Searcher) -> Choice:
    """A seat's move in `trials[0]`."""
    if style == BY_SCORE:
        play = highest_score(bench.trials, tables, seat, bench.leaves, searcher)
        if play[SPAN]:
            return play
    return _choose_move(bench.trials, tables, seat, bench.leaves, searcher)


@kernel
def play_on(tables: Tables, bench: Bench, seat: int, plies: int) -> tuple[tuple[float, float], int]:
    """The seat's prospect after `plies` more moves in `trials[0]`, and the positions it took.

    Leaves mean nothing once the bag is empty, so a game that gets there is played to its end.
    """
    trial, seats, positions, is_sure = bench.trials[0], bench.seats, 0, True
    model, solver = bench.models[0], bench.solver
    while trial.ending == PLAYING:
        mover, searcher = trial.mover, bench.later if positions else bench.first
        if positions >= plies and trial.bag_size:
            for each in range(trial.players):
                seats[each].score = trial.scores[each]
            return prospect(model, seats, trial.players, seat, mover, trial.bag_size), positions
        if positions:
            borrow_lines(trial, bench.first, bench.later)
        if trial.players == 2 and not trial.bag_size and bench.styles[mover] == SEARCHING:
            _solve_endgame(bench.trials, tables, solver, bench.lister, bench.later)
            trial.scores[mover] += solver.entries[NONE].gain
            positions += solver.searches[0].positions
            is_sure = solver.entries[NONE].proven
            break
        code, span, score, equity = choose_as(bench.styles[mover], tables, bench, mover, searcher)
        seats[mover].held = equity / EQUITY_UNIT - score
        positions, is_sure = positions + 1, False
        if positions >= plies and score and tile_count(code) < trial.bag_size:  # no need to lay it
            trial.scores[mover] += score
            trial.bag_size -= tile_count(code)
            trial.mover = (mover + 1) % trial.players
        else:
            _make_move(bench.trials, tables, searcher.row, 0, code, span)
    for each in range(trial.players):
        seats[each].score = trial.scores[each]
    return final_prospect(model, seats, trial.players, seat, is_sure), positions


@entry(STATES, TABLES, BENCH, INT, ROWS, array_of(DEAL), array_of(OUTCOME, 2))
def roll_out(
    states: Array,
    tables: Tables,
    bench: Bench,
    plies: int,
    moves: Array,
    deals: Array,
    outcomes: Array,
) -> int:
    """Try each of the mover's moves on each deal. Return the first illegal one's index, or -1."""
    state, seat = states[0], states[0].mover
    for number in range(len(moves)):  # move by move, so that the first searcher's board stays
        move = moves[number]
        bench.trials[_MADE] = state
        made = _make_move(bench.trials[_MADE:], tables, bench.first.row, 0, move[CODE], move[SPAN])
        if made == REFUSED:
            return number
        leave = leave_of(states, seat, bench.leaves, bench.first, moves[number:]) / EQUITY_UNIT
        for sample in range(len(deals)):
            _begin(state, tables, bench, move, deals[sample])
            for each in range(state.players):
                bench.seats[each].held = leave if each == seat else bench.models[0].usual_leave
            (chance, spread), positions = play_on(tables, bench, seat, plies)
            outcome = outcomes[number, sample]
            outcome.chance = round(chance * _STEPS) / _STEPS
            outcome.spread = round(spread * 16) / 16
            outcome.positions = max(positions, 1)
    return -1
