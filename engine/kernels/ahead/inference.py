"""How well each leave that a seat might have kept explains the move that it made."""

from engine.kernels.ahead import choosing
from engine.kernels.ahead.choosing import (
    LEAVES,
    SEARCHER,
    LeaveTable,
    Searcher,
    searchable,
    value_rack,
)
from engine.kernels.jit import callee, entry, kernel
from engine.kernels.layout import (
    BYTES,
    CODE,
    EQUITY,
    EQUITY_UNIT,
    INT,
    INTS,
    ROWS,
    SCORE,
    SPAN,
    STATES,
    TABLES,
    Array,
    Record,
    Tables,
)
from engine.kernels.packing import add_to_rack, tile_at, tile_count
from engine.kernels.search import leave_values
from engine.kernels.search.leave_values import best_kept
from engine.kernels.turns.bag import random_below
from engine.limits import BLANK

_choose_move, _find_kept = callee(choosing.choose_move), callee(leave_values.find_kept)

KEPT, VALUE, REGRET = range(3)  # the columns of `guesses`


@kernel
def random_tiles(state: Record, unseen: Array, count: int) -> int:
    tiles = 0
    for index in range(count):
        other = index + random_below(state, len(unseen) - index)
        unseen[index], unseen[other] = unseen[other], unseen[index]
        tiles = add_to_rack(tiles, unseen[index])
    return tiles


@entry(STATES, TABLES, LEAVES, SEARCHER, ROWS, INT, BYTES, INTS, ROWS)
def guess_leaves(
    before: Array,
    tables: Tables,
    leaves: LeaveTable,
    searcher: Searcher,
    made: Array,
    size: int,
    unseen: Array,
    kept: Array,
    guesses: Array,
) -> None:
    """Draw racks that the mover of `before` could have had, and see what its move gave up on each.

    `made` has the move, of which a swap shows only its number of tiles. `before` is used up.
    """
    state, seat, move = before[0], before[0].mover, made[0]
    used = tile_count(move[CODE])
    for guess in guesses:
        rack = random_tiles(state, unseen, size - used * (move[SPAN] != 0))
        for index in range(used * (move[SPAN] != 0)):
            rack = add_to_rack(rack, min(tile_at(move[CODE], index), BLANK))
        state.racks[seat] = rack
        best = _choose_move(before, tables, seat, leaves, searcher)[EQUITY]
        if searchable(rack) != rack:
            value_rack(before, seat, leaves, searcher.values)
        _find_kept(rack, made, kept)
        subset = kept[0]
        if not move[SPAN]:
            subset = best_kept(searcher.values, size, size - used, size - used)
        guess[KEPT] = 0
        for index in range(size):
            if (subset >> index) & 1:
                guess[KEPT] = add_to_rack(guess[KEPT], tile_at(rack, index))
        guess[VALUE] = searcher.values[subset]
        guess[REGRET] = max(best - move[SCORE] * EQUITY_UNIT - guess[VALUE], 0)
