"""Turn after turn by seats that go by leave values alone, with no Python between them.

A rack with three blanks, or a turn that may be late, is left to the caller, who asks the seat's bot
in the ordinary way. The games are the same as if it had asked for every move.
"""

from typing import NamedTuple

import numba

from engine.kernels.ahead import choosing
from engine.kernels.ahead.choosing import LEAVES, SEARCHER, LeaveTable, Searcher, searchable
from engine.kernels.intrinsics import now
from engine.kernels.jit import callee, entry, kernel
from engine.kernels.layout import (
    CODE,
    INT,
    PLAYING,
    ROWS,
    SPAN,
    STATES,
    TABLES,
    TILES_MASK,
    Array,
    Record,
    Tables,
    tuple_of,
)
from engine.kernels.packing import tile_count
from engine.kernels.turns import turn as turns
from engine.limits import MAX_PLAYERS, RACK_SIZE, TILE_BITS

_best_play, _choose_move = callee(choosing.best_play), callee(choosing.choose_move)
_make_move = callee(turns.make_move)

TAKEN = 2  # after CODE and SPAN in a row of `timed`: the nanoseconds that choosing took


class Players(NamedTuple):
    static: int  # a bit for each seat that plays here
    leaves: tuple[LeaveTable, ...]  # for each seat. One with no rows takes the highest score
    searcher: Searcher


_PLAYERS = tuple_of(Players, INT, numba.types.UniTuple(LEAVES, MAX_PLAYERS), SEARCHER)


@kernel
def _largest_swap(state: Record, rack: int) -> int:
    """As `Bot.swap_or_pass`: as many of the rack's last tiles as the rules allow."""
    kept = max(tile_count(rack) - state.swap_limits[min(state.bag_size, RACK_SIZE)], 0)
    return int((rack << (TILE_BITS * kept)) & TILES_MASK)


@entry(STATES, TABLES, _PLAYERS, ROWS, ROWS, INT, INT, INT)
def play_static(
    states: Array,
    tables: Tables,
    players: Players,
    log: Array,
    timed: Array,
    turn: int,
    stop: int,
    nanoseconds: int,
) -> tuple[int, int]:
    """Play from `turn` until `stop`, filling a row of `log` and `timed` for each.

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
            code, span, _, _ = _choose_move(states, tables, seat, leaves, players.searcher)
        else:
            found, code, span, _, _ = _best_play(states, tables, seat, leaves, players.searcher)
            if not found:
                code, span = _largest_swap(state, state.racks[seat]), 0
        answered = now()
        if answered > deadline:
            break
        outcome = _make_move(states, tables, log, turn, code, span)
        timed[turn, CODE], timed[turn, SPAN], timed[turn, TAKEN] = code, span, answered - started
        turn += 1
    return turn, outcome
