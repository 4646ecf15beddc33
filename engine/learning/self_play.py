"""Games in which every seat makes Keeper's move, and what is noted of them to learn from."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.game.game import Game
from engine.game.move import Move, kept_after
from engine.game.search import best_move
from engine.kernels.layout import Array
from engine.leaves.leaves import Leaves
from engine.limits import RACK_SIZE
from engine.rules.lexicon import Lexicon
from engine.rules.rules import Rules

# What is noted of each seat before each move, in the order of play from the one to move.
BAG, WON, SCORE, HELD = range(4)


class Steps(NamedTuple):
    """In each step a seat `kept` some tiles, and the next seat scored `reply`.

    The seat's next move earned `score`, and `then` is what that kept.
    """

    kept: Array
    reply: Array
    score: Array
    then: Array


class SelfPlay(NamedTuple):
    rules: Rules
    lexicon: Lexicon
    leaves: Leaves
    players: int
    seed: int

    def game(self, deal: int) -> Game:
        return Game(self.rules, self.lexicon, self.players, self.seed, deal)

    def _moves(self, game: Game) -> Iterator[Move]:
        """Each is made once it has been yielded."""
        while not game.over:
            yield (move := best_move(game._state, self.lexicon, game.mover, self.leaves))
            game.play(move)

    def steps(self, deals: range) -> Steps:
        rows: list[tuple[str, int, int, str]] = []
        for game in map(self.game, deals):
            kept, scores = [], []
            for move in self._moves(game):
                if game.bag_size < RACK_SIZE:  # from here on, a leave would teach the wrong thing
                    break
                kept.append(kept_after(move, game.rack))
                scores.append(move.score)
            rows += zip(
                kept, scores[1:], scores[self.players :], kept[self.players :], strict=False
            )
        kinds = str, int, int, str
        return Steps(*(np.array([row[n] for row in rows], kind) for n, kind in enumerate(kinds)))

    def standings(self, deals: range) -> Array:
        """`[position, seat, column]`. A seat holds its leave's value or, with no bag, its tiles."""
        seen, players = [], self.players
        for game in map(self.game, deals):
            turns, leaves = [], [0.0] * players
            for move in self._moves(game):
                held = leaves.copy() if game.bag_size else list(game.view().rack_sizes)
                turns.append((game.mover, game.bag_size, game.scores, held))
                leaves[game.mover] = move.equity - move.score
            won = np.equal(game.scores, max(game.scores))
            shares = (won / won.sum()).tolist()
            for mover, bag, scores, held in turns:
                order = [*range(mover, players), *range(mover)]
                seen.append([(bag, shares[seat], scores[seat], held[seat]) for seat in order])
        return np.array(seen, np.float32).reshape(-1, players, HELD + 1)
