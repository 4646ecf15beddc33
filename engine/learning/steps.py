"""From a log of games to steps: a leave, and what its owner made of it next turn."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.rules.rules import Rules

Integers = NDArray[np.int64]


class Played(NamedTuple):
    """An element for each move. A game's moves are together and in order."""

    turn: Integers
    left: Sequence[str]  # on the rack
    placed: Integers
    score: Integers


class Steps(NamedTuple):
    """In step `i` a seat kept `leaves[kept[i]]` and the next seat scored `reply[i]`.

    Then the seat scored `score[i]` and kept `leaves[then[i]]`.
    """

    leaves: list[str]  # sorted, so that the order of the games leaves no trace
    kept: Integers
    reply: Integers
    score: Integers
    then: Integers


def steps_of(played: Played, rules: Rules, players: int) -> Steps:
    turn, left, placed, score = played
    down = np.cumsum(placed) - placed
    down -= down[np.arange(len(turn)) - turn]
    bag = sum(rules.counts.values()) - players * rules.rack_size - down
    numbers = {leave: number for number, leave in enumerate(sorted(set(left)))}
    kept = np.fromiter(map(numbers.__getitem__, left), np.int64)
    # Near the end of the bag a leave stops mattering, so those turns would teach the wrong thing.
    later = np.flatnonzero((turn >= players) & (bag >= rules.rack_size))
    earlier = later - players
    return Steps(list(numbers), kept[earlier], score[earlier + 1], score[later], kept[later])
