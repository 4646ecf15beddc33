"""How much a bot may still think about one move."""

from math import inf, sqrt
from time import perf_counter

from engine import MAX_TILES, View

_FIRST_GUESS = 15_000  # positions a second, on the low side
_WEIGHT = 20  # positions that the guess counts as
_MOVE_SHARE = 0.7  # of a move's own limit, at most
_RESERVE = 0.035  # seconds: a search overruns by a few ms, and a busy machine can add 20
_AMBITION = 3  # since a search stops as soon as the choice is clear, on average before half time
_QUICK_MOVE = 0.001  # seconds, with no search
_TILES_A_MOVE, _MOVES_ON_AN_EMPTY_BAG = 4.3, 2.5
# What a second gains, against one in the middle game, by the tiles in the bag.
_WEIGHTS = (3, *[8] * 7, *[4] * 7, *[1] * MAX_TILES)
_DECIDED = 0.15  # of its share, for a move in a game that is all but won or lost
# Seconds. A shorter search gains nothing: before the last rack, it cannot overrule the evaluation.
_LEAST_EARLY, _LEAST_LATE = 0.02, 0.002


class Budget:
    """Counted in positions, so the same on any machine."""

    seconds = inf

    def __init__(self, positions: int) -> None:
        self.positions, self._spent = positions, 0

    def spend(self, positions: int) -> None:
        self._spent += positions

    @property
    def left(self) -> float:
        return self.positions - self._spent


class Deadline(Budget):
    """The positions that the time will last for, at the speed of this move so far, and no more
    than any `positions`."""

    def __init__(self, seconds: float, positions: int = 0) -> None:
        super().__init__(positions)
        self._began = perf_counter()
        self._end = self._began + seconds

    @property
    def seconds(self) -> float:  # type: ignore[override]
        return max(self._end - perf_counter(), 0)

    @property
    def left(self) -> float:
        taken = perf_counter() - self._began
        in_time = self.seconds * (self._spent + _WEIGHT) / (taken + _WEIGHT / _FIRST_GUESS)
        return min(in_time, super().left) if self.positions else in_time


def seconds_for_move(view: View, chance: float) -> float:
    """Within the move's own limit, a share of the game clock by what the move can still change.

    It is 0 where a search would not be worth its time.
    """
    a_round, bag = _TILES_A_MOVE * len(view.scores), view.bag_size
    moves = bag / a_round + _MOVES_ON_AN_EMPTY_BAG
    spare = view.game_time_left[view.seat] - _RESERVE - _QUICK_MOVE * moves
    whole = sum(_WEIGHTS[1 : bag + 1]) / a_round + _WEIGHTS[0] * _MOVES_ON_AN_EMPTY_BAG
    stake = max(2 * sqrt(max(chance * (1 - chance), 0)), _DECIDED)
    share = _AMBITION * (spare + view.increment * (moves - 1)) * stake * _WEIGHTS[bag] / whole
    seconds = min(share, _MOVE_SHARE * spare, _MOVE_SHARE * view.time_left)
    is_worth_it = seconds >= _LEAST_LATE and (share >= _LEAST_EARLY or bag <= view.rules.rack_size)
    return seconds if is_worth_it else 0
