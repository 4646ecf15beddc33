"""Games in which every seat makes Keeper's move, and what is noted of them to learn from."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from engine.alphabet import TILE_SHIFTS, Alphabet
from engine.game.game import Game
from engine.game.move import Move
from engine.game.search import best_move
from engine.game.static_seats import StaticSeats
from engine.kernels import layout
from engine.kernels.layout import Array
from engine.leaves.leaves import Leaves
from engine.limits import BLANK, RACK_SIZE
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
        seats = StaticSeats(dict.fromkeys(range(self.players), self.leaves))
        logs = [self._log_of_middle(game, seats) for game in map(self.game, deals)]
        log = np.concatenate(logs)
        later = np.concatenate([np.arange(len(each))[::-1] for each in logs])  # turns in its game
        now, kept = np.flatnonzero(later >= self.players), _kept(log, self.rules.alphabet)
        then = now + self.players
        return Steps(kept[now], log[now + 1, layout.SCORE], log[then, layout.SCORE], kept[then])

    def _log_of_middle(self, game: Game, seats: StaticSeats) -> Array:
        """Until the bag is short of a rack. From there on, a leave would teach the wrong thing."""
        while not game.over and (racks := game.bag_size // RACK_SIZE):
            if not seats.play(game, most=racks):
                game.play(best_move(game._state, self.lexicon, game.mover, self.leaves))
        return game._log[: game._turn]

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


def _kept(log: Array, alphabet: Alphabet) -> Array:
    """As text, what each turn left on the rack."""
    racks, spent = (
        (log[:, [column]] >> np.array(TILE_SHIFTS)) & layout.TILE_MASK
        for column in (layout.RACK, layout.CODE)
    )
    for tiles in np.minimum(spent, BLANK).T:
        turns = np.flatnonzero(tiles)
        racks[turns, (racks[turns] == tiles[turns, None]).argmax(axis=1)] = layout.EMPTY
    return reduce(np.strings.add, np.array(alphabet._texts)[racks.T])
