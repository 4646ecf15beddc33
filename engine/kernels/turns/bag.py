"""The bag: shuffling, drawing and putting back.

The random stream is SplitMix64 and the shuffle is written out here, so no library's release can
change a deal. Each seat draws from a place of its own, which gives it nearly the same tiles in
every game of a deal, however the play goes: seat 0 from the front, seat 1 from the back, and
seats 2 and 3 outward from a mark between them.
"""

import numpy as np

from engine.kernels.jit import entry, inlined, kernel
from engine.kernels.layout import BYTES, INT, INTS, LETTER, STATES, Array, Record
from engine.kernels.packing import GOLDEN_GAMMA, add_to_rack, scramble, tile_at, tile_count


@inlined
def random_below(state: Record, limit: int) -> int:
    """Uniform to within one part in 2**55."""
    state.random += GOLDEN_GAMMA
    return int(np.int64(scramble(state.random) % np.uint64(limit)))


@kernel
def draw(state: Record, seat: int, count: int) -> int:
    """Move up to `count` tiles to a rack that has room for them, and return them packed."""
    drawn = 0
    for _ in range(min(count, state.bag_size)):
        last = state.bag_size - 1
        index = (0, last, min(state.bag_middle, last), max(state.bag_middle - 1, 0))[seat]
        tile = state.bag[index]
        for later in range(index, last):
            state.bag[later] = state.bag[later + 1]
        state.bag_size = last
        if index < state.bag_middle:
            state.bag_middle -= 1
        drawn = add_to_rack(drawn, tile)
        state.racks[seat] = add_to_rack(state.racks[seat], tile)
    return drawn


@kernel
def put_back(state: Record, tile: int) -> None:
    """Slip a tile in at a uniformly random place: as good as a new shuffle, but order is kept."""
    place = random_below(state, state.bag_size + 1)
    for index in range(state.bag_size, place, -1):
        state.bag[index] = state.bag[index - 1]
    state.bag[place] = tile
    state.bag_size += 1


@entry(STATES, INT, INTS)
def shuffle_and_deal(states: Array, seed: int, wanted: Array) -> None:
    """Shuffle the bag (Fisher and Yates), then give each seat the number of tiles it wants."""
    state = states[0]
    state.random = np.uint64(seed)
    for index in range(state.bag_size - 1, 0, -1):
        other = random_below(state, index + 1)
        state.bag[index], state.bag[other] = state.bag[other], state.bag[index]
    state.bag_middle = state.bag_size // (3 if state.players == 3 else 2)
    for seat in range(state.players):
        draw(state, seat, wanted[seat])


@inlined
def _sort_in(pool: Array, count: int, tile: int) -> int:
    place = count
    while place and pool[place - 1] & LETTER > tile & LETTER:
        pool[place] = pool[place - 1]
        place -= 1
    pool[place] = tile
    return count + 1


@entry(STATES, INT, BYTES)
def pool_tiles(states: Array, seats: int, pool: Array) -> int:
    """Sort the bag and the racks that have a bit in `seats` into one pool, and return its size."""
    state, count = states[0], 0
    for index in range(state.bag_size):
        count = _sort_in(pool, count, state.bag[index])
    for seat in range(state.players):
        for index in range(tile_count(state.racks[seat]) * ((seats >> seat) & 1)):
            count = _sort_in(pool, count, tile_at(state.racks[seat], index))
    return count
