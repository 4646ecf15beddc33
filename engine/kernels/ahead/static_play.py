"""Turn after turn by seats that go by leave values alone, with no Python between them.

Whatever is unusual is left to the caller, who asks the seat's bot in the ordinary way. So the
games are the same as if it had asked for every move.
"""

from typing import NamedTuple

import numba

from engine.kernels.ahead import choosing
from engine.kernels.ahead.choosing import LEAVES, SEARCHER, LeaveTable, Searcher, searchable
from engine.kernels.intrinsics import now
from engine.kernels.jit import callee, entry
from engine.kernels.layout import (
    CODE,
    INT,
    INTS,
    PLAYING,
    ROWS,
    SPAN,
    STATES,
    TABLES,
    Array,
    Tables,
    tuple_of,
)
from engine.kernels.turns import turn as turns
from engine.limits import MAX_PLAYERS

_best_play, _choose_move = callee(choosing.best_play), callee(choosing.choose_move)
_make_move = callee(turns.make_move)

TAKEN = 2  # after CODE and SPAN in a row of `timed`: the nanoseconds that choosing took


class Players(NamedTuple):
    static: int  # a bit for each seat that plays here
    leaves: tuple[LeaveTable, ...]  # for each seat. One with no rows takes the highest score
    searcher: Searcher


_PLAYERS = tuple_of(Players, INT, numba.types.UniTuple(LEAVES, MAX_PLAYERS), SEARCHER)


@entry(STATES, TABLES, _PLAYERS, ROWS, ROWS, INTS, INT, INT, INT)
def play_static(
    states: Array,
    tables: Tables,
    players: Players,
    log: Array,
    timed: Array,
    equities: Array,
    turn: int,
    stop: int,
    nanoseconds: int,
) -> tuple[int, int]:
    """Play from `turn` until `stop`, filling a row of `log`, `timed` and `equities` for each.

    No move is made once `nanoseconds` have passed. Return the next turn, and what `make_move` last
    returned.
    """
    state, deadline = states[0], now() + nanoseconds
    outcome = state.mover
    while turn < stop and state.ending == PLAYING and (players.static >> state.mover) & 1:
        seat, started = state.mover, now()
        leaves = players.leaves[seat]
        if searchable(state.racks[seat]) != state.racks[seat]:
            break
        if len(leaves.groups):
            code, span, _, equity = _choose_move(states, tables, seat, leaves, players.searcher)
        else:
            found, code, span, _, equity = _best_play(
                states, tables, seat, leaves, players.searcher
            )
            if not found:
                break
        answered = now()
        if answered > deadline:
            break
        outcome = _make_move(states, tables, log, turn, code, span)
        timed[turn, CODE], timed[turn, SPAN], timed[turn, TAKEN] = code, span, answered - started
        equities[turn] = equity
        turn += 1
    return turn, outcome
