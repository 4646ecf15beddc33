"""Every opening rack of a tile set, its weight, and whether it spells a seven-letter word.

A rack is a number whose digits, in rising order, are its tiles: 0 for a blank, then each letter.
"""

from collections.abc import Mapping
from itertools import combinations
from math import comb
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.alphabet import BEFORE_FIRST
from engine.game.position import Position
from engine.limits import MAX_LETTERS, RACK_SIZE
from engine.rules.lexicon import Lexicon
from engine.rules.rules import Rules

_BASE = MAX_LETTERS + 1

Numbers = NDArray[np.int64]


class Openings(NamedTuple):
    racks: Numbers
    weights: Numbers  # the ways to draw each rack
    bingo: NDArray[np.bool_]

    @property
    def draws(self) -> int:
        return int(self.weights.sum())

    @property
    def bingo_draws(self) -> int:
        return int(self.weights[self.bingo].sum())


def enumerate_openings(counts: Mapping[str, int], words: Lexicon) -> Openings:
    none = np.zeros(0, np.int64)
    racks = [np.zeros(1, np.int64), *[none] * RACK_SIZE]  # by their number of tiles
    weights = [np.ones(1, np.int64), *[none] * RACK_SIZE]
    for digit, tile in enumerate(counts):
        for size in range(RACK_SIZE, 0, -1):
            more_racks, more_weights = [racks[size]], [weights[size]]
            for copies in range(1, min(size, counts[tile]) + 1):
                digits = sum(digit * _BASE**place for place in range(copies))
                more_racks.append(racks[size - copies] * _BASE**copies + digits)
                more_weights.append(weights[size - copies] * comb(counts[tile], copies))
            racks[size], weights[size] = np.concatenate(more_racks), np.concatenate(more_weights)
    spelling = _spelling_racks(words, counts["?"])
    bingo = spelling[np.searchsorted(spelling, racks[-1])] == racks[-1]
    return Openings(racks[-1], weights[-1], bingo)


def _spelling_racks(words: Lexicon, blanks: int) -> Numbers:
    """The racks that spell a word, sorted, and then a number larger than any rack."""
    text = b"".join(word for word in words._spellings if len(word) == RACK_SIZE)
    letters = np.frombuffer(text, np.uint8).reshape(-1, RACK_SIZE).astype(np.int64) - BEFORE_FIRST
    letters.sort(axis=1)
    found = [np.array([_BASE**RACK_SIZE])]
    for real in range(RACK_SIZE - blanks, RACK_SIZE + 1):
        places = _BASE ** np.arange(real - 1, -1, -1)
        found += [letters[:, kept] @ places for kept in combinations(range(RACK_SIZE), real)]
    return np.sort(np.concatenate(found))


def count_racks(counts: Mapping[str, int]) -> int:
    """The number of distinct racks with no enumeration: a coefficient of ∏ (1 + x + … + xⁿ)."""
    ways = [1] + [0] * RACK_SIZE
    for count in counts.values():
        ways = [sum(ways[max(0, size - count) : size + 1]) for size in range(RACK_SIZE + 1)]
    return ways[RACK_SIZE]


def rack_text(rack: int, rules: Rules) -> str:
    tiles = list(rules.counts)
    return "".join(tiles[rack // _BASE**place % _BASE] for place in reversed(range(RACK_SIZE)))


def engine_verdicts(
    openings: Openings, rules: Rules, lexicon: Lexicon, each: int, rng: Random
) -> dict[str, bool]:
    """For some racks that spell a word and some that do not, whether the search agrees."""
    # A board of its own, since the real one may have no room for seven tiles.
    roomy = {"board": ["*" + "." * RACK_SIZE, "#" * (RACK_SIZE + 1)], "start": "A1"}
    rules = Rules.from_dict(rules.to_dict() | roomy | {"players": 2})
    keep_nothing = dict.fromkeys(rules.counts, -10_000)
    verdicts = {}
    for spells in (True, False):
        racks = openings.racks[openings.bingo == spells]
        for index in rng.sample(range(len(racks)), min(each, len(racks))):
            rack = rack_text(int(racks[index]), rules)
            best = Position.from_cgp(f"8/8 {rack}/ 0/0 0", rules, lexicon).top(1, keep_nothing)
            verdicts[rack] = any(len(move.placements) == RACK_SIZE for move in best) == spells
    return verdicts
