"""A seat's best moves of every kind, and what it sees of its game, for arrays over many games.

Each game fills its own part of every array of a `Listing`. They start as zeros, so a rank that
stays empty reads as a pass.
"""

from typing import NamedTuple

from engine.kernels.ahead import choosing
from engine.kernels.ahead.choosing import LEAVES, SEARCHER, LeaveTable, Searcher, search
from engine.kernels.intrinsics import count_bits, lowest_bit
from engine.kernels.jit import callee, entry, inlined, kernel
from engine.kernels.layout import (
    CODE,
    COLUMN_SHIFT,
    COORDINATE_MASK,
    DOWN_SHIFT,
    EQUITY,
    EQUITY_UNIT,
    INT,
    LETTER,
    PLAY_COLUMNS,
    ROW_SHIFT,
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
from engine.kernels.packing import tile_at, tile_count, with_tile
from engine.kernels.search.best_plays import TOO_MANY_BLANKS
from engine.limits import BLANK, RACK_SIZE

_value_kept = callee(choosing.value_kept)

SEARCH = -1  # in place of the number of plays that are listed already


class Listing(NamedTuple):
    """`moves` is `[game, rank, column]`, and `BestMoves` explains the rest."""

    moves: Array
    mask: Array
    score: Array
    equity: Array
    placed: Array
    kept: Array
    board: Array
    rack: Array
    unseen: Array
    scores: Array
    bag_size: Array
    stalled: Array


DTYPES = Listing("i8", "?", "i4", "f4", "i1", "i1", "i1", "i1", "i2", "i4", "i4", "i4")
_LISTING = tuple_of(Listing, *map(array_of, DTYPES, (3, 2, 2, 2, 2, 3, 3, 2, 2, 2, 1, 1)))


@inlined
def _numbered(tile: int) -> int:
    return -(tile & LETTER) if tile & BLANK else tile


@kernel
def _describe_position(state: Record, seat: int, listing: Listing, game: int) -> None:
    listing.bag_size[game], listing.stalled[game] = state.bag_size, state.stalled
    for index in range(state.bag_size):
        listing.unseen[game, state.bag[index] & LETTER] += 1
    for later in range(state.players):
        other = (seat + later) % state.players
        listing.scores[game, later] = state.scores[other]
        for index in range(tile_count(state.racks[other])):
            letter = tile_at(state.racks[other], index) & LETTER
            listing.rack[game, letter] += later == 0
            listing.unseen[game, letter] += later != 0
    for row in range(listing.board.shape[1]):
        squares = state.occupied[row + 1]
        while squares:
            position = lowest_bit(squares)
            squares &= squares - 1
            listing.board[game, row, position - 1] = _numbered(state.tiles[row + 1, position])


@kernel
def _describe_moves(listing: Listing, game: int, count: int) -> None:
    rack = listing.rack[game]
    for rank in range(listing.moves.shape[1]):
        move, kept = listing.moves[game, rank], listing.kept[game, rank]
        listing.mask[game, rank], listing.score[game, rank] = rank < count, move[SCORE]
        listing.equity[game, rank] = move[EQUITY] / EQUITY_UNIT
        listing.placed[game, rank] = tile_count(move[CODE]) * (move[SPAN] != 0)
        for letter in range(len(rack)):
            kept[letter] = rack[letter]
        for index in range(tile_count(move[CODE])):
            kept[min(tile_at(move[CODE], index), BLANK) & LETTER] -= 1


@kernel
def _sort_in(moves: Array, count: int, code: int, equity: int) -> int:
    """Put a swap after the moves that are worth as much. If `moves` is full, the last drops out."""
    place = min(count, len(moves) - 1)
    while place and moves[place - 1, EQUITY] < equity:
        for column in range(PLAY_COLUMNS):
            moves[place, column] = moves[place - 1, column]
        place -= 1
    move = moves[place]
    move[CODE], move[SPAN], move[SCORE], move[EQUITY] = code, 0, 0, equity
    return min(count + 1, len(moves))


@kernel
def _add_swaps(state: Record, rack: int, values: Array, moves: Array, count: int) -> int:
    size, repeats = tile_count(rack), 0
    fewest_kept = size - state.swap_limits[min(state.bag_size, RACK_SIZE)]
    for index in range(1, size):
        repeats |= (tile_at(rack, index) == tile_at(rack, index - 1)) << index
    for kept in range((1 << size) - 1):
        if count == len(moves) and values[kept] <= moves[count - 1, EQUITY]:
            continue
        if count_bits(kept) < fewest_kept or kept & repeats & ~(kept << 1):
            continue  # of equal tiles it keeps the first, so that each swap comes once
        code = 0
        for index in range(size):
            if not (kept >> index) & 1:
                code = with_tile(code, tile_count(code), tile_at(rack, index))
        count = _sort_in(moves, count, code, values[kept])
    return count


@entry(STATES, TABLES, INT, LEAVES, SEARCHER, _LISTING, INT, INT)
def list_moves(
    states: Array,
    tables: Tables,
    seat: int,
    leaves: LeaveTable,
    searcher: Searcher,
    listing: Listing,
    game: int,
    plays: int,
) -> int:
    """Fill one game's part, and return its number of moves: 0 with too many blanks to `SEARCH`."""
    state, own, values = states[0], listing.moves[game], searcher.values
    _value_kept(states, seat, leaves, values)
    count = search(states, tables, seat, searcher, own) if plays == SEARCH else plays
    if count == TOO_MANY_BLANKS:
        return 0
    count = _add_swaps(state, state.racks[seat], values, own, count)
    if count < len(own):  # room for the pass
        own[count, EQUITY] = values[(1 << tile_count(state.racks[seat])) - 1]
        count += 1
    _describe_position(state, seat, listing, game)
    _describe_moves(listing, game, count)
    return count


@entry(array_of("i8", 3), array_of("i1", 4))
def lay_tiles(moves: Array, boards: Array) -> None:
    """Lay each play on its own copy of the board."""
    for game in range(len(moves)):
        for rank in range(moves.shape[1]):
            code, squares = moves[game, rank, CODE], moves[game, rank, SPAN]
            row = (code >> ROW_SHIFT) & COORDINATE_MASK
            column, down = (code >> COLUMN_SHIFT) & COORDINATE_MASK, (code >> DOWN_SHIFT) & 1
            for index in range(count_bits(squares) - 1):
                offset = lowest_bit(squares)
                squares &= squares - 1
                tile = _numbered(tile_at(code, index))
                boards[game, rank, row + offset * down, column + offset * (1 - down)] = tile
