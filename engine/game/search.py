"""The Python edge of the two move generators: their working memory, and the order of plays.

The working memory is shared by every position in the process. That is safe between threads,
because a kernel holds the interpreter lock and returns its plays, or writes them to an array of the
caller's.
"""

from operator import index

import numpy as np
from numpy.typing import NDArray

from engine.alphabet import TILE_SHIFTS, Alphabet
from engine.errors import InputError
from engine.game.move import Move
from engine.game.plays import Plays
from engine.game.state import racks_of
from engine.kernels.ahead.choosing import (
    LeaveTable,
    Searcher,
    best_play,
    choose_move,
    new_searcher,
    value_kept,
)
from engine.kernels.layout import (
    CODE,
    EQUITY,
    EQUITY_UNIT,
    PLAY_COLUMNS,
    SCORE,
    SUBSETS,
    Array,
)
from engine.kernels.search import all_plays
from engine.kernels.search.best_plays import TOO_MANY_BLANKS, find_best_plays
from engine.kernels.search.leave_values import choose_swap
from engine.kernels.search.subsets import MOST_BLANKS
from engine.leaves.leaves import Leaves, LeaveValues, subset_values
from engine.limits import BLANK
from engine.rules.lexicon import Lexicon

BOUNDED_LIMIT = 500  # past this many plays it is quicker to list them all

_NO_LEAVES = np.zeros(SUBSETS, np.int64)
NO_TABLE = LeaveTable(np.zeros((0, 2), np.int64), 0, np.zeros((0, 0), np.int64))
SEARCHER = new_searcher()
_SPARE_BLANK = BLANK << TILE_SHIFTS[MOST_BLANKS]  # set in a rack that has too many to search
_SCRATCH = np.zeros(1, all_plays.SCRATCH)


class _Room:
    """Space for listing every play. It grows when a rack with many blanks needs more."""

    partials = np.empty(1 << 16, all_plays.PARTIAL)
    plays = 1 << 15


def every_play(state: Array, words: Lexicon, seat: int) -> Plays:
    while True:
        rows = np.empty((_Room.plays, PLAY_COLUMNS), np.int64)
        found = all_plays.find_all_plays(state, words._tables, seat, _SCRATCH, _Room.partials, rows)
        if found == all_plays.OVERFLOW:
            _Room.partials = np.empty(4 * len(_Room.partials), all_plays.PARTIAL)
        elif found > len(rows):
            _Room.plays = 2 * found
        else:
            rows = rows.take(_order(rows[:found]), axis=0)
            np.multiply(rows[:, SCORE], EQUITY_UNIT, out=rows[:, EQUITY])
            return Plays(rows, racks_of(state)[seat], words.alphabet)


def _order(rows: NDArray[np.int64]) -> NDArray[np.intp]:
    """Highest score first, then by code."""
    if rows[:, SCORE].max(initial=0) >> (63 - all_plays.SCORE_SHIFT):
        return np.lexsort((rows[:, CODE], -rows[:, SCORE]))
    return np.argsort(rows[:, EQUITY])


def top_plays(
    state: Array,
    words: Lexicon,
    seat: int,
    k: int,
    leaves: LeaveValues | None,
    searcher: Searcher = SEARCHER,
) -> list[Move]:
    if index(k) == 1 and (leaves is None or isinstance(leaves, Leaves)):  # by far the commonest
        table = NO_TABLE if leaves is None else leaves._arrays
        found, code, span, score, equity = best_play(state, words._tables, seat, table, searcher)
        if found != TOO_MANY_BLANKS:
            return [Move(code, span, score, equity, words.alphabet)] if found else []
    if k < 1:
        if k < 0:
            raise InputError(f"cannot list the best {k} plays.")
        return []
    values = _NO_LEAVES if leaves is None else subset_values(leaves, state, seat, words.alphabet)
    if k <= BOUNDED_LIMIT:
        rows = np.empty((k, PLAY_COLUMNS), np.int64)
        memory = searcher.works, searcher.slots, searcher.hands
        found = find_best_plays(state, words._tables, seat, values, *memory, rows)
        if found != TOO_MANY_BLANKS:
            return [Move(a, b, c, d, words.alphabet) for a, b, c, d in rows[:found].tolist()]
    return top_of_every_play(every_play(state, words, seat), k, values)


def top_of_every_play(plays: Plays, k: int, values: NDArray[np.int64] = _NO_LEAVES) -> list[Move]:
    rows = plays._rows.copy()
    rows[:, EQUITY] += values[plays._kept_subsets]
    best = rows[np.argsort(-rows[:, EQUITY], kind="stable")[:k]]
    return list(Plays(best, plays._rack, plays._alphabet))


def best_swap(
    leaves: LeaveValues, state: Array, seat: int, most: int, alphabet: Alphabet
) -> Move | None:
    """The swap of 1 to `most` tiles that keeps the most value."""
    values = subset_values(leaves, state, seat, alphabet)
    code, equity = choose_swap(racks_of(state)[seat], most, values)
    return Move(code, 0, 0, equity, alphabet) if code else None


def best_move(
    state: Array, words: Lexicon, seat: int, leaves: Leaves, searcher: Searcher = SEARCHER
) -> Move:
    if racks_of(state)[seat] & _SPARE_BLANK and (plays := by_equity(state, words, seat, 1, leaves)):
        return plays[0]
    code, span, score, equity = choose_move(state, words._tables, seat, leaves._arrays, searcher)
    return Move(code, span, score, equity, words.alphabet)


def blank_heavy_play(state: Array, words: Lexicon, seat: int, leaves: Leaves) -> list[Move]:
    """The best play, if it takes more blanks than the kernels search."""
    if not racks_of(state)[seat] & _SPARE_BLANK:
        return []
    plays = by_equity(state, words, seat, 1, leaves)
    return [play for play in plays if play.used.count("?") > MOST_BLANKS]


def by_equity(state: Array, words: Lexicon, seat: int, k: int, leaves: Leaves) -> list[Move]:
    """The best of every play, with kept tiles valued as `best_move` values them."""
    values = np.zeros(SUBSETS, np.int64)
    value_kept(state, seat, leaves._arrays, values)
    return top_of_every_play(every_play(state, words, seat), k, values)
