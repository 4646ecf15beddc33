"""Describing a move at the end of the bag, where a turn or two decide the game.

The next seat is given a typical rack of the unseen tiles, which with two seats and an empty bag is
its own. It makes its best play, and then the mover does the best that its leave can do alone.
"""

from engine.kernels.ahead.choosing import (
    LeaveTable,
    Searcher,
    rack_points,
    search,
    searchable,
    value_closing,
    value_rack,
)
from engine.kernels.ahead.features import GOOD_LEAVE, phase_of
from engine.kernels.ahead.pool import typical_rack
from engine.kernels.intrinsics import bit_length
from engine.kernels.jit import callee, kernel
from engine.kernels.layout import CODE, SCORE, SPAN, Array, Record, Tables
from engine.kernels.packing import tile_count
from engine.kernels.turns import board
from engine.kernels.turns.turn import rack_after
from engine.limits import RACK_SIZE

_force_play = callee(board.force_play)

_BIG_TILE = 4  # points
_THEY_GO_OUT, _LEAVE_IS_PLAYED, _NEITHER = range(3)


@kernel
def _find_best(after: Array, tables: Tables, seat: int, searcher: Searcher) -> tuple[int, int]:
    """Put a seat's best play in the searcher's row. Return its score, and the tiles left."""
    rack, play = after[0].racks[seat], searcher.row[0]
    if not (rack and search(after, tables, seat, searcher, searcher.row)):
        return 0, rack
    return play[SCORE], rack_after(rack, play[CODE])


@kernel
def describe_closing(
    after: Array,
    tables: Tables,
    seat: int,
    bag: int,
    pool: Record,
    leaves: LeaveTable,
    searcher: Searcher,
    found: Record,
) -> None:
    """`after` has the move's board and bag, and the seat's leave. `bag` is from before the move."""
    state = after[0]
    kept, other = state.racks[seat], (seat + 1) % state.players
    if not (kept or bag):
        return
    size, held = tile_count(state.racks[other]), rack_points(state, kept)
    state.racks[other] = searchable(typical_rack(pool, size))
    if state.bag_size:
        value_rack(after, other, leaves, searcher.values)
    else:
        value_closing(state, other, held + round(bag * pool.mean), searcher.values)
    reply, theirs = _find_best(after, tables, other, searcher)
    if kept and theirs != state.racks[other]:
        _force_play(after, tables, searcher.row[0, CODE], searcher.row[0, SPAN])
    value_closing(state, seat, rack_points(state, theirs), searcher.values)
    score, ours = _find_best(after, tables, seat, searcher)
    left = rack_points(state, ours) / _BIG_TILE

    if bag:
        row = found.follow_up[phase_of(bag, state.bag_size)]
        row[0], row[1] = score / GOOD_LEAVE, left
    else:
        row = found.going_out[min(pool.size // (state.players - 1), RACK_SIZE)]
        row[0], row[1], row[2] = 1, held / _BIG_TILE, left
        row[3], row[4] = ours != 0, tile_count(ours) / 2
        row[5 + (ours != 0)] = score / _BIG_TILE

    # The fewer tiles that the typical rack leaves out, the more its reply means.
    doubt, is_empty = min(bit_length(pool.size - size), 3), not state.bag_size
    ending = _THEY_GO_OUT if is_empty and not theirs else _NEITHER if ours else _LEAVE_IS_PLAYED
    row = found.exchange[doubt, int(is_empty), ending]
    row[0], row[1], row[2] = 1, reply / _BIG_TILE, held / _BIG_TILE
    if ending != _THEY_GO_OUT:
        row[3], row[4] = rack_points(state, theirs) / _BIG_TILE, tile_count(theirs) / 2
        row[5], row[6], row[7] = score / _BIG_TILE, left, tile_count(ours) / 2
