"""A seat's time for a whole game. It is counted in whole microseconds, as the tables store it, so
that whoever reads them comes to the referee's result."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import accumulate
from typing import Any

LOST_ON_TIME = "time: "  # starts the reason of such a forfeit


@dataclass(frozen=True)
class Overtime:
    points: int  # for each period begun
    per: float  # seconds
    limit: float  # seconds, past which the seat forfeits


@dataclass(frozen=True)
class TimeControl:
    """Each method takes the times of one seat's moves so far."""

    game_time: float
    increment: float = 0
    overtime: Overtime | None = None  # with none, a seat that runs out forfeits

    def left_us(self, times: Sequence[int]) -> int:
        """Before its next move. It is below 0 in overtime."""
        return _us(self.game_time) + _us(self.increment) * len(times) - sum(times)

    def most_us(self, times: Sequence[int]) -> int:
        """What its next move may take without forfeiting."""
        return self.left_us(times) + _us(self.overtime.limit if self.overtime else 0)

    def over_us(self, times: Sequence[int]) -> int:
        """The furthest that it has been into overtime. An increment does not undo that."""
        whole, step = _us(self.game_time), _us(self.increment)
        return max([0, *(used - whole - step * n for n, used in enumerate(accumulate(times)))])

    def has_run_out(self, times: Sequence[int]) -> bool:
        return self.over_us(times) > _us(self.overtime.limit if self.overtime else 0)

    def penalty(self, times: Sequence[int]) -> int:
        if not self.overtime:
            return 0
        return self.overtime.points * -(-self.over_us(times) // _us(self.overtime.per))

    def as_keys(self) -> dict[str, Any]:
        """As a config has it."""
        return {key: value for key, value in asdict(self).items() if value}

    def __str__(self) -> str:
        text = f"{self.game_time:g} s" + f" + {self.increment:g}" * bool(self.increment)
        if over := self.overtime:
            text += f", then {over.points} points per {over.per:g} s up to {over.limit:g}"
        return text


def _us(seconds: float) -> int:
    return round(seconds * 1e6)
