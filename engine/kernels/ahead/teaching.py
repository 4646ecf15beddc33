"""Showing the network where the next seat plays, with racks drawn at random, and for how much."""

from typing import NamedTuple

import numpy as np

from engine.kernels.ahead import choosing
from engine.kernels.ahead.choosing import LEAVES, SEARCHER, LeaveTable, Searcher
from engine.kernels.ahead.inference import random_tiles
from engine.kernels.ahead.model import MODELS
from engine.kernels.ahead.network import (
    BIASES,
    NETWORK_ROWS,
    OUTPUTS,
    PASS,
    find_cues,
    find_rates,
)
from engine.kernels.ahead.openings import slots_of
from engine.kernels.ahead.pool import POOL, chance_of_filling, fill_pool
from engine.kernels.intrinsics import bit_length
from engine.kernels.jit import callee, entry, inlined, kernel
from engine.kernels.layout import (
    BYTES,
    CODE,
    INTS,
    LINES,
    PLAYING,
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
from engine.kernels.packing import line_and_start, tile_count
from engine.kernels.turns import bag, turn
from engine.kernels.vectors import WIDTH, Vector, each, load, store, where_positive
from engine.limits import RACK_SIZE

_choose_move, _make_move = callee(choosing.choose_move), callee(turn.make_move)
_pool_tiles = callee(bag.pool_tiles)

RACKS = 8  # for each position. The first is the seat's own, whose move is then made
REPLIES = array_of("i8", 3)  # [turn, rack, CODE to SCORE]
_LINE, _SQUARES, _BAND = range(3)


class Slate(NamedTuple):
    """Working memory."""

    slopes: Array  # of the loss, for each weight
    backward: Array  # the second layer's weights, transposed
    pools: Array
    passes: Array
    seen: Array  # where each reply of a position was made
    vector: Array


_FLOATS = array_of("f4", 2)
_SLATE = tuple_of(Slate, _FLOATS, _FLOATS, array_of(POOL), array_of(PASS), ROWS, array_of("f4"))


def new_slate() -> Slate:
    floats = np.zeros((NETWORK_ROWS, WIDTH), "f4"), np.zeros((WIDTH, WIDTH), "f4")
    records = np.zeros(1, POOL), np.zeros(1, PASS)
    return Slate(*floats, *records, np.zeros((RACKS, _BAND + 1), "i8"), np.zeros(WIDTH, "f4"))


@entry(STATES, TABLES, LEAVES, SEARCHER, BYTES, REPLIES)
def sample_replies(
    states: Array,
    tables: Tables,
    leaves: LeaveTable,
    searcher: Searcher,
    unseen: Array,
    replies: Array,
) -> int:
    """Play a game, for as many turns as there is room for, and return their number."""
    state, turns = states[0], 0
    while state.ending == PLAYING and turns < len(replies):
        seat, previous = state.mover, (state.mover + state.players - 1) % state.players
        own, random = state.racks[seat], state.random
        pool = unseen[: _pool_tiles(states, ~(1 << previous), unseen)]
        for reply in replies[turns]:
            reply[CODE], reply[SPAN], reply[SCORE], _ = _choose_move(
                states, tables, seat, leaves, searcher
            )
            state.racks[seat] = random_tiles(state, pool, tile_count(own))
        state.racks[seat], state.random = own, random
        _make_move(
            states, tables, searcher.row, 0, replies[turns, 0, CODE], replies[turns, 0, SPAN]
        )
        turns += 1
    return turns


@kernel
def _read_replies(replies: Array, edges: Array, slate: Slate) -> Vector:
    """Return for each band how many racks had nothing higher, and so could have played in it."""
    store(slate.vector, each(0.0))
    for number, reply in enumerate(replies):
        line, start = line_and_start(reply[CODE])
        squares, band = reply[SPAN] & ~(1 << max(bit_length(reply[SPAN]) - 1, 0)), 0
        for edge in edges:
            band += reply[SCORE] >= edge
        seen = slate.seen[number]
        seen[_LINE], seen[_SQUARES], seen[_BAND] = line, squares << start, band
        for higher in range(band, WIDTH):
            slate.vector[higher] += 0.5 if higher == band else 1
    return load(slate.vector)


@inlined
def _add(row: Array, vector: Vector) -> None:
    store(row, load(row) + vector)


@inlined
def _pass_back(slate: Slate, scratch: Record, cues: int) -> None:
    """From the slopes for the outputs, in `vector`, to those for the weights."""
    slopes, back = load(slate.vector), each(0.0)
    _add(slate.slopes[BIASES], slopes)
    for unit in range(WIDTH):
        _add(slate.slopes[OUTPUTS[unit]], slopes * each(scratch.hidden[unit]))
        back += each(slate.vector[unit]) * load(slate.backward[unit])
    back = where_positive(load(scratch.hidden), back)
    for index in range(cues):
        _add(slate.slopes[scratch.cues[index]], back)


@entry(STATES, TABLES, MODELS, SEARCHER, _SLATE, INTS, REPLIES)
def add_slopes(
    states: Array,
    tables: Tables,
    models: Array,
    searcher: Searcher,
    slate: Slate,
    edges: Array,
    replies: Array,
) -> None:
    """Replay a game. The loss is Poisson's, whose slope is the count expected less the one seen.

    `edges` are the lowest scores of each band but the first.
    """
    state, model, pool, scratch = states[0], models[0], slate.pools[0], slate.passes[0]
    for made in replies:
        fill_pool(state, model, (state.mover + state.players - 1) % state.players, pool)
        count = RACKS if pool.size > RACK_SIZE else 1  # a smaller pool gives few racks
        racks = _read_replies(made[:count], edges, slate)
        for line in range(LINES):
            if not state.anchors[line]:
                continue
            first, end = slots_of(state, tables, searcher.works[0], searcher.slots, line, pool)
            for slot in searcher.slots[first:end]:
                chance = chance_of_filling(slot, pool)
                cues = find_cues(state, model, pool, slot, chance, scratch.cues)
                if cues:
                    store(slate.vector, racks * find_rates(model.network, scratch, cues))
                    for seen in slate.seen[:count]:
                        if seen[_SQUARES] == slot.squares and seen[_LINE] == line:
                            slate.vector[seen[_BAND]] -= 1
                    _pass_back(slate, scratch, cues)
        _make_move(states, tables, searcher.row, 0, made[0, CODE], made[0, SPAN])
