"""The best moves of one game or of many, as padded NumPy arrays."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import cached_property
from typing import Final, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from engine.alphabet import Alphabet
from engine.errors import IllegalMove, InputError, expect
from engine.game.move import Move
from engine.game.position import Position
from engine.game.search import BOUNDED_LIMIT, SEARCHER, by_equity
from engine.kernels.ahead.listing import DTYPES, SEARCH, Listing, lay_tiles, list_moves
from engine.kernels.layout import PLAY_COLUMNS, SCORE
from engine.leaves.leaves import Leaves

_DTYPES = [*map(np.dtype, DTYPES)]


class BestMoves:
    """The best `k` plays and swaps by equity, then the pass if there is room, and the position.

    The first axis is the game, but the arrays of one `View` have no such axis. Tiles are counted
    along the axis `tile`: the blank, and then each letter.
    """

    MOST: Final = BOUNDED_LIMIT
    """The largest `k`."""

    mask: NDArray[np.bool_]
    """`[game, k]`: whether there is a move here. The first always is. Padding looks like a pass."""
    score: NDArray[np.int32]
    """`[game, k]`: the points that the move earns."""
    equity: NDArray[np.float32]
    """`[game, k]`: those, plus the value of the tiles kept."""
    placed: NDArray[np.int8]
    """`[game, k]`: how many tiles it puts on the board, which is 0 for a swap or a pass."""
    kept: NDArray[np.int8]
    """`[game, k, tile]`: the tiles that stay on the rack."""
    board: NDArray[np.int8]
    """`[game, row, column]`: 0 with no tile, else its letter from 1, negated for a blank."""
    rack: NDArray[np.int8]
    """`[game, tile]`: this seat's tiles."""
    unseen: NDArray[np.int16]
    """`[game, tile]`: those in the bag and on the other racks, together."""
    scores: NDArray[np.int32]
    """`[game, seat]`: this seat's points, and then the others' in the order of play."""
    bag_size: NDArray[np.int32]
    """`[game]`: how many tiles are in the bag."""
    stalled: NDArray[np.int32]
    """`[game]`: how many turns in a row count toward a stalled ending."""

    def __init__(
        self, _listing: Listing, _listed: list[int], _alphabet: Alphabet, _alone: bool, /
    ) -> None:
        self._listed, self._alphabet, self._alone = _listed, _alphabet, _alone
        # A copy, since a model may well change the public arrays in place.
        self._moves, self._board = _listing.moves, _listing.board.copy()
        arrays = [array[0] for array in _listing[1:]] if _alone else _listing[1:]
        vars(self).update(zip(Listing._fields[1:], arrays, strict=True))

    @cached_property
    def boards(self) -> NDArray[np.int8]:
        """`[game, k, row, column]`: the board after the move. It is made when first read."""
        boards: NDArray[np.int8] = self._board[:, None].repeat(self._moves.shape[1], 1)
        lay_tiles(self._moves, boards)
        return boards[0] if self._alone else boards

    def move(self, index: SupportsIndex, game: SupportsIndex = 0) -> Move:
        """The move at this index. Raises `IllegalMove` if it is masked or out of range."""
        place, listed = operator.index(index), self._listed[game]
        if not 0 <= place < listed:
            raise IllegalMove(
                f"there is no move at index {place}. `mask` allows 0 to {listed - 1} here."
            )
        code, span, score, equity = self._moves[game, place].tolist()
        return Move(code, span, score, equity, self._alphabet)

    def find(self, moves: Sequence[Move]) -> NDArray[np.int64]:
        """Given a move for each game, its index, or -1 where it is not among these."""
        packed = [(expect(move, Move, "moves")._code, move._span) for move in moves]
        if len(packed) != len(self._moves):
            raise InputError(f"there are {len(packed):,} moves for {len(self._moves):,} games.")
        same = (self._moves[..., :SCORE] == np.array(packed)[:, None]).all(axis=2)
        first = same.argmax(axis=1)
        return np.where(same.any(axis=1) & (first < self._listed), first, -1)

    def __repr__(self) -> str:
        return f"<BestMoves {' × '.join(map(str, self.mask.shape))}>"


def best_moves(
    seats: Sequence[tuple[Position, int]], k: int, leaves: Leaves, alone: bool
) -> BestMoves:
    """With `alone` there is one seat, and the arrays have no axis of games."""
    listing, listed, table = _empty(seats[0][0], len(seats), k), [], leaves._arrays
    for game, (known, seat) in enumerate(seats):
        state, words = known._state, known._tables
        count = list_moves(state, words, seat, table, SEARCHER, listing, game, SEARCH)
        if not count:
            plays = by_equity(state, known.lexicon, seat, k, leaves)
            for row, play in zip(listing.moves[game], plays, strict=False):
                row[:] = play._code, play._span, play.score, play._equity
            count = list_moves(state, words, seat, table, SEARCHER, listing, game, len(plays))
        listed.append(count)
    return BestMoves(listing, listed, known._alphabet, alone)


def _empty(like: Position, games: int, k: int) -> Listing:
    each_move, tiles = (games, k), len(like._alphabet) + 1
    shapes = Listing(
        moves=(games, k, PLAY_COLUMNS),
        mask=each_move,
        score=each_move,
        equity=each_move,
        placed=each_move,
        kept=(games, k, tiles),
        board=(games, like.rules.rows, like.rules.columns),
        rack=(games, tiles),
        unseen=(games, tiles),
        scores=(games, like.players),
        bag_size=games,
        stalled=games,
    )
    return Listing._make(map(np.zeros, shapes, _DTYPES))
