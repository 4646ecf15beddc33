"""Which games a tournament has, in order.

A game's **ticket** is its place in that order. It goes deal by deal across all the tables, so
that the standings of an unfinished run mean something.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import chain, islice, permutations

import numpy as np
from numpy.typing import NDArray

from arena.plan.tickets import as_ranges

Seating = tuple[str, ...]
_CHUNK = 4096
# Between the numbers of a table's own deals. It is prime, so they visit every position of a book.
_STRIDE = 4_294_967_291
_FIRST_STRETCH = 100  # deals; each later one is twice as long


@dataclass(frozen=True)
class Schedule:
    seed: int
    deals: int
    rotations: int
    tables: Sequence[Seating]  # the sets of bots that meet, each sorted
    fingerprints: Mapping[str, str]
    game_hash: str  # of the rules and the word list
    shares_deals: bool = True  # whether all tables play the same ones
    replays: bool = True  # whether a table's rotations do; if not, each game has its own
    dealt: Mapping[int, range] | None = None  # by table, if some play only these of `deals`

    def __len__(self) -> int:
        if self.dealt is not None:
            return sum(map(len, self.dealt.values())) * self.rotations
        return self.deals * len(self.tables) * self.rotations

    def game(self, ticket: int) -> tuple[int, Seating]:
        """A ticket's deal, and its bots in seat order."""
        meeting, rotation = divmod(ticket, self.rotations)
        nth, table = divmod(meeting, len(self.tables))
        seats = self.tables[table]
        deal = self.deal_number(seats, nth, rotation)
        if len(seats) > 2:  # who follows whom matters too, so that changes from deal to deal
            orders = list(permutations(seats[1:]))
            seats = (seats[0], *orders[nth % len(orders)])
        return deal, seats[rotation:] + seats[:rotation]

    def deal_number(self, table: Seating, nth: int, rotation: int) -> int:
        """A table's own deals go by its names, so they stay as they are when a run grows."""
        step = nth if self.replays else nth * self.rotations + rotation
        if self.shares_deals:
            return step
        named = blake2b("\n".join(table).encode(), digest_size=8).digest()
        return step * _STRIDE + int.from_bytes(named) % _STRIDE

    def ticket(self, deal: int, seating: Sequence[str]) -> int:
        """The inverse of `game`."""
        table = self.tables.index(tuple(sorted(seating)))
        step = deal if self.shares_deals else deal // _STRIDE
        nth = step if self.replays else step // self.rotations
        first = (nth * len(self.tables) + table) * self.rotations
        tickets = range(first, first + self.rotations)
        return next(ticket for ticket in tickets if self.game(ticket)[1] == tuple(seating))

    def game_id(self, deal: int, seating: Sequence[str]) -> str:
        """The same for this game in any run, whatever else the run holds."""
        bots = "\n".join([f"{name}\n{self.fingerprints[name]}" for name in seating])
        text = f"{self.game_hash}\n{self.seed}\n{deal}\n{bots}"
        return blake2b(text.encode(), digest_size=8).hexdigest()

    def missing(
        self,
        stored: NDArray[np.uint64],
        teams: Mapping[str, int] | None = None,
        tables: Sequence[int] | None = None,
    ) -> Iterator[range]:
        """The tickets whose ids are not among `stored`, which is sorted, at these tables or all.

        Where bots are too many to be held at once, `teams` numbers those that should play at about
        the same time. Each table then plays a stretch of deals in one go.
        """
        order = (
            iter([range(len(self))])
            if tables is None and not teams and self.dealt is None
            else self._by_table(teams, tables)
        )
        if not len(stored):
            yield from order
        each = chain.from_iterable(order)
        while len(tickets := np.fromiter(islice(each, _CHUNK), np.int64)):
            ids = ids_as_numbers([self.game_id(*self.game(t)) for t in tickets.tolist()])
            nearest = stored[np.minimum(np.searchsorted(stored, ids), len(stored) - 1)]
            yield from as_ranges(tickets[nearest != ids].tolist())

    def _by_table(
        self, teams: Mapping[str, int] | None, tables: Sequence[int] | None
    ) -> Iterator[range]:
        dealt = self.dealt
        if dealt is None:
            dealt = dict.fromkeys(range(len(self.tables)), range(self.deals))
        tables = sorted(
            dealt if tables is None else dealt.keys() & tables,
            key=lambda n: (sorted((teams or {}).get(bot, 0) for bot in self.tables[n]), n),
        )
        first = 0
        while tables := [table for table in tables if len(dealt[table]) > first]:
            end = 2 * first + _FIRST_STRETCH if teams else first + 1
            for table in tables:
                for nth in dealt[table][first:end]:
                    ticket = (nth * len(self.tables) + table) * self.rotations
                    yield range(ticket, ticket + self.rotations)
            first = end


def ids_as_numbers(ids: Sequence[str]) -> NDArray[np.uint64]:
    return np.frombuffer(bytes.fromhex("".join(ids)), np.uint64)
