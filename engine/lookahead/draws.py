"""What each draw of a game was worth, beside others that the same bag could have given."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.errors import IllegalMove
from engine.game.plays import Plays
from engine.game.refereed import RefereedGame
from engine.game.state import clone
from engine.hashing import hash_to_int
from engine.kernels.ahead import draws
from engine.kernels.layout import STATE, Array
from engine.limits import MAX_PLAYERS
from engine.lookahead.endgame import Memory
from engine.lookahead.evaluation import Evaluation
from engine.lookahead.simulation import bench_for


class Draws(NamedTuple):
    """A row for each seat's deal and then for each move, game after game."""

    seats: Array  # whose draw it was
    racks: Array  # the kernel's `RACK`: the one drawn, then the samples. Zeros if it had no luck
    starts: Array  # of each game's rows, and the end


def weigh_draws(
    games: Sequence[RefereedGame],
    moves: Plays,
    lengths: Sequence[int],
    evaluation: Evaluation,
    samples: int,
    rollouts: int = 0,
) -> Draws:
    """For new games of one run, whose moves are end to end. Games of one deal share samples.

    With `rollouts`, each sample near the end of the bag is played out so many times.
    """
    players, first = games[0].players, 0
    starts = np.cumsum([0, *(length + players for length in lengths)])
    racks = np.zeros((starts[-1], 1 + samples), draws.RACK)
    kit = draws.Kit(
        bench_for(games[0], evaluation),
        urns=np.zeros(1, STATE),
        seats=np.zeros(MAX_PLAYERS, draws.SEAT),
        numbers=np.zeros(MAX_PLAYERS, np.int64),
        pool=np.zeros(draws.SEAT["bag"].shape, np.int64),
        rollouts=rollouts,
    )
    for game, length, start in zip(games, lengths, starts, strict=False):
        own, seed = (
            moves._rows[first : (first := first + length)],
            hash_to_int("luck", *game._identity),
        )
        kit.seats["kept"] = game._known
        made = draws.weigh_draws(clone(game._state), game._tables, kit, own, seed, racks[start:])
        if Memory.had_to_grow():
            return weigh_draws(games, moves, lengths, evaluation, samples, rollouts)
        if made < length:
            raise IllegalMove(f"turn {made} of deal {game._identity[1]} breaks the rules.")
    seats = (np.arange(starts[-1]) - np.repeat(starts[:-1], np.diff(starts))) % players
    return Draws(seats, racks, starts)
