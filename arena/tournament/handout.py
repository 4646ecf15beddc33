"""The one loop that gets a job's tickets done, whether they are games or errands."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any
from uuid import uuid4

from arena.backends import Backend
from arena.plan import TicketQueue
from arena.runner import Order, Reply
from arena.tournament.dispatch import Dispatcher

_POLL_SECONDS = 0.1
_WAITING_SECONDS = 30


class Handout:
    """Yields the replies of each moment, until every ticket is done. A lost worker's are redone."""

    held_back = 0  # tickets that are done, but wait for earlier ones
    encode = False  # as in `Order`

    def __init__(
        self,
        backend: Backend,
        queues: list[TicketQueue],
        say: Callable[[str], None],
        prompt: bool = False,
        load: Callable[[range], Any] = lambda tickets: tickets,
    ) -> None:
        """`load` gives what a worker needs for some tickets, if that is more than their numbers."""
        self._backend, self._say, self._load = backend, say, load
        self._dispatcher = Dispatcher(self._send, queues, prompt, 2 * backend.job.in_flight - 1)

    def __iter__(self) -> Iterator[list[Reply]]:
        backend, dispatcher = self._backend, self._dispatcher
        last_worker: float | None = time.monotonic()
        while dispatcher.unfinished:
            self._events = backend.wait(_POLL_SECONDS)
            for event in self._events:
                if event.reply is None:
                    self._say(f"A worker was lost ({event.why_lost}).")
            yield [event.reply for event in self._events if event.reply]
            for event in self._events:
                dispatcher.update(event)
            dispatcher.top_up(self.held_back, self.encode)
            if dispatcher.in_play:
                last_worker = time.monotonic()
            elif last_worker and time.monotonic() - last_worker > _WAITING_SECONDS:
                self._say(backend.delay)
                last_worker = None

    def start_over(self, **changes: Any) -> None:
        """Do the last replies' tickets again, and all that are in play, with a changed job."""
        self._events = []
        self._dispatcher.take_back()
        self._backend.assign(replace(self._backend.job, id=uuid4().hex, **changes))

    def _send(self, worker: int, order: Order) -> None:
        self._backend.send(worker, order._replace(tickets=[*map(self._load, order.tickets)]))
