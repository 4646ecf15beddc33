"""What every environment shares: dealing a game, what an action means, and the reward."""

import os
from typing import Any

import numpy as np

from arena.rl.observations import observation_space
from engine import (
    BestMoves,
    Game,
    IllegalMove,
    InputError,
    LeaveTerms,
    Lexicon,
    Move,
    Rules,
    as_leaves,
    rules_and_words,
    whole_number,
)

RulesSource = Rules | str | os.PathLike[str]
LexiconSource = Lexicon | str | os.PathLike[str]

_PASS = Move.swap("")


class Task:
    def __init__(
        self,
        rules: RulesSource,
        lexicon: LexiconSource,
        players: int,
        candidates: int,
        leaves: LeaveTerms | None,
    ) -> None:
        self.rules, self.lexicon = rules_and_words(rules, lexicon)
        self.players = whole_number(players, "players", 2)
        self.k = whole_number(candidates, "candidates", 1, BestMoves.MOST)
        self.sample = Game(self.rules, self.lexicon, self.players).view()
        self.leaves = self.sample.leaves if leaves is None else as_leaves(leaves)
        self.space = observation_space(self.rules, self.players, self.k)

    def deal(self, chance: np.random.Generator) -> Game:
        return Game(self.rules, self.lexicon, self.players, int(chance.integers(2**63)))

    def actions(self, given: Any, shape: tuple[int, ...]) -> Any:
        """A number or a list of them, checked. They may come as an array or a tensor."""
        found = np.asarray(given.tolist() if hasattr(given, "tolist") else given)
        if found.shape != shape or found.dtype.kind not in "iu":
            wanted = f"{shape[0]} whole numbers" if shape else "a whole number"
            raise InputError(f"step takes {wanted}, not {found.dtype} of shape {found.shape}.")
        if (outside := found[(found < 0) | (found >= self.k)]).size:
            raise InputError(f"an action is from 0 to {self.k - 1}, not {outside[0]}.")
        return found.tolist()


def move_for(best: BestMoves, action: int, game: int = 0) -> Move:
    """A masked action passes, as its padding shows. The libraries' own checks try such actions."""
    try:
        return best.move(action, game)
    except IllegalMove:
        return _PASS


def ending_for(game: Game, seat: int) -> tuple[float, int]:
    """The reward, from -1 for losing to every other seat up to 1, and the spread."""
    others = list(game.scores)
    own = others.pop(seat)
    return sum((own > other) - (own < other) for other in others) / len(others), own - max(others)
