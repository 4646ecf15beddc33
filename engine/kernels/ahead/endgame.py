"""Searches a two-player game to its end, once the bag is empty and nothing is hidden.

The method is negamax with alpha-beta pruning, null windows, a transposition table and iterative
deepening. The search widens as it deepens: near the depth limit only the likeliest moves are
tried, and past it both sides follow their first choice to the end. Every value carries a flag that
says whether it is free of such estimates, and only that flag makes an answer exact.

The table's **entries** are never overwritten. Each has its best move and the entry that follows,
so an entry stands for a whole line.
"""

from typing import NamedTuple

import numpy as np

from engine.kernels.ahead.choosing import SEARCHER, Searcher, rack_points, swing
from engine.kernels.ahead.endgame_moves import (
    INFINITY,
    LISTER,
    NODE,
    Lister,
    ceiling,
    first_choice,
    next_move,
)
from engine.kernels.intrinsics import lowest_bit, now
from engine.kernels.jit import callee, entry, inlined, kernel
from engine.kernels.layout import SIDE, STATES, TABLES, Array, Record, Tables, array_of, tuple_of
from engine.kernels.packing import crosswise, line_and_start, scramble, tile_at, tile_count
from engine.kernels.turns import board as boards
from engine.kernels.turns.turn import rack_after
from engine.limits import MAX_STALL, RACK_SIZE

_force_play = callee(boards.force_play)

NONE = 0  # in place of an entry. That row holds the answer, and is in no line
LEVELS = 2 * RACK_SIZE + 1
PLIES = LEVELS * 2 * MAX_STALL
_STOPPED = -1

ENTRY = np.dtype(
    [
        *((name, "i8") for name in ("key", "code")),
        *((name, "i4") for name in ("span", "score")),
        ("gain", "i4"),  # only a bound, unless it is strictly inside the window that was searched
        *((name, "i4") for name in ("low", "high")),
        ("then", "i4"),  # the entry after its move
        ("older", "i4"),  # the one before it with the same head
        ("depth", "i2"),
        ("proven", "?"),
    ],
    align=True,
)
SEARCH = np.dtype(
    [
        *((name, "i8") for name in ("budget", "deadline")),
        *((name, "i8") for name in ("positions", "entries", "patience")),
        ("may_stop", "?"),
    ],
    align=True,
)


class Solver(NamedTuple):
    searches: Array
    nodes: Array
    heads: Array  # 2ⁿ of them: the newest entry for the keys that end in these bits
    entries: Array


SOLVER = tuple_of(Solver, array_of(SEARCH), array_of(NODE), array_of("i4"), array_of(ENTRY))


@inlined
def _key(node: Record) -> int:
    return int(node.key + 2 * node.patience + node.seat)


@kernel
def _look_up(solver: Solver, node: Record) -> int:
    index: int = solver.heads[_key(node) & (len(solver.heads) - 1)]
    while index != NONE and solver.entries[index].key != _key(node):
        index = solver.entries[index].older
    return index


@inlined
def _settles(known: Record, depth: int, alpha: int, beta: int) -> bool:
    is_enough = known.low == known.high or known.low >= beta or known.high <= alpha
    return bool(is_enough and (known.proven or known.depth >= depth))


@kernel
def _store(
    solver: Solver,
    node: Record,
    depth: int,
    value: tuple[int, bool],
    bounds: tuple[int, int],
    line: tuple[int, int, int, int],
) -> int:
    search, head = solver.searches[0], _key(node) & (len(solver.heads) - 1)
    search.entries += 1
    made = solver.entries[search.entries]
    made.key, made.depth, made.older = _key(node), depth, solver.heads[head]
    (made.gain, made.proven), (made.low, made.high) = value, bounds
    made.code, made.span, made.score, made.then = line
    solver.heads[head] = search.entries
    return int(search.entries)


@kernel
def _descend(search: Record, board: Record, node: Record, child: Record) -> int:
    """Describe the position after the node's move. Return the gain if that ends the game."""
    progress = node.score > 0 or (node.span != 0 and not board.zero_play_stalls)
    child.stalled = 0 if progress else node.stalled + 1
    child.patience = search.patience if progress else node.patience - 1
    mine, theirs = board.racks[node.seat], rack_points(board, board.racks[1 - node.seat])
    if tile_count(node.code) == tile_count(mine):
        return int(node.score + swing(board) * theirs)
    if not child.patience:
        kept = rack_points(board, mine) - rack_points(board, node.code)
        return int(node.score + board.stall_loss * (theirs - kept))
    child.key, child.seat, child.level = node.key, 1 - node.seat, node.level + (node.span != 0)
    child.first_row = node.first_row + node.listed
    (line, start), span = line_and_start(node.code), node.span
    for index in range(tile_count(node.code)):
        position = start + lowest_bit(span)
        row, column = (line, position) if line < SIDE else crosswise(line, position)
        placed = (node.seat << 24) | (row << 16) | (column << 8) | tile_at(node.code, index)
        child.key ^= np.int64(scramble(np.uint64(placed)))
        span &= span - 1
    return INFINITY


@kernel
def _arrive(solver: Solver, lister: Lister, tables: Tables, ply: int, known: int) -> None:
    """Lay the play that led to a node, and begin its moves with the one that was best before."""
    node, before = solver.nodes[ply], solver.nodes[max(ply - 1, 0)]
    if ply and before.span:
        lister.boards[node.level] = lister.boards[before.level]
        board = lister.boards[node.level]
        board.racks[before.seat] = rack_after(board.racks[before.seat], before.code)
        _force_play(lister.boards[node.level :], tables, before.code, before.span)
    node.stage, node.listed, node.tried, node.is_whole, node.threats = 0, 0, 0, False, -1
    best = solver.entries[known]
    node.code, node.span, node.score = best.code, best.span, best.score
    node.first_code, node.first_span = (best.code, best.span) if known != NONE else (-1, -1)


@inlined
def _must_stop(search: Record, lister: Lister) -> bool:
    is_spent = search.positions >= search.budget or now() > search.deadline
    return bool(lister.full[0] or (search.may_stop and is_spent))


@kernel
def _search(
    solver: Solver,
    lister: Lister,
    tables: Tables,
    searcher: Searcher,
    ply: int,
    depth: int,
    alpha: int,
    beta: int,
) -> int:
    """The entry for a node. It is one function, since Numba caches no other kind of recursion."""
    search, node = solver.searches[0], solver.nodes[ply]
    if _must_stop(search, lister):
        return _STOPPED
    search.positions += 1
    known = _look_up(solver, node)
    if known != NONE and _settles(solver.entries[known], depth, alpha, beta):
        return known
    _arrive(solver, lister, tables, ply, known)
    if not depth:
        first_choice(lister, tables, searcher, node)
    elif known == NONE:
        next_move(lister, tables, searcher, node, depth)

    best, proven, line = -INFINITY, True, (0, 0, 0, NONE)
    floor, top = (alpha, beta) if depth else (-INFINITY, INFINITY)
    while True:
        gain = INFINITY if best == -INFINITY else ceiling(lister, tables, searcher, node)
        if gain > floor:
            gain = _descend(search, lister.boards[node.level], node, solver.nodes[ply + 1])
            then, is_proven, limit = NONE, True, top if best == -INFINITY else floor + 1
            while gain == INFINITY:  # with a null window first, unless it is the first move
                deeper, low, high = max(depth - 1, 0), node.score - limit, node.score - floor
                then = _search(solver, lister, tables, searcher, ply + 1, deeper, low, high)
                if then == _STOPPED:
                    return _STOPPED
                reply = solver.entries[then]
                gain, is_proven = node.score - reply.gain, reply.proven
                if limit != top and floor < gain < top:
                    gain, limit = INFINITY, top
            proven = is_proven and (proven or gain >= beta)
            if gain > best:
                line = node.code, node.span, node.score, then
                if depth and not ply:  # in case the budget ends before this depth does
                    _answer(solver, gain, False, line)
        best, floor = max(best, gain), max(floor, gain)
        is_settled = best >= beta or not depth
        if is_settled or not next_move(lister, tables, searcher, node, depth):
            break

    if not depth:  # no other move was tried, so a proven value is only a floor
        proven &= best >= beta
        bounds = best, INFINITY if proven else best
    else:
        proven &= best >= beta or node.is_whole
        bounds = best if best > alpha else -INFINITY, best if best < beta else INFINITY
    return _store(solver, node, depth, (best, proven), bounds, line)


@kernel
def _answer(solver: Solver, gain: int, proven: bool, line: tuple[int, int, int, int]) -> None:
    answer = solver.entries[NONE]
    answer.gain, answer.proven = gain, proven
    answer.code, answer.span, answer.score, answer.then = line


@kernel
def _patience(state: Record) -> int:
    """How many stalled turns are taken to end the game.

    Two passes bring back the same choices, so if only passes can stall, whoever would pass once
    would pass again: max(a, min(b, max(a, x))) is max(a, min(b, x)). A play worth nothing breaks
    that argument, and needs a tile worth nothing.
    """
    for seat in range(2 * state.zero_play_stalls):
        for index in range(tile_count(state.racks[seat])):
            if not state.values[tile_at(state.racks[seat], index)]:
                return int(state.stall_limit)
    return int(min(state.stall_limit, 2))


@entry(STATES, TABLES, SOLVER, LISTER, SEARCHER)
def solve_endgame(
    states: Array, tables: Tables, solver: Solver, lister: Lister, searcher: Searcher
) -> None:
    """Leave the mover's best line in `entries[NONE]`. One line is followed whatever the budget."""
    state, search, root = states[0], solver.searches[0], solver.nodes[0]
    lister.boards[0] = state
    for head in range(len(solver.heads)):
        solver.heads[head] = NONE
    search.positions, search.entries, search.may_stop = 0, NONE, False
    search.patience = _patience(state)
    root.key, root.level, root.first_row = 0, 0, 0
    root.seat, root.stalled = state.mover, state.stalled
    root.patience = max(1, min(search.patience, state.stall_limit - state.stalled))
    # As literals, they would have Numba compile the search twice.
    ply, alpha, beta = int(root.level), -int(np.int64(INFINITY)), int(np.int64(INFINITY))
    for depth in range(PLIES):
        found = _search(solver, lister, tables, searcher, ply, depth, alpha, beta)
        if found == _STOPPED:
            return
        solver.entries[NONE] = solver.entries[found]
        if solver.entries[found].proven:
            return
        search.may_stop = True
