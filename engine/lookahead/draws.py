"""What each draw of a game was worth, beside others that the same bag could have given."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.errors import IllegalMove
from engine.game.plays import Plays
from engine.game.refereed import RefereedGame
from engine.hashing import hash_to_int
from engine.kernels.ahead import draws
from engine.kernels.ahead.choosing import new_searcher
from engine.kernels.layout import STATE, Array
from engine.leaves.leaves import Leaves
from engine.limits import MAX_PLAYERS


class Draws(NamedTuple):
    """A row for each seat's deal and then for each move, game after game.

    The kernel's `DRAW` and `RACK` have the fields. A draw with no luck in it has zeros for racks.
    """

    draws: Array
    racks: Array  # the rack that was drawn, and then the samples
    starts: Array  # of each game's rows, and the end


class DrawWeigher:
    def __init__(self, leaves: Leaves, samples: int) -> None:
        self._samples, searcher = samples, new_searcher()
        self._kit = draws.Kit(
            leaves._arrays,
            searcher,
            greedy=searcher._replace(values=np.zeros_like(searcher.values)),
            trials=np.zeros(1, STATE),
            urns=np.zeros(1, STATE),
            seats=np.zeros(MAX_PLAYERS, draws.SEAT),
            numbers=np.zeros(MAX_PLAYERS, np.int64),
            pool=np.zeros(draws.SEAT["bag"].shape, np.int64),
        )

    def weigh(self, games: Sequence[RefereedGame], moves: Plays, lengths: Sequence[int]) -> Draws:
        """Use up some new games, whose moves are end to end. Games of one deal share samples."""
        starts = np.cumsum([0, *(n + game.players for game, n in zip(games, lengths, strict=True))])
        found = Draws(
            np.zeros(starts[-1], draws.DRAW),
            np.zeros((starts[-1], 1 + self._samples), draws.RACK),
            starts,
        )
        first = 0
        for number, (game, length) in enumerate(zip(games, lengths, strict=True)):
            own, rows = moves._rows[first : (first := first + length)], slice(*starts[number:][:2])
            seed = hash_to_int("luck", *game._identity)
            self._kit.seats["kept"] = game._known
            made = draws.weigh_draws(
                game._state,
                game._tables,
                self._kit,
                own,
                seed,
                found.draws[rows],
                found.racks[rows],
            )
            if made < length:
                raise IllegalMove(f"turn {made} of deal {game._identity[1]} breaks the rules.")
        return found
