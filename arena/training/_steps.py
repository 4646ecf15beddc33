"""From a log of games to steps: a leave, and what its owner made of it next turn."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine import Rules

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Steps:
    """In step `i` a seat kept `leaves[kept[i]]` and the next seat scored `reply[i]`.

    Then the seat scored `score[i]` and kept `leaves[then[i]]`.
    """

    leaves: list[str]  # sorted, so that the order of the games leaves no trace
    kept: Integers
    reply: Integers
    score: Integers
    then: Integers


def read_steps(moves: pa.Table, rules: Rules, players: int) -> Steps:
    """The steps in a `moves` table, in which each game's moves are together and in order."""
    racks, texts = moves["rack"].combine_chunks(), moves["move"].combine_chunks()
    turn = moves["turn"].to_numpy().astype(np.int64)
    tiles = pc.replace_substring_regex(texts, r"^-|^\S+ |\.", "")
    swapped = pc.starts_with(texts, "-").to_numpy(zero_copy_only=False)
    placed = np.where(swapped, 0, pc.utf8_length(tiles).to_numpy())
    down = np.cumsum(placed) - placed
    down -= down[np.arange(len(turn)) - turn]
    bag = sum(rules.counts.values()) - players * rules.rack_size - down

    used = pc.replace_substring_regex(tiles, "[a-z]", "?")
    leaves, kept = _leaves(racks.to_pylist(), used.to_pylist())
    # Near the end of the bag a leave stops mattering, so those turns would teach the wrong thing.
    later = np.flatnonzero((turn >= players) & (bag >= rules.rack_size))
    earlier = later - players
    score = moves["score"].to_numpy().astype(np.int64)
    return Steps(leaves, kept[earlier], score[earlier + 1], score[later], kept[later])


def _leaves(racks: list[str], used: list[str]) -> tuple[list[str], Integers]:
    """The distinct leaves, and the number of each move's."""
    kept = []
    for rack, tiles in zip(racks, used, strict=True):
        for tile in tiles:
            rack = rack.replace(tile, "", 1)
        kept.append(rack)
    numbers = {leave: number for number, leave in enumerate(sorted(set(kept)))}
    return list(numbers), np.array([numbers[leave] for leave in kept], np.int64)
