"""Having the workers do what needs no bots, such as measuring games, a parcel to a ticket."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from arena.backends import Workers
from arena.errors import RunError
from arena.plan import TicketQueue
from arena.runner import Job, Order
from arena.tournament.dispatch import Dispatcher

Parcel = tuple[pa.Table, pa.Table]  # games, and their moves in that order


def parcels_of(games: pa.Table, moves: pa.Table, size: int) -> Iterator[Parcel]:
    """`moves` may hold other games' too."""
    owners = pc.index_in(moves["game"], games["game"].combine_chunks())
    order = pc.sort_indices(owners)
    ranked = owners.take(order).drop_null().to_numpy()
    for first in range(0, len(games), size):
        rows = range(first, min(first + size, len(games)))
        own = order[slice(*ranked.searchsorted([rows.start, rows.stop]))]
        yield games.take(list(rows)), moves.take(own)


def run_errands(
    job: Job,
    workers: Workers,
    parcels: Iterable[tuple[Any, ...]],
    count: int,
    deliver: Callable[[int, Any], None],
    stopped: Callable[[], bool],
) -> None:
    """`deliver` gets each parcel's number with what was measured."""
    away: dict[int, tuple[Any, ...]] = {}

    def tickets() -> Iterator[range]:
        for number, parcel in enumerate(parcels):
            away[number] = parcel
            yield range(number, number + 1)

    def send(worker: int, order: Order) -> None:
        loaded = [(ticket, *away[ticket.start]) for ticket in order.tickets]
        backend.send(worker, order._replace(tickets=loaded))

    with workers.doing(job) as backend:
        dispatcher = Dispatcher(send, [TicketQueue(tickets(), count)])
        while dispatcher.unfinished and not stopped():
            for event in backend.wait(0.1):
                if reply := event.reply:
                    if reply.error:
                        hint = "" if job.errand else " `arena verify` checks the whole run."
                        raise RunError(reply.error + hint)
                    for number, found in zip(chain(*reply.tickets), reply.games or (), strict=True):
                        del away[number]
                        deliver(number, found)
                dispatcher.update(event)
            dispatcher.top_up()
