"""The clocks of one table. All that they show follows from the times on the score sheet."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Self

from arena.entrants import LOST_ON_TIME, Entry
from arena.runner.sheet import ROW_CELLS, Record
from arena.seats import hang_seconds
from engine import Clocks, places

ANSWERED_LATE = f"{LOST_ON_TIME}answered"
_GRACE_SECONDS = 1


class OutOfTime(Exception):
    """A seat's clock has run out. The text is the reason for its forfeit."""


class GameClocks:
    """`rows` are the sheet's, as far as the game has come."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._controls = [entry.clock for entry in entries]
        self._patience = [hang_seconds(entry.move_time or inf) for entry in entries]

    @classmethod
    def of(cls, entries: Mapping[str, Entry], names: Sequence[str]) -> Self | None:
        seated = [entries[name] for name in names]
        return cls(seated) if any(entry.clock for entry in seated) else None

    def _times(self, rows: Sequence[int], seat: int) -> list[int]:
        own = rows[ROW_CELLS * (seat + 1) - 1 :: ROW_CELLS * len(self._controls)]
        return [taken // 1000 for taken in own]

    def shown(self, rows: Sequence[int], seat: int) -> Clocks:
        left = [
            control.left_us(self._times(rows, each)) / 1e6 if control else inf
            for each, control in enumerate(self._controls)
        ]
        if not (own := self._controls[seat]):
            return Clocks(left, 0.0, self._patience[seat])
        last_chance = own.most_us(self._times(rows, seat)) / 1e6 + _GRACE_SECONDS
        return Clocks(left, own.increment, min(self._patience[seat], last_chance))

    def runs_out_first(self, rows: Sequence[int], seat: int) -> bool:
        """Whether a seat that never answers has lost on time before it is taken to hang."""
        return self.shown(rows, seat).patience < self._patience[seat]

    def charge(self, rows: Sequence[int], seat: int, taken_ns: int) -> None:
        """Raise `OutOfTime` if the seat did not have so long for the move that it is making."""
        control = self._controls[seat]
        if control and taken_ns // 1000 > (most := control.most_us(self._times(rows, seat))):
            had = f"{most / 1e6:.3g} s left"
            raise OutOfTime(f"{ANSWERED_LATE} after {taken_ns / 1e9:.3g} s, with {had}")

    def overrun(self, rows: Sequence[int]) -> int | None:
        """A seat whose clock ran out in one of these moves, which the referee would not allow."""
        seats = enumerate(self._controls)
        return next((n for n, c in seats if c and c.has_run_out(self._times(rows, n))), None)

    def settled(self, record: Record) -> Record:
        """With the cost of any overtime taken from the scores."""
        rows, result = memoryview(record.rows).cast("q"), record.result
        penalties = tuple(
            control.penalty(self._times(rows, seat)) if control else 0
            for seat, control in enumerate(self._controls)
        )
        scores = tuple(score - cost for score, cost in zip(result.scores, penalties, strict=True))
        gone = record.forfeit and record.forfeit[0]
        ranked = places([-inf if seat == gone else score for seat, score in enumerate(scores)])
        return record._replace(
            result=result._replace(scores=scores, places=ranked), penalties=penalties
        )
