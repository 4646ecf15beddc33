"""Trying a move: play on for a while in a sampled game, and see who leads."""

from math import sqrt

from bots._closing import closing_leaves, rack_value
from engine import Game, Leaves, Move, View

_PASS = Move.swap("")
_TURN = 15  # points: about what it is worth to be the next to move
_SWING = 13  # points, times the root of the tiles left: a lead that wins some 85% of games
_FINAL_SWING = 12  # points: a rollout's endgame is greedy, so its result is not quite certain
_SPREAD_WEIGHT = 0.1  # keeps a game that is all but decided worth playing well


class Rollouts:
    """Plays on from one view, with every seat taking its best play by score plus leave.

    A rollout lasts until this seat has chosen its next move. If the bag could run out by then,
    leave values would mislead, so it lasts to the end of the game.
    """

    def __init__(self, view: View, leaves: Leaves) -> None:
        self._leaves, self._seat = leaves, view.seat
        self.to_the_end = view.bag_size <= view.rules.rack_size * len(view.scores)
        self._swing = _FINAL_SWING if self.to_the_end else _SWING * sqrt(view.bag_size)
        self.positions = 0

    def lead(self, sample: Game, move: Move) -> float:
        """How far this seat is ahead of the best other, some turns after the move."""
        game = sample.copy()
        game.play(move)
        self.positions += 1
        standing = self._finish(game) if self.to_the_end else self._round(game)
        return standing.pop(self._seat) - max(standing)

    def worth(self, lead: float) -> float:
        """A lead, flattened as the chance of winning is, so that 0 to 10 beats 100 to 110.

        It uses only arithmetic that gives the same bits on every machine.
        """
        ratio = lead / self._swing
        return lead / sqrt(1 + ratio * ratio) + _SPREAD_WEIGHT * lead

    def _round(self, game: Game) -> list[float]:
        standing: list[float] = [*game.scores]
        while not game.over:
            seat = game.mover
            move = (game.top(1, self._leaves) or [_PASS])[0]
            standing[seat] += move.equity
            if seat == self._seat:
                standing[seat] -= _TURN
                return standing
            game.play(move)
            self.positions += 1
        return [*game.scores]

    def _finish(self, game: Game) -> list[float]:
        while not game.over:
            game.play((game.top(1, leaves_at(game, self._leaves)) or [_PASS])[0])
            self.positions += 1
        return [*game.scores]


def leaves_at(game: Game, leaves: Leaves) -> Leaves:
    """The values that the mover should use: `leaves`, until the bag is empty."""
    if game.bag_size:
        return leaves
    others = list(game.racks)
    del others[game.mover]
    return closing_leaves(game.rules, rack_value(game.rules, "".join(others)))
