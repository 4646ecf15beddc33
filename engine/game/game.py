"""A game in progress: a position with a shuffled bag and a log of its turns."""

from __future__ import annotations

import sys
import zlib
from operator import index
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from engine.errors import IllegalMove, InputError, expect
from engine.game.move import Move
from engine.game.position import LexiconSource, Position, RulesSource
from engine.game.search import by_equity
from engine.game.state import (
    adjustments_of,
    bag_size_of,
    clone,
    ending_of,
    freeze,
    new_state,
    pooled,
)
from engine.hashing import hash_to_int
from engine.kernels import layout
from engine.kernels.layout import GAME_OVER, REFUSED, Array
from engine.kernels.turns.bag import shuffle_and_deal
from engine.kernels.turns.turn import make_move
from engine.leaves.leaves import Leaves
from engine.limits import MAX_PLAYERS, RACK_SIZE
from engine.notation import move_text
from engine.rules.result import Result, places
from engine.rules.rules import rules_and_words

if TYPE_CHECKING:
    from engine.view import View

_FULL_RACKS = np.full(MAX_PLAYERS, RACK_SIZE, np.int64)
_ENDINGS = {layout.OUT: "out", layout.STALLED: "stalled"}
_LOG_ROWS = 40


class Turn(NamedTuple):
    """One move that was made. `str(turn)` is its notation."""

    seat: int
    """Who made it."""
    move: str
    """Its notation. In a `View`, another seat's swap shows only its size, as in `-3`."""
    score: int
    """The points that it earned."""

    def __str__(self) -> str:
        return self.move


class Game(Position):
    """A game with nothing hidden. The same `seed` and `deal` always give the same bag."""

    def __init__(
        self,
        rules: RulesSource = "lexeme",
        lexicon: LexiconSource = "enable",
        players: int = 2,
        seed: int = 0,
        deal: int = 0,
    ) -> None:
        rules, lexicon = rules_and_words(rules, lexicon)
        state = new_state(rules, lexicon.hash, index(players))
        shuffle_and_deal(state, hash_to_int("bag", seed, deal), _FULL_RACKS)
        super().__init__(rules, lexicon, state, players)
        self._begin((seed, deal), 0)

    def _begin(self, identity: tuple[int, int], mover: int) -> None:
        self._identity = identity
        self._origin = clone(self._state)
        self._log = np.empty((_LOG_ROWS, layout.LOG_COLUMNS), np.int64)
        self._turn = 0
        self._next = mover  # or GAME_OVER
        self._streams: dict[int, np.random.Generator] = {}

    @staticmethod
    def from_position(position: Position | View, seed: int = 0) -> Game:
        """Play on from a position or a view: shuffle the unknown tiles, and fill the racks."""
        from engine.view import View

        if isinstance(position, View):
            return position.sample(seed)
        expect(position, Position, "a Position, a Game or a View")
        return _deal(position, position._unknown(), seed)

    def copy(self) -> Game:
        """An independent game in the same state, for trying a move."""
        return self._at(self._state, self._turn, self._next)

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Game:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        log = self._log[: self._turn]
        packed = {"_origin": freeze(self._origin), "_log": zlib.compress(log.tobytes())}
        return super().__getstate__() | packed

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        log = np.frombuffer(zlib.decompress(state["_log"]), np.int64)
        self._log = np.resize(log, (self._turn + _LOG_ROWS, layout.LOG_COLUMNS))
        self._origin = self._thawed(state["_origin"])

    def _at(self, state: Array, turn: int, mover: int) -> Game:
        game = Game.__new__(type(self))
        game.__dict__.update(self.__dict__)
        game._state, game._log, game._turn, game._next = clone(state), self._log.copy(), turn, mover
        game._streams = {}
        return game

    def _rewound(self, turn: int) -> Game:
        """This game as it stood before an earlier turn."""
        game = self._at(self._origin, 0, int(self._origin["mover"][0]))
        game._streams = self._streams
        for code, span in self._log[:turn, : layout.SCORE].tolist():
            game._advance(code, span)
        return game

    def play(self, move: Move | str) -> None:
        """Make the mover's move and draw. An `IllegalMove` leaves the game as it was."""
        fits = type(move) is Move and (move._alphabet is self._alphabet or not move._code)
        if fits and self._advance(move._code, move._span):  # type: ignore[union-attr]
            return
        if self.over:
            raise IllegalMove("the game is over.")
        fitted = self.parse(move)
        self._advance(fitted._code, fitted._span)

    def _advance(self, code: int, span: int) -> bool:
        turn = self._turn
        log = self._log if turn < len(self._log) else self._room_in_log()  # spares a call
        outcome = make_move(self._state, self._tables, log, turn, code, span)
        if outcome == REFUSED:
            return False
        self._turn = turn + 1
        self._next = outcome
        return True

    def _room_in_log(self) -> Array:
        if self._turn == len(self._log):
            self._log = np.concatenate([self._log, self._log])
        return self._log

    def view(self, seat: int | None = None) -> View:
        """What one seat may know: the mover's, unless another is named."""
        from engine.view import View

        seat = self.mover if seat is None else index(seat)
        if not 0 <= seat < self.players:
            raise InputError(f"the seats are 0 to {self.players - 1}, not {seat}.")
        return View(self, seat)

    @property
    def mover(self) -> int:
        """The seat whose turn it is."""
        return self._next if self._next != GAME_OVER else super().mover

    @property
    def bag_size(self) -> int:
        """How many tiles are in the bag."""
        return bag_size_of(self._state)[0]

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self._next == GAME_OVER

    @property
    def history(self) -> tuple[Turn, ...]:
        """The moves made so far, since the position that this game was dealt from."""
        return tuple(
            Turn(
                row[layout.SEAT],
                move_text(row[layout.CODE], row[layout.SPAN], self._alphabet),
                row[layout.SCORE],
            )
            for row in self._log[: self._turn].tolist()
        )

    @property
    def result(self) -> Result | None:
        """How the game ended, or None while it goes on."""
        if not self.over:
            return None
        scores = self.scores
        ending = _ENDINGS[ending_of(self._state)[0]]
        return Result(ending, scores, places(scores), self.racks, self._adjustments())

    def _adjustments(self) -> tuple[int, ...]:
        return adjustments_of(self._state)[: self.players]

    def _stream(self, seat: int) -> np.random.Generator:
        if seat not in self._streams:
            self._streams[seat] = np.random.Generator(np.random.PCG64(self._stream_seed(seat)))
        return self._streams[seat]

    def _stream_seed(self, seat: int) -> int:
        return hash_to_int("bot", *self._identity, seat) % 2**64


def deal_to_others(position: Position, seed: int = 0) -> Game:
    """Like `Game.from_position`, but the mover has only the tiles that are known."""
    wanted = [n * (seat != position.mover) for seat, n in enumerate(position._unknown())]
    return _deal(position, wanted, seed)


def _deal(position: Position, wanted: list[int], seed: int) -> Game:
    state = clone(position._state)
    pool, state["bag"] = pooled(state), 0
    state["bag"][0, : len(pool)], state["bag_size"] = pool, len(pool)
    shuffle_and_deal(state, hash_to_int("sample", index(seed)), np.array(wanted, np.int64))
    return dealt(position, state, seed)


def dealt(position: Position, state: Array, seed: int) -> Game:
    """A game that begins in this state, which is the position's with every tile in a place."""
    game = Game.__new__(Game)
    Position.__init__(game, position.rules, position.lexicon, state, position.players)
    game._begin((seed, 0), position.mover if ending_of(state)[0] == layout.PLAYING else GAME_OVER)
    return game


def plays_by_equity(position: Position, leaves: Leaves) -> list[Move]:
    """Every play for the mover. Once the bag is empty, kept tiles only cost points."""
    game = deal_to_others(position)
    return by_equity(game._state, game.lexicon, game.mover, sys.maxsize, leaves)
