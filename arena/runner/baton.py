"""Whose turn it is to work: one of a runner's hosts, or the runner itself.

Only the holder of the baton writes on the score sheet and takes tickets. It hands the baton
straight to the next seat's host, so no move goes through the runner. Hosts are numbered by slot.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from arena.runner.games import MAX_HOSTS, Games
from arena.runner.sheet import shared_cells
from arena.system import core_count

RUNNER = MAX_HOSTS
NOBODY = -1

_QUEUE = 1 << 16  # tickets; the driver never gives a runner so many
_SPINS = 300  # about a fifth of a millisecond
_RINGS = 256  # read at once
_HOLDER, _TAKEN, _QUEUED = range(3)


class Baton:
    """Make it before the forks, which share it."""

    def __init__(self, job: Games) -> None:
        self._numbers = {name: number for number, name in enumerate([None, *job.entries])}
        self._users = {
            name for name, entry in job.entries.items() if not (entry.built_in or job.is_apart)
        }
        self._cells, self._tickets = shared_cells(3), shared_cells(_QUEUE)
        self._slots, self._apart = (
            shared_cells(len(self._numbers)),
            shared_cells(len(self._numbers)),
        )
        self.dismissed, self.last_game = shared_cells(MAX_HOSTS), shared_cells(MAX_HOSTS)
        self._bells = [os.pipe() for _ in range(RUNNER + 1)]
        for _, rope in self._bells:
            os.set_blocking(rope, False)
        # With cores to spare, a quick opponent answers sooner than a sleeping core wakes.
        self._spins = _SPINS if job.workers and 2 * job.workers <= core_count() else 0
        self._cells[_HOLDER] = RUNNER
        for owner in self._numbers:
            self.house(owner, NOBODY)

    @property
    def holder(self) -> int:
        return self._cells[_HOLDER]

    def hand_to(self, slot: int) -> None:
        self._cells[_HOLDER] = slot
        self.ring(slot)

    def ring(self, slot: int) -> None:
        """Wake a process. That does no harm if it has nothing to do."""
        with suppress(BlockingIOError):
            os.write(self._bells[slot][1], b".")

    def close(self) -> None:
        for end in chain(*self._bells):
            os.close(end)

    def bell(self, slot: int) -> int:
        return self._bells[slot][0]

    def wait(self, slot: int) -> bool:
        """Sleep until this host has the baton, or is dismissed."""
        while os.read(self._bells[slot][0], _RINGS) and not self.dismissed[slot]:
            if self._cells[_HOLDER] == slot:
                return True
        return False

    def relay(self, own: int, slots: Sequence[int]) -> Callable[[int], bool]:
        """`hand_to` a seat's host and `wait`, in one call. It runs for every move."""
        cells, dismissed, bell = self._cells, self.dismissed, self.bell(own)
        spins = range(self._spins)
        ropes = [self._bells[slot][1] for slot in slots]

        def relay(seat: int) -> bool:
            cells[_HOLDER] = slots[seat]
            os.write(ropes[seat], b".")
            for _ in spins:
                if cells[_HOLDER] == own:
                    break
                os.sched_yield()
            os.read(bell, _RINGS)
            return not dismissed[own] and (cells[_HOLDER] == own or self.wait(own))

        return relay

    def owners(self, seating: Sequence[str]) -> list[str | None]:
        """Whose host plays each seat. None stands for the host that has no user's bot.

        Built-in bots are guests of a user's bot at the table, which saves handing over.
        """
        own = (n for n in seating if n in self._users and not self._apart[self._numbers[n]])
        host = next(own, None)
        return [name if name in self._users else host for name in seating]

    def slots(self, seating: Sequence[str]) -> list[int]:
        return [self._slots[self._numbers[owner]] for owner in self.owners(seating)]

    def house(self, owner: str | None, slot: int) -> None:
        self._slots[self._numbers[owner]] = slot

    def keep_apart(self, owner: str) -> None:
        """From now on this bot has no guests."""
        self._apart[self._numbers[owner]] = 1

    def next_ticket(self) -> int | None:
        cells = self._cells
        return self._tickets[cells[_TAKEN] % _QUEUE] if cells[_TAKEN] < cells[_QUEUED] else None

    def next_tickets(self, most: int) -> Iterator[int]:
        first = self._cells[_TAKEN]
        places = range(first, min(first + most, self._cells[_QUEUED]))
        return (self._tickets[place % _QUEUE] for place in places)

    def take_ticket(self, count: int = 1) -> None:
        self._cells[_TAKEN] += count

    def queue(self, tickets: Iterable[int], afresh: bool = False) -> None:
        """For the runner. To start `afresh` it must hold the baton."""
        end = self._cells[_QUEUED]
        if afresh:
            self._cells[_TAKEN] = end
        for ticket in tickets:
            self._tickets[end % _QUEUE] = ticket
            end += 1
        self._cells[_QUEUED] = end
