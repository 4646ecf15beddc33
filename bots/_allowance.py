"""How much a bot may still think about one move."""

from math import inf
from time import perf_counter

from engine import View

_FIRST_GUESS = 15_000  # positions a second, on the low side
_WEIGHT = 20  # positions that the guess counts as
_MOVE_SHARE = 0.7  # of a move's own limit, at most
_RESERVE = 0.035  # seconds: a search overruns by a few ms, and a busy machine can add 20
_AMBITION = 1.5  # since a search stops as soon as the choice is clear
_QUICK_MOVE = 0.001  # seconds, with no search
_TILES_A_MOVE, _MOVES_ON_AN_EMPTY_BAG = 4.3, 2.5
_LATE_BAG, _LATE_WEIGHT = 14, 3  # from so many tiles down, thinking gains several times as much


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


def seconds_for_move(view: View) -> float:
    """Within the move's own limit, its share of the game clock less what must be kept back."""
    a_round = _TILES_A_MOVE * len(view.scores)
    early = max(view.bag_size - _LATE_BAG, 0) / a_round
    late = min(view.bag_size, _LATE_BAG) / a_round + _MOVES_ON_AN_EMPTY_BAG
    spare = view.game_time_left[view.seat] - _RESERVE - _QUICK_MOVE * (early + late)
    coming = spare + view.increment * (early + late - 1)
    share = _AMBITION * coming * (1 if early else _LATE_WEIGHT) / (early + _LATE_WEIGHT * late)
    return min(share, _MOVE_SHARE * spare, _MOVE_SHARE * view.time_left)
