"""A seat's best moves by the learnt evaluation: those best by equity, each corrected by a weighted
sum of its features. The first of them sets the scale, and keeps its equity.

The other racks are read only to be pooled or counted.
"""

from typing import NamedTuple

import numpy as np

from engine.kernels.ahead.choosing import (
    LEAVES,
    SEARCHER,
    LeaveTable,
    Searcher,
    borrow_lines,
    find_swap,
    leave_of,
    rack_points,
    search,
    searchable,
    stalls,
    value_choices,
)
from engine.kernels.ahead.closing import describe_closing
from engine.kernels.ahead.features import describe_board, describe_leave
from engine.kernels.ahead.model import (
    FEATURE_COUNT,
    FEATURES,
    MODELS,
    PER_LETTER,
    PER_POINT,
    SEAT,
    final_prospect,
    prospect,
)
from engine.kernels.ahead.network import PASS
from engine.kernels.ahead.openings import SURVEY, sums_of, survey_line
from engine.kernels.ahead.pool import POOL, TILES, fill_pool
from engine.kernels.jit import callee, entry, inlined, kernel
from engine.kernels.layout import (
    CODE,
    EQUITY,
    EQUITY_UNIT,
    FLOATS,
    INT,
    LINES,
    PLAY_COLUMNS,
    ROWS,
    SCORE,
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
from engine.kernels.packing import tile_count
from engine.kernels.turns import board
from engine.kernels.turns.turn import rack_after
from engine.limits import MAX_PLAYERS, RACK_SIZE

_force_play = callee(board.force_play)

CHANCE, CHANCE_UNIT = PLAY_COLUMNS, 1 << 16  # one more column for each move
_BEFORE, _AFTER, _LINE = range(LINES, LINES + 3)  # rows of `surveys`, after one for each line


class Desk(NamedTuple):
    """Working memory. `features` and `numbers` are the same bytes, with a row for each move."""

    trials: Array
    pools: Array
    passes: Array
    seats: Array
    surveys: Array
    features: Array
    numbers: Array


_DESK = tuple_of(
    Desk, STATES, *map(array_of, (POOL, PASS, SEAT)), FLOATS, array_of(FEATURES), FLOATS
)


def new_desk(moves: int) -> Desk:
    numbers = np.zeros((moves, FEATURE_COUNT))
    memory = np.zeros(1, STATE), np.zeros(1, POOL), np.zeros(1, PASS), np.zeros(MAX_PLAYERS, SEAT)
    return Desk(*memory, np.zeros((_LINE + 1, SURVEY)), numbers.reshape(-1).view(FEATURES), numbers)


@kernel
def _list_moves(
    states: Array,
    tables: Tables,
    seat: int,
    leaves: LeaveTable,
    searcher: Searcher,
    margin: int,
    moves: Array,
) -> int:
    """The plays and the swap within the margin, and a pass if it is alone or would end the game."""
    state, work = states[0], searcher.works[0]
    rack = value_choices(states, seat, leaves, searcher.values)
    work.margin = max(margin, 1)
    found = search(states, tables, seat, searcher, moves[: len(moves) - 2])
    work.margin = 0
    while found and moves[found - 1, EQUITY] < moves[0, EQUITY] - margin:
        found -= 1
    plays, is_last = found, state.stalled + 1 >= state.stall_limit
    if find_swap(state, seat, searcher.values, moves[found]):
        found += not plays or moves[found, EQUITY] >= moves[0, EQUITY] - margin
    if not found or is_last:
        idle = moves[found]
        idle[CODE], idle[SPAN], idle[SCORE] = 0, 0, 0
        idle[EQUITY] = searcher.values[(1 << tile_count(state.racks[seat])) - 1]
        found += 1
    state.racks[seat] = rack
    return found


@inlined
def _survey(
    state: Record,
    tables: Tables,
    model: Record,
    desk: Desk,
    searcher: Searcher,
    line: int,
    row: int,
) -> None:
    work, pool, scratch = searcher.works[0], desk.pools[0], desk.passes[0]
    survey_line(state, tables, model, work, searcher.slots, line, pool, scratch, desk.surveys[row])


@kernel
def _survey_after(
    state: Record, tables: Tables, model: Record, desk: Desk, spare: Searcher, move: Array
) -> None:
    desk.trials[0] = state
    if move[SPAN]:
        _force_play(desk.trials, tables, move[CODE], move[SPAN])
    trial, surveys = desk.trials[0], desk.surveys
    for index in range(sums_of(state.letters + 1)):
        surveys[_AFTER, index] = surveys[_BEFORE, index]
    for line in range(LINES):
        if trial.stamps[line] != state.stamps[line]:
            _survey(trial, tables, model, desk, spare, line, _LINE)
            for index in range(sums_of(state.letters + 1)):
                surveys[_AFTER, index] += surveys[_LINE, index] - surveys[line, index]


@kernel
def _survey_before(
    state: Record, tables: Tables, model: Record, desk: Desk, searcher: Searcher
) -> None:
    surveys = desk.surveys
    for index in range(sums_of(state.letters + 1)):
        surveys[_BEFORE, index] = 0
    for line in range(LINES):
        _survey(state, tables, model, desk, searcher, line, line)
        for index in range(sums_of(state.letters + 1)):
            surveys[_BEFORE, index] += surveys[line, index]


@kernel
def _prospect_after(
    state: Record, model: Record, desk: Desk, seat: int, move: Array, gain: float
) -> tuple[float, float]:
    """If the game goes on. `gain` is what the evaluation adds to the move's equity."""
    placed = tile_count(move[CODE]) * (move[SPAN] != 0)
    bag = max(state.bag_size - placed, 0)
    for each in range(state.players):
        desk.seats[each].score = state.scores[each]
        desk.seats[each].held = model.usual_leave if bag else tile_count(state.racks[each])
    own = desk.seats[seat]
    own.score += move[SCORE] + gain
    own.held = (
        move[EQUITY] / EQUITY_UNIT - move[SCORE] if bag else own.held - placed + state.bag_size
    )
    return prospect(model, desk.seats, state.players, seat, (seat + 1) % state.players, bag)


@kernel
def _prospect_if_over(
    state: Record, model: Record, desk: Desk, seat: int, move: Array
) -> tuple[float, float]:
    """If the game ends on this move's scores."""
    mean, seats = desk.pools[0].mean, desk.seats
    kept = rack_after(state.racks[seat], move[CODE])
    is_out = not (kept or state.bag_size)
    loss, gain = (state.out_loss, state.out_gain) if is_out else (state.stall_loss, 0)
    own = rack_points(state, kept) + mean * min(tile_count(move[CODE]), state.bag_size)
    others = 0.0
    for each in range(state.players):
        left = mean * tile_count(state.racks[each]) * (each != seat)
        seats[each].score, others = state.scores[each] - loss * left, others + left
    seats[seat].score += move[SCORE] - loss * own + gain * others
    return final_prospect(
        model, seats, state.players, seat, not state.bag_size and state.players == 2
    )


@kernel
def _settle(state: Record, model: Record, desk: Desk, seat: int, move: Array, gain: float) -> None:
    """Write a move's value and chance. One that lets the game stall is worth that ending."""
    chance, lead = _prospect_after(state, model, desk, seat, move, gain)
    turns_left = state.players
    if stalls(state, move[SPAN], move[SCORE]):
        turns_left = state.stall_limit - state.stalled - 1
    if tile_count(move[CODE]) == tile_count(state.racks[seat]) and not state.bag_size:
        chance, _ = _prospect_if_over(state, model, desk, seat, move)
    elif turns_left < state.players:
        final, final_lead = _prospect_if_over(state, model, desk, seat, move)
        if not turns_left or final < chance:  # else the others would not let it happen
            surer = model.per_final_point / model.wins[state.bag_size, PER_POINT]
            chance, gain = final, gain + final_lead * surer - lead
    move[EQUITY] += round(gain * EQUITY_UNIT)
    move[CHANCE] = round(chance * CHANCE_UNIT)


@entry(STATES, TABLES, INT, LEAVES, MODELS, SEARCHER, SEARCHER, _DESK, INT, ROWS, ROWS)
def judge_moves(
    states: Array,
    tables: Tables,
    seat: int,
    leaves: LeaveTable,
    models: Array,
    searcher: Searcher,
    spare: Searcher,
    desk: Desk,
    margin: int,
    also: Array,
    moves: Array,
) -> int:
    """Fill `moves` and return their number. It has two rows more than the plays wanted, and one
    for each move of `also`, which come last whatever their equity."""
    state, model, pool = states[0], models[0], desk.pools[0]
    found = _list_moves(
        states, tables, seat, leaves, searcher, margin, moves[: len(moves) - len(also)]
    )
    for given in also:
        move = moves[found]
        move[CODE], move[SPAN], move[SCORE] = given[CODE], given[SPAN], given[SCORE]
        leave = leave_of(states, seat, leaves, searcher, moves[found:])
        move[EQUITY], found = given[SCORE] * EQUITY_UNIT + leave, found + 1
    fill_pool(state, model, seat, pool)
    ahead = 2 * _prospect_after(state, model, desk, seat, moves[0], 0.0)[0] - 1
    used = FEATURE_COUNT - PER_LETTER * (TILES - 1 - state.letters)
    if found > 1:
        _survey_before(state, tables, model, desk, searcher)
    for number in range(found):
        move, numbers, gain = moves[number], desk.numbers[number], 0.0
        if found > 1:
            kept = rack_after(state.racks[seat], move[CODE])
            for index in range(used):
                numbers[index] = 0
            features = desk.features[number]
            describe_leave(state, model, pool, move, kept, features)
            _survey_after(state, tables, model, desk, spare, move)
            describe_board(state, pool, desk.surveys[_AFTER], kept, ahead, features)
            if state.bag_size <= RACK_SIZE:
                trial = desk.trials[0]
                trial.racks[seat] = searchable(kept)
                trial.bag_size -= min(tile_count(move[CODE]) * (move[SPAN] != 0), state.bag_size)
                borrow_lines(trial, searcher, spare)
                describe_closing(
                    desk.trials, tables, seat, state.bag_size, pool, leaves, spare, features
                )
            for index in range(used * (number > 0)):
                gain += model.weights[index] * (numbers[index] - desk.numbers[0, index])
        _settle(state, model, desk, seat, move, gain)
    return found
