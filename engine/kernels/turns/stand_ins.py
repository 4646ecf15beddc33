"""Dealing tiles that stand in for the ones that a seat cannot see."""

from engine.kernels.jit import entry, kernel
from engine.kernels.layout import BLANK, INT, STATES, Array, Record
from engine.kernels.packing import add_to_rack, tile_at, tile_count
from engine.limits import RACK_SIZE

_SIZE_BITS = RACK_SIZE.bit_length()


@kernel
def _take(state: Record, seat: int, tile: int) -> None:
    """From the bag: this tile, or any if it is 0."""
    index = state.bag_size - 1
    while tile and index and state.bag[index] != tile:
        index -= 1
    state.racks[seat] = add_to_rack(state.racks[seat], state.bag[index])
    state.bag_size -= 1
    state.bag[index] = state.bag[state.bag_size]


@entry(STATES, INT, INT, INT)
def deal_stand_ins(states: Array, viewer: int, rack: int, played: int) -> None:
    """Deal each rack again at its size: the true one to the viewer, and `played` to the mover."""
    state, sizes = states[0], 0
    for seat in range(state.players):
        count = tile_count(state.racks[seat])
        sizes |= count << (_SIZE_BITS * seat)
        for index in range(count):
            state.bag[state.bag_size] = tile_at(state.racks[seat], index)
            state.bag_size += 1
        state.racks[seat] = 0
    for index in range(tile_count(rack)):
        _take(state, viewer, tile_at(rack, index))
    for index in range(tile_count(played)):
        _take(state, state.mover, min(tile_at(played, index), BLANK))
    for seat in range(state.players):
        size = (sizes >> (_SIZE_BITS * seat)) & ((1 << _SIZE_BITS) - 1)
        for _ in range(size - tile_count(state.racks[seat])):
            _take(state, seat, 0)
