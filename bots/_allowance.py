"""How much a bot may still think about one move."""

from math import inf
from time import perf_counter

_FIRST_GUESS = 15_000  # positions a second, on the low side
_WEIGHT = 20  # positions that the guess counts as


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
    """The positions that the time will last for, at the speed of this move so far."""

    def __init__(self, seconds: float) -> None:
        super().__init__(0)
        self._began = perf_counter()
        self._end = self._began + seconds

    @property
    def seconds(self) -> float:  # type: ignore[override]
        return max(self._end - perf_counter(), 0)

    @property
    def left(self) -> float:
        taken = perf_counter() - self._began
        return self.seconds * (self._spent + _WEIGHT) / (taken + _WEIGHT / _FIRST_GUESS)
