"""What a referee needs of a game, and no bot does."""

from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter

import numpy as np

from engine.game.game import Game
from engine.game.move import Move
from engine.game.position import Position
from engine.game.state import clone
from engine.hashing import hash_to_int
from engine.kernels.turns.bag import shuffle_and_deal
from engine.limits import MAX_PLAYERS
from engine.rules.lexicon import Lexicon
from engine.rules.result import Result, places
from engine.rules.rules import Rules

packed: Callable[[Move], tuple[int, int]] = attrgetter("_code", "_span")
_position = lru_cache(maxsize=1024)(Position.from_cgp)


class RefereedGame(Game):
    advance = Game._advance  # makes a `packed` move, and says whether it was legal
    next_seat = property(attrgetter("_next"))  # negative once the game is over
    turn = property(attrgetter("_turn"))

    first_tiles = b""  # for a `Log`, if the board was not empty
    _known = (0,) * MAX_PLAYERS  # the packed tiles that each seat held before the deal

    def __init__(
        self,
        rules: Rules,
        lexicon: Lexicon,
        players: int,
        seed: int = 0,
        deal: int = 0,
        start: str = "",
    ) -> None:
        """`start` is a position, whose unknown tiles are dealt."""
        if not start:
            super().__init__(rules, lexicon, players, seed, deal)
            return
        position = _position(start, rules, lexicon)
        state = clone(position._state)
        self.first_tiles, self._known = state["tiles"].tobytes(), tuple(state["racks"][0].tolist())
        shuffle_and_deal(state, hash_to_int("bag", seed, deal), np.array(position._unknown()))
        Position.__init__(self, rules, lexicon, state, position.players)
        self._begin((seed, deal), 0)

    def accept(self, answer: object) -> tuple[int, int] | None:
        """If this is a legal `Move` as it stands, make it and return it `packed`."""
        if type(answer) is not Move or answer._alphabet is not self._alphabet:
            return None
        return (answer._code, answer._span) if self._advance(answer._code, answer._span) else None

    @property
    def log(self) -> bytes:
        """The moves so far, for a `Log`."""
        return self._log[: self._turn].tobytes()

    def cgp_before(self, turn: int) -> str:
        return self._rewound(turn).cgp()

    def forfeited(self, seat: int) -> Result:
        """The result if a seat forfeits now: scores stand, and that seat is last."""
        scores = self.scores
        ranked = [float("-inf") if each == seat else score for each, score in enumerate(scores)]
        return Result("forfeit", scores, places(ranked), self.racks, self._adjustments())
