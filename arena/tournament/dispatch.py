"""Handing out tickets: enough to keep each worker busy, and never so many that they pile up."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from arena.backends import Event
from arena.errors import RunError
from arena.plan import TicketQueue, without
from arena.runner import Games, Order

_QUEUED_REPLIES = 2.4  # of play, so that a runner's queue never runs dry between two replies
_LEAST_SECONDS = 0.02  # a smaller share of the last games is not worth its messages
_MOST_QUEUED = 16_384
_GROWTH = 8
_LOSSES = 5
# A reply comes after the first of these if it has news, and else after the second. They grow
# with the workers, to keep down the replies a second.
_SOONEST, _LATEST = (0.5, 2), 5
_WORKERS_A_SECOND = (32, 100)


@dataclass
class _Worker:
    queues: list[TicketQueue]  # that it takes from, the first by preference
    tickets: list[range] = field(default_factory=list)
    count: int = 0
    target: int = 1
    rate: float = 0  # games a second
    asked: float = 0
    busy_seconds: float = 0  # since it last finished a game


def queues_for(job: Games, stored: NDArray[np.uint64]) -> list[TicketQueue]:
    """The missing games: those that any worker can play, and any that need resources."""
    schedule, teams = job.schedule, job.teams()
    if not job.resources():
        return [TicketQueue(schedule.missing(stored, teams), len(schedule) - len(stored))]
    needy = [any(job.entries[bot].resources for bot in table) for table in schedule.tables]
    groups = ([n for n, each in enumerate(needy) if each == kind] for kind in (False, True))
    return [
        TicketQueue(
            schedule.missing(stored, teams, g), sum(map(len, schedule.missing(stored, None, g)))
        )
        for g in groups
    ]


class Dispatcher:
    """Every ticket is with one worker at a time until its game comes back."""

    def __init__(
        self,
        send: Callable[[int, Order], None],
        queues: list[TicketQueue],
        prompt: bool = False,
        least: int = 1,
    ) -> None:
        """With `prompt`, finished games come back soon however many workers there are.

        A worker is given at `least` so many tickets at a time, however slow it is.
        """
        self._least = least
        self._send, self._queues, self._prompt = send, queues, prompt
        self._workers: dict[int, _Worker] = {}
        self._unasked: dict[int, _Worker] = {}  # those that owe no reply
        self._losses: Counter[int | None] = Counter()
        self.in_play = self._targets = 0

    @property
    def unfinished(self) -> int:
        return self.in_play + sum(queue.size for queue in self._queues)

    def update(self, event: Event) -> None:
        if event.reply is None:
            self._unasked.pop(event.worker, None)
            self._lose(self._workers.pop(event.worker, None), event.why_lost)
            return
        if not (worker := self._workers.get(event.worker)):
            queues = self._queues[::-1] if event.is_equipped else self._queues[:1]
            worker = self._workers[event.worker] = _Worker(queues, target=self._least)
            self._targets += worker.target
        elif event.worker not in self._unasked:
            worker.busy_seconds += time.monotonic() - worker.asked
        self._unasked[event.worker], self._losses[None] = worker, 0
        if done := sum(map(len, event.reply.tickets)):
            worker.tickets = without(worker.tickets, event.reply.tickets)
            worker.count, self.in_play = worker.count - done, self.in_play - done
            worker.rate, worker.busy_seconds = done / max(worker.busy_seconds, 1e-6), 0
            fitting = int(worker.rate * _QUEUED_REPLIES * self._pace()[0])
            target = max(self._least, min(fitting, worker.target * _GROWTH, _MOST_QUEUED))
            worker.target, self._targets = target, self._targets + target - worker.target

    def take_back(self) -> None:
        """All the tickets that are in play. The workers must announce themselves again."""
        for worker in self._workers.values():
            worker.queues[0].put_back(worker.tickets)
        self._workers, self._unasked, self.in_play, self._targets = {}, {}, 0, 0

    def _lose(self, worker: _Worker | None, why: str) -> None:
        tickets = worker.tickets if worker else []
        if worker:
            worker.queues[0].put_back(tickets)
            self.in_play, self._targets = self.in_play - worker.count, self._targets - worker.target
        # Going round for ever is no better than failing.
        if tickets or not self._workers:
            culprit = min(each.start for each in tickets) if tickets else None
            self._losses[culprit] += 1
            if self._losses[culprit] > (_LOSSES if tickets else 2 * _LOSSES):
                when = "on the same game" if tickets else "before they can play"
                raise RunError(f"workers keep being lost {when}. The last one: {why}")

    def _pace(self) -> tuple[float, float]:
        soonest, latest = (len(self._workers) / each for each in _WORKERS_A_SECOND)
        soonest = min(max(soonest * (not self._prompt), _SOONEST[0]), _SOONEST[1])
        return soonest, min(max(latest, soonest), _LATEST)

    def top_up(self, held_back: int = 0, encode: bool = False) -> None:
        """Answer each worker that has replied. `held_back` games are done but cannot be stored
        until earlier ones are, so past a point no later ones are started."""
        waiting, pace = held_back > 2 * self._targets + 8, self._pace()
        for number, worker in list(self._unasked.items()):
            queue = next((each for each in worker.queues if each.size), worker.queues[0])
            # Toward the end the shares shrink, so that all finish together. What others hold is
            # left out of the count: much of it has been played since they last replied.
            fair = -(-(queue.size + worker.count) // len(self._workers))
            fair = max(fair, int(worker.rate * _LEAST_SECONDS))
            tickets = queue.take(min(worker.target, fair) - worker.count, only_returned=waiting)
            taken = sum(map(len, tickets))
            worker.tickets += tickets
            worker.count, self.in_play = worker.count + taken, self.in_play + taken
            if worker.count:
                del self._unasked[number]
                worker.asked = time.monotonic()
                self._send(number, Order(tickets, *pace, encode))
