"""The Python edge of the endgame search: its working memory, and its answer."""

import time
from math import inf
from typing import NamedTuple

import numpy as np

from engine.errors import InputError, expect
from engine.game.game import Game
from engine.game.move import Move
from engine.kernels.ahead import endgame
from engine.kernels.ahead.choosing import new_searcher
from engine.kernels.ahead.endgame_moves import NODE, Lister
from engine.kernels.layout import EQUITY_UNIT, PLAY_COLUMNS, STATE
from engine.kernels.search import all_plays

MAX_POSITIONS = 20_000_000  # for one search, at 48 bytes each
_PASS = Move.swap("")
NEVER = 2**62


class Solution(NamedTuple):
    """What `solve` found."""

    gain: int
    """How far the mover's lead changes from here to the end, rack adjustments included."""
    exact: bool
    """Whether `gain` is proven for perfect play by both sides. If not, it is an estimate."""
    line: tuple[Move, ...]
    """The moves of both sides that reach `gain`, from the mover's best to the end of the game."""
    positions: int
    """How many positions were searched."""


class Memory:
    """Shared by every search in the process, since a kernel holds the interpreter lock."""

    searchers = new_searcher(), new_searcher()
    nodes = np.zeros(endgame.PLIES, NODE)
    lister = Lister(
        np.zeros(endgame.LEVELS, STATE),
        np.empty((1 << 15, PLAY_COLUMNS), np.int64),
        np.zeros(1, all_plays.SCRATCH),
        np.empty(1 << 16, all_plays.PARTIAL),
        np.zeros(1, np.int64),
        np.zeros(1, np.int64),
    )

    @classmethod
    def had_to_grow(cls) -> bool:
        """Whether a rack with many blanks needed more room, so that the work must be done again."""
        old = cls.lister
        if not old.full[0]:
            return False
        plays = np.empty((4 * len(old.plays), PLAY_COLUMNS), np.int64)
        partials = np.empty(4 * len(old.partials), all_plays.PARTIAL)
        cls.lister = old._replace(plays=plays, partials=partials, full=np.zeros(1, np.int64))
        return True


def deadline_in(seconds: float) -> int:
    """On the clock that kernels read."""
    if not expect(seconds, int | float, "a number of seconds") >= 0:
        raise InputError(f"seconds must be 0 or more, not {seconds!r}.")
    return int(min(time.clock_gettime_ns(time.CLOCK_MONOTONIC) + seconds * 1e9, NEVER))


def new_solver(budget: int, deadline: int) -> endgame.Solver:
    budget = min(budget, MAX_POSITIONS)
    search = np.zeros(1, endgame.SEARCH)
    search[0] = budget, deadline, 0, 0, 0, False
    heads = np.empty(1 << min(budget // 2, 1 << 19).bit_length(), np.int32)
    return endgame.Solver(
        search, Memory.nodes, heads, np.empty(budget + endgame.PLIES, endgame.ENTRY)
    )


def search_endgame(game: Game, budget: int, seconds: float = inf) -> Solution:
    """For two seats with tiles, and an empty bag."""
    solver = new_solver(budget, deadline_in(seconds))
    while True:
        endgame.solve_endgame(game._state, game._tables, solver, Memory.lister, Memory.searchers[0])
        if not Memory.had_to_grow():
            break
    entry = answer = solver.entries[endgame.NONE]
    game, line = game.copy(), []
    while not game.over:
        move = _PASS  # the search has no need to make the last passes
        if entry is not None:
            code, span, score, then = (int(entry[key]) for key in ("code", "span", "score", "then"))
            move = Move(code, span, score, score * EQUITY_UNIT, game._alphabet)
            entry = solver.entries[then] if then != endgame.NONE else None
        game.play(move)
        line.append(move)
    positions = int(solver.searches["positions"][0])
    return Solution(int(answer["gain"]), bool(answer["proven"]), tuple(line), positions)
