"""A game as another process follows it, from no more than one seat may know.

The other racks and the bag hold the right numbers of the unseen tiles, dealt by a fixed rule.
"""

from __future__ import annotations

from operator import itemgetter, lshift
from typing import NamedTuple

import numpy as np

from engine.game.game import Game
from engine.game.position import Position
from engine.game.state import clone, racks_of, unseen_by
from engine.kernels.layout import (
    CODE,
    DRAWN,
    FIRST_TILE_SHIFT,
    SEAT,
    SPAN,
    STATE,
    TILE_BITS,
    TILE_MASK,
    TILES_MASK,
    Array,
)
from engine.kernels.turns.stand_ins import deal_stand_ins
from engine.limits import RACK_SIZE
from engine.rules.lexicon import Lexicon
from engine.rules.rules import Rules

# A move's code and span, then the viewer's draw and rack after it. Another's swap is its size.
Told = tuple[int, int, int, int]

_TOLD = itemgetter(CODE, SPAN, SEAT, DRAWN)
_SHIFTS = range(FIRST_TILE_SHIFT, -1, -TILE_BITS)
_FIRST = [TILES_MASK ^ (TILES_MASK >> (TILE_BITS * count)) for count in range(RACK_SIZE + 1)]


class Opening(NamedTuple):
    state: bytes
    seat: int
    seed: int  # of that seat's random stream, which says nothing of the deal


def without_secrets(true: Array, seat: int) -> Array:
    """A state that depends on nothing that is hidden from this seat."""
    state, unseen, racks = clone(true), unseen_by(true, seat), list(racks_of(true))
    for other in (each for each in range(len(racks)) if each != seat):
        tiles = reversed([unseen.pop() for _ in range(_size(racks[other]))])
        racks[other] = sum(map(lshift, tiles, _SHIFTS))
    record = state[0]
    record["racks"], record["random"], record["bag_middle"], record["bag"] = racks, 0, 0, 0
    record["bag"][: len(unseen)] = unseen
    return state


def opening_of(game: Game, seat: int) -> Opening:
    return Opening(bytes(without_secrets(game._origin, seat).base), seat, game._stream_seed(seat))


def told_to(game: Game, seat: int, since: int) -> list[Told]:
    """The turns from `since` on, of which at most one is this seat's."""
    rack = racks_of(game._state)[seat]
    return [
        (code, span, drawn, rack) if mover == seat else (code if span else _size(code), span, 0, 0)
        for code, span, mover, drawn in map(_TOLD, game._log[since : game._turn].tolist())
    ]


def _size(tiles: int) -> int:
    return sum(bool((tiles >> shift) & TILE_MASK) for shift in _SHIFTS)


class StandIn(Game):
    def __init__(self, rules: Rules, lexicon: Lexicon, players: int, opening: Opening) -> None:
        state = np.frombuffer(bytearray(opening.state), STATE)
        Position.__init__(self, rules, lexicon, state, players)
        self._begin((0, 0), 0)
        self._viewer, self._seed, self._told = opening.seat, opening.seed, list[Told]()

    def follow(self, turns: list[Told]) -> None:
        state, viewer = self._state, self._viewer
        for code, span, drawn, rack in turns:
            if self._next == viewer:
                self._advance(code, span)
                deal_stand_ins(state, viewer, rack, 0)
                self._log[self._turn - 1, DRAWN] = drawn
            elif span:
                deal_stand_ins(state, viewer, racks_of(state)[viewer], code)
                self._advance(code, span)
            else:
                self._advance(racks_of(state)[self._next] & _FIRST[code], 0)
        self._told += turns

    def _rewound(self, turn: int) -> Game:
        opening = Opening(self._origin.tobytes(), self._viewer, self._seed)
        game = StandIn(self.rules, self.lexicon, self.players, opening)
        game._streams = self._streams
        game.follow(self._told[:turn])
        return game

    def _stream_seed(self, seat: int) -> int:
        return self._seed
