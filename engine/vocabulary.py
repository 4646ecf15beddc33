"""A bot that knows only some of the words.

Its searches run on a shadow of the game: the same tiles, with cross-checks from its own words.
"""

from __future__ import annotations

from functools import lru_cache
from math import inf
from pathlib import Path
from weakref import WeakKeyDictionary

from engine.errors import InputError
from engine.files import read_bytes
from engine.files.word_list import MAX_MEGABYTES
from engine.game.game import Game
from engine.game.move import Move
from engine.game.plays import Plays
from engine.game.position import Position
from engine.game.search import best_move, every_play, top_plays
from engine.game.state import lay_tiles, new_state
from engine.kernels.ahead.choosing import new_searcher
from engine.kernels.layout import SCORE, STATE, Array
from engine.kernels.turns.board import force_play
from engine.leaves.leaves import LeaveTerms, LeaveValues
from engine.rules.lexicon import Lexicon, read_words
from engine.view import View

_BEYOND_THE_BOARD = slice(STATE.fields["players"][1], None)  # type: ignore[index]
# By game and vocabulary, the shadow and the turn that it has reached.
_shadows: WeakKeyDictionary[Game, dict[Vocabulary, tuple[Array, int]]] = WeakKeyDictionary()


class Vocabulary:
    """The words that are both in a file and in the game's list."""

    def __init__(self, path: Path, lexicon: Lexicon) -> None:
        self.words, self.warnings = _shared(path, read_bytes(path, MAX_MEGABYTES), lexicon)
        self._tables = self.words._tables
        self._memory = new_searcher()  # its own, or each seat would undo the other's slots

    def view(self, game: Game, seat: int, deadline: float = inf) -> View:
        view = _LimitedView(game, seat, deadline)
        view._known = self
        return view

    def _shadow(self, game: Game) -> Array:
        shadows = _shadows.setdefault(game, {})
        state, turn = shadows.get(self, (None, game._turn))
        if state is None:
            state = new_state(game.rules, self.words.hash, game.players)
            lay_tiles(state, self.words, game.board.tolist())
        for code, span in game._log[turn : game._turn, :SCORE].tolist():
            if span:
                force_play(state, self._tables, code, span)
        shadows[self] = state, game._turn
        state.base[_BEYOND_THE_BOARD] = game._state.base[_BEYOND_THE_BOARD]
        return state


class _LimitedView(View):
    _known: Vocabulary

    def plays(self) -> Plays:
        return every_play(self._known._shadow(self._game), self._known.words, self._seat)

    def top(self, k: int = 1, leaves: LeaveValues | None = None) -> list[Move]:
        known = self._known
        state = known._shadow(self._game)
        return top_plays(state, known.words, self._seat, k, leaves, known._memory)

    def best_move(self, leaves: LeaveTerms | None = None) -> Move:
        known, values = self._known, self._leaves(leaves)
        return best_move(known._shadow(self._game), known.words, self._seat, values, known._memory)

    def _as_known(self) -> Position:
        game = self._game
        return Position(game.rules, self._known.words, self._known._shadow(game), game.players)


@lru_cache(maxsize=8)
def _shared(path: Path, content: bytes, lexicon: Lexicon) -> tuple[Lexicon, list[str]]:
    """`content` is for the cache, which must notice an edit."""
    listed, warnings = read_words(path, lexicon.alphabet)
    if not (words := set(listed._spellings).intersection(lexicon._spellings)):
        raise InputError(f"no word of {path} is in the word list {lexicon.name}.")
    return Lexicon._of(listed.name, b"\n".join(sorted(words)), lexicon.alphabet), warnings
