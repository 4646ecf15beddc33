"""Having the workers do what needs no bots, such as measuring or verifying games."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, starmap, takewhile
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from arena.backends import Workers
from arena.plan import TicketQueue
from arena.runner import Errand
from arena.tournament.handout import Handout

_T = TypeVar("_T")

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


def on_workers(
    workers: Workers,
    work: Callable[..., _T],
    parcels: Iterable[tuple[Any, ...]],
    count: int = sys.maxsize,
    stopped: Callable[[], bool] = bool,
) -> Iterator[_T]:
    """`starmap`, for a `work` that pickles. Only a few parcels and results are held at a time.

    `count` is at most how many parcels there are, which lets the last ones be shared out evenly.
    """
    if workers.is_one_core_here:  # starting a process would gain nothing
        yield from starmap(work, takewhile(lambda _: not stopped(), parcels))
        return
    away: dict[int, tuple[Any, ...]] = {}
    back: dict[int, _T] = {}

    def tickets() -> Iterator[range]:
        for number, parcel in enumerate(parcels):
            away[number] = parcel
            yield range(number, number + 1)

    with workers.doing(Errand(work)) as backend:
        queues, say, due = [TicketQueue(tickets(), count)], logging.getLogger("arena").warning, 0
        handout = Handout(backend, queues, say, load=lambda ticket: (ticket, away[ticket.start]))
        for replies in takewhile(lambda _: not stopped(), handout):
            for reply in replies:
                back |= zip(chain(*reply.tickets), reply.sound().results, strict=True)
            while due in back:
                del away[due]
                yield back.pop(due)
                due += 1
            handout.held_back = len(back)
