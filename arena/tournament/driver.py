"""The loop that plays a run's missing games and stores them as they come."""

import time
from collections.abc import Callable, Iterable, Iterator

import pyarrow as pa

from arena.backends import Backend
from arena.entrants import Entry
from arena.plan import Played, TicketQueue
from arena.ratings import SequentialTest
from arena.runner import ANSWERED_LATE, Reply
from arena.store import HeldRun, Writer
from arena.tournament.handout import Handout
from arena.tournament.minding import Minder
from arena.tournament.run_log import RunLog
from arena.tournament.stopping import HopelessBot

HOPELESS_AFTER = 8  # forfeits in a row


class Driver:
    def __init__(
        self,
        writer: Writer | HeldRun,
        log: RunLog,
        names: Iterable[str],
        sequence: SequentialTest | None,
        minder: Minder | None = None,
        entries: Iterable[Entry] = (),
    ) -> None:
        """It stops for one of `names` that keeps forfeiting before it has finished a game, and for
        one of a contest's `entries` that does so at any time."""
        self._entries = {entry.name: entry.batch for entry in entries}  # one crash costs a batch
        self.played, self._minder = Played(), minder
        self._writer, self._log, self._sequence = writer, log, sequence
        self._forfeits = dict.fromkeys([*names, *self._entries], 0)  # in a row

    def play(
        self,
        backend: Backend,
        queues: list[TicketQueue],
        progress: Callable[[int], None],
        stopped: Callable[[], bool],
        next_round: Callable[[], list[TicketQueue]] = list,
    ) -> None:
        """`next_round` gives more games for the same queues, once all so far are stored."""
        sequence, minder, started = self._sequence, self._minder, None
        handout = Handout(backend, queues, self._log.say, prompt=bool(sequence))
        try:
            for replies in self._rounds(handout, queues, next_round):
                started = started or (time.monotonic() if replies else None)
                if replies and minder and minder.spoils(a for r in replies for a in r.accesses):
                    handout.start_over(entries=minder.entries)
                    continue
                for reply in replies:
                    progress(self._absorb(reply.sound()))
                if stopped() or (sequence and sequence.decided):
                    break
                handout.held_back = sequence.held_back if sequence else 0
                handout.encode = not (
                    sequence or self._forfeits or isinstance(self._writer, HeldRun)
                )
                self._writer.flush(only_if_due=True)
        finally:
            self._writer.flush()
            self.played.seconds = time.monotonic() - started if started else 0

    def _rounds(
        self, handout: Handout, queues: list[TicketQueue], more: Callable[[], list[TicketQueue]]
    ) -> Iterator[list[Reply]]:
        while True:
            yield from handout
            self._writer.flush()
            if not (added := more()):
                return
            for queue, new in zip(queues, added, strict=True):
                queue.put_back(new.take(new.size))

    def _absorb(self, reply: Reply) -> int:
        """Store a reply's games, and return how many count."""
        self._log.output(reply.output)
        for notice in reply.notices:
            self._log.say(notice)
        self._log.restarts(reply.restarts)
        self.played.restarts += len(reply.restarts)
        self.played.checked += reply.checked
        if reply.shard and isinstance(self._writer, Writer):
            self._writer.add_shard(reply.shard)
            self.played.games += reply.shard.games
            return reply.shard.games
        if not reply.tickets:
            return 0
        games, moves = reply.games, reply.moves
        if self._sequence:
            games, moves = self._sequence.admit(games, moves)
        self._writer.add(games, moves)
        self.played.games += len(games)
        self._log.faults(games, moves)
        if self._forfeits:
            self._stop_if_hopeless(reply.games)
        return len(games)

    def _stop_if_hopeless(self, games: pa.Table) -> None:
        for row in games.select(["bots", "forfeit_seat", "forfeit_reason"]).to_pylist():
            # A bot that answers, however late, is not broken.
            if row["forfeit_seat"] is None or row["forfeit_reason"].startswith(ANSWERED_LATE):
                for name in self._forfeits.keys() & row["bots"]:
                    self._forfeits[name] = 0
                    if name not in self._entries:
                        del self._forfeits[name]
            elif (name := row["bots"][row["forfeit_seat"]]) in self._forfeits:
                self._forfeits[name] += 1
                if self._forfeits[name] == HOPELESS_AFTER * self._entries.get(name, 1):
                    raise HopelessBot(name, self._forfeits[name], row["forfeit_reason"])
