"""The other seats' tiles: what is known or guessed of them, and deals that fit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import combinations, permutations
from math import comb, fsum, inf
from numbers import Real
from typing import TypeAlias

import numpy as np

from engine.alphabet import TILE_SHIFTS, Alphabet, tiles_in
from engine.errors import InputError, expect
from engine.game.game import Game
from engine.game.position import Position
from engine.game.stand_in import without_secrets
from engine.game.state import clone, unseen_by
from engine.hashing import hash_to_int
from engine.kernels.ahead import inference, rollouts
from engine.kernels.layout import (
    CODE,
    DRAWN,
    EQUITY_UNIT,
    PLAY_COLUMNS,
    SEAT,
    SPAN,
    TILE_MASK,
    Array,
)
from engine.leaves.leaves import Leaves
from engine.limits import MAX_PLAYERS
from engine.lookahead.endgame import Memory
from engine.notation import read_rack

Racks: TypeAlias = Mapping[int, str | Mapping[str, float]]

_SLIP = 3  # points: a move that gives up this much is taken to be a quarter as likely
_LEAST_LIKELY = 0.002  # so that a seat that plays by other lights misleads us only a little
_TILT = 0.004  # for each tile kept from the turn before: such racks are better than random ones
_EFFECTIVE = 0.2  # of the samples
_SPREADS = np.array(
    [0.6180339887498949, 0.4142135623730951, 0.7320508075688772, 0.2360679774997898]
)


class Belief(Mapping[str, float]):
    """Groups of tiles that a seat may hold, each with its probability, the likeliest first."""

    def __init__(self, weights: Mapping[int, float], alphabet: Alphabet) -> None:
        ranked = sorted(weights, key=weights.__getitem__, reverse=True)
        self._tiles, self._alphabet = np.array(ranked, np.int64), alphabet
        self._reached = np.cumsum([weights[tiles] for tiles in ranked], dtype=float)
        self._reached /= self._reached[-1]
        self._fits: tuple[list[int], int] = [], 0  # the unseen tiles and rack size, once checked

    @cached_property
    def _by_text(self) -> dict[str, float]:
        texts = map(self._alphabet._unpack, self._tiles.tolist())
        return dict(zip(texts, np.diff(self._reached, prepend=0).tolist(), strict=True))

    def __getitem__(self, tiles: str) -> float:
        return self._by_text[tiles]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_text)

    def __len__(self) -> int:
        return len(self._tiles)

    def __repr__(self) -> str:
        return repr(self._by_text)


def _tiles(packed: int) -> list[int]:
    return [tile for shift in TILE_SHIFTS if (tile := (packed >> shift) & TILE_MASK)]


def _packed(tiles: tuple[int, ...]) -> int:
    return sum(tile << shift for tile, shift in zip(tiles, TILE_SHIFTS, strict=False))


class Hidden:
    """The tiles that one seat cannot see."""

    def __init__(self, position: Position, seat: int, racks: Racks | None = None) -> None:
        self._seat, self._alphabet, state = seat, position._alphabet, position._state
        self.others = [other for other in range(position.players) if other != seat]
        self.unseen = unseen_by(state, seat)
        self.sizes = [len(_tiles(rack)) for rack in state["racks"][0].tolist()]
        self.state = clone(state)  # with all of them in the bag
        self.state["racks"][0, self.others] = self.state["bag"] = 0
        self.state["bag"][0, : len(self.unseen)] = self.unseen
        self.state["bag_size"] = len(self.unseen)
        expect(racks, Mapping | None, 'racks by seat, such as {1: "QU"}')
        self._beliefs = {
            other: self._belief(other, given) for other, given in (racks or {}).items()
        }
        sure = [belief for belief in self._beliefs.values() if len(belief) == 1]
        if len(sure) > 1:
            self._check_unseen([tile for belief in sure for tile in _tiles(belief._tiles.item())])

    def _belief(self, seat: int, given: str | Mapping[str, float]) -> Belief:
        if seat not in self.others:
            raise InputError(f"racks: the other seats are {self.others}, not {seat!r}.")
        if isinstance(given, Belief) and given._fits == (self.unseen, self.sizes[seat]):
            return given
        weights: dict[int, float] = {}
        expect(given, str | Mapping, 'tiles such as "QU", or weights such as {"S": 3, "E": 1}')
        for text, weight in ({given: 1} if isinstance(given, str) else given).items():
            if not (isinstance(weight, Real) and 0 <= float(weight) < inf):
                raise InputError(
                    f"racks: the weight of {text!r} must be 0 or more, not {weight!r}."
                )
            tiles = self._alphabet._pack(
                tiles_in(read_rack(expect(text, str, "tiles as text"), self._alphabet))
            )
            if len(_tiles(tiles)) > self.sizes[seat]:
                raise InputError(
                    f"racks: seat {seat} has {self.sizes[seat]} tiles, too few for {text}."
                )
            self._check_unseen(_tiles(tiles))
            weights[tiles] = weights.get(tiles, 0) + weight
        if not any(weights.values()):
            raise InputError(f"racks: no tiles of seat {seat} have any weight.")
        return Belief(weights, self._alphabet)

    def _check_unseen(self, tiles: list[int]) -> None:
        for tile in tiles:
            if tiles.count(tile) > (left := self.unseen.count(tile)):
                text = self._alphabet._unpack(_packed((tile,)))
                raise InputError(
                    f"racks: that takes {tiles.count(tile)} of {text}, and {left} are unseen."
                )

    def deals(self, count: int, seed: int) -> Array:
        """Random ones. Weighted tiles are taken evenly, by multiples of an irrational number."""
        return self._deal(count, seed)[0]

    def sample(self, seed: int) -> Array:
        """The state that the first of `deals` stands for."""
        return self._deal(1, seed)[1]

    def _deal(self, count: int, seed: int) -> tuple[Array, Array]:
        known = np.zeros((count, MAX_PLAYERS), np.int64)
        for seat, belief in self._beliefs.items():
            start = hash_to_int("known", seed, seat) % 2**32 / 2**32
            picks = belief._reached.searchsorted(
                (start + _SPREADS[seat] * np.arange(count)) % 1, "right"
            )
            known[:, seat] = belief._tiles[picks]
        deals, wanted = np.zeros(count, rollouts.DEAL), np.zeros(MAX_PLAYERS, np.int64)
        seed, last = hash_to_int("sample", seed), clone(self.state)
        rollouts.deal_hidden(self.state, np.array(self.sizes), known, seed, last, wanted, deals)
        return deals, last

    def every_deal(self, empties_bag: bool) -> tuple[Array, Array]:
        """With two seats, each order of the bag and its probability.

        Order makes no difference to a move that takes the whole bag.
        """
        (other,) = self.others
        size = len(self.unseen) - self.sizes[other]
        bags = Counter((combinations if empties_bag else permutations)(self.unseen, size))
        deals, weights = np.zeros(len(bags), rollouts.DEAL), np.array(list(bags.values()), float)
        racks = [self._without(bag) for bag in bags]
        deals["racks"] = self.state["racks"]
        deals["racks"][:, other], deals["bag"][:, :size] = list(map(_packed, racks)), list(bags)
        if belief := self._beliefs.get(other):
            likelihoods = self._likelihoods(belief, racks)
            weights *= [likelihoods[rack] for rack in racks]
        return deals[weights > 0], weights[weights > 0] / np.cumsum(weights)[-1]

    def _without(self, tiles: tuple[int, ...]) -> tuple[int, ...]:
        rest = self.unseen.copy()
        for tile in tiles:
            rest.remove(tile)
        return tuple(rest)

    def _likelihoods(
        self, belief: Belief, racks: list[tuple[int, ...]]
    ) -> dict[tuple[int, ...], float]:
        """How much likelier the belief makes each rack than chance alone does."""
        groups = [tuple(_tiles(tiles)) for tiles in belief._tiles.tolist()]
        shares = dict(zip(groups, np.diff(belief._reached, prepend=0).tolist(), strict=True))
        found = dict.fromkeys(racks, 0.0)
        for size in sorted(set(map(len, groups))):
            ways = Counter(combinations(self.unseen, size))
            scale = comb(len(self.unseen), size) / comb(len(racks[0]), size)
            for rack in found:
                for group in combinations(rack, size):
                    found[rack] += scale * shares.get(group, 0) / ways[group]
        return found

    def infer(self, game: Game, turn: int, leaves: Leaves, samples: int, seed: int) -> Belief:
        """What the mover of a turn kept, if it likes the moves that are best by these leaves."""
        before, move = game._rewound(turn), game._log[turn]
        state, seat = without_secrets(before._state, self._seat), before.mover
        size = carried = len(_tiles(state["racks"].item(seat)))
        earlier = turn - game.players
        carried -= len(_tiles(game._log.item(earlier, DRAWN))) if earlier >= 0 else size
        state["random"] = hash_to_int("infer", seed, seat) % 2**64
        guesses, unseen = (
            np.zeros((samples, 3), np.int64),
            np.array(self._less_returned(game), np.int8),
        )
        made, kept = np.array([move[:PLAY_COLUMNS]]), np.zeros(1, np.int64)
        inference.guess_leaves(
            state,
            before._tables,
            leaves._arrays,
            Memory.searchers[0],
            made,
            size,
            unseen,
            kept,
            guesses,
        )
        leaves_kept, values, regrets = guesses.T
        slips = regrets / (_SLIP * EQUITY_UNIT)
        doubts = 1 + slips * slips
        tilts = np.maximum(1 + _TILT * carried * values / EQUITY_UNIT, 0.3)
        likely = _tempered(tilts * tilts * (_LEAST_LIKELY + 1 / (doubts * doubts)))
        weights: dict[int, float] = {}
        for tiles, weight in zip(leaves_kept.tolist(), likely, strict=True):
            weights[tiles] = weights.get(tiles, 0) + weight
        belief = Belief(weights, self._alphabet)
        belief._fits = self.unseen, self.sizes[seat]
        return belief

    def _less_returned(self, game: Game) -> tuple[int, ...]:
        """The unseen tiles that another seat can have kept. Those that this seat has just swapped
        went into the bag after that seat last drew."""
        log = game._log[max(game._turn - game.players, 0) : game._turn]
        swaps = log[(log[:, SEAT] == self._seat) & (log[:, SPAN] == 0), CODE]
        return self._without(tuple(tile for code in swaps.tolist() for tile in _tiles(code)))


def _tempered(weights: Array) -> list[float]:
    """Evened out until they count as a fair share of their number (Kish's effective size).

    When only a few samples explain a move, those few say more about chance than about the rack.
    """
    while fsum(weights) ** 2 < _EFFECTIVE * len(weights) * fsum(weights * weights):
        weights = np.sqrt(weights)
    return list(weights.tolist())
