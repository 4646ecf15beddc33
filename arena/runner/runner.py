"""A runner: it has hosts play its tickets, watches them, and decides whose a fault is.

After the job, its owner sends orders. Each gets one `Reply`, as soon as the
runner has nothing left to play or a moment has passed, so finished games never wait on slow ones.
A runner never runs a bot's code itself.

A host may die at any moment, but nothing is done about it until the baton is with it. So the other
hosts are never disturbed, and the sheet is at rest.
"""

import os
import time
from collections import Counter
from itertools import chain
from math import inf
from multiprocessing.connection import Connection, wait
from typing import cast

import pyarrow.compute as pc

from arena.errors import RunError
from arena.plan import as_ranges
from arena.runner.baton import RUNNER
from arena.runner.crew import Crew
from arena.runner.games import Games
from arena.runner.host import Host
from arena.runner.job import SILENCE_SECONDS, Job, Order, Reply
from arena.runner.packing import Packed
from arena.runner.records import clocks_at, deal_game, record_game
from arena.runner.sheet import (
    CALL,
    IN_HOOK,
    LEARNT,
    LOST,
    NO_TICKET,
    PHASE_MASK,
    SEAT_MASK,
    SERIAL,
    STARTING,
    TICKET,
    TURNS,
    Record,
)
from arena.runner.tables import build_tables
from arena.seats import DEATHS_TO_BLAME, HANG, HOOK_SECONDS, START_UP_SECONDS, Vigil, hang_seconds
from arena.store import Shard

_SHARD_GAMES = 1000  # so many are worth a shard of their own, which spares the driver their rows
_TICK_SECONDS = 0.05
_UNEXPLAINED_DEATHS = 8


class Runner:
    def __init__(self, job: Games, owner: Connection, crew: Crew) -> None:
        self._job, self._owner, self._crew = job, owner, crew
        self._tickets: dict[int, None] = {}  # an ordered set
        self._records: list[Record] = []
        self._news = Reply(job=job.id)
        self._deaths: Counter[tuple[int, int]] = Counter()  # by ticket and seat
        self._unexplained = 0
        self._place: tuple[int, ...] = ()
        self._vigil: Vigil | None = None

    def run(self) -> Job | None:
        """Play until the owner sends something else to do, and return that."""
        crew, bell = self._crew, self._crew.baton.bell(RUNNER)
        order: Order | None = Order([])  # that is yet to be answered
        asked = 0.0
        try:
            while True:
                if order and self._is_due(order, time.monotonic() - asked):
                    self._owner.send(self._reply(order.encode))
                    order = None
                if self._tickets and crew.baton.holder == RUNNER:
                    self._collect()
                    if self._tickets:
                        crew.start(self._tickets)
                    continue
                outputs = [host.output for host in crew.hosts.values() if host.output]
                chatty = [output.pipe for output in outputs if output.chatty]
                ready = wait([self._owner, bell, *chatty], _TICK_SECONDS)
                if bell in ready:
                    os.read(bell, 4096)
                if self._owner in ready:
                    if not isinstance(message := self._owner.recv(), Order):
                        return cast(Job | None, message)
                    order, asked = message, time.monotonic()
                    crew.baton.queue(tickets := list(chain(*order.tickets)))
                    self._tickets.update(dict.fromkeys(tickets))
                for output in outputs:
                    output.read()
                self._collect()
                self._watch()
        finally:
            crew.close(patience=0 if self._tickets and not self._job.debugging else 1)

    def _is_due(self, order: Order, waited: float) -> bool:
        has_news = self._records or self._crew.lines or self._news.notices
        return not self._tickets or waited >= (order.soonest if has_news else order.latest)

    def _reply(self, encode: bool) -> Reply:
        reply, lines = self._news, self._crew.lines
        reply.tickets = as_ranges(record.ticket for record in self._records)
        reply.accesses = self._crew.journal.news()
        reply.checked = self._crew.sheet.new_checks(self._job.check)
        if self._records:
            reply.games, reply.moves = build_tables(
                self._records, self._job.schedule.seed, self._job.rules.alphabet
            )
            if self._job.luck:
                reply.games = self._job.luck.measure(reply.games, reply.moves)
            has_faults_to_log = pc.sum(pc.list_flatten(reply.games["faults"])).as_py()
            if encode and not has_faults_to_log and len(self._records) >= _SHARD_GAMES:
                reply.shard = Shard.of(reply.games, reply.moves)
                reply.games = reply.moves = None
            else:
                reply.games, reply.moves = Packed(reply.games), Packed(reply.moves)
        for host in self._crew.hosts.values() if not self._tickets else ():
            if host.output:
                host.output.catch_up()
        reply.output = [lines.popleft() for _ in range(len(lines))]
        self._records, self._news = [], Reply(job=self._job.id)
        return reply

    def _collect(self) -> None:
        for host in list(self._crew.hosts.values()):
            for report in host.reports():
                if report.error:
                    raise RunError(report.error)
                self._news.interrupted |= report.interrupted
                self._news.notices += filter(None, [report.notice])
                for record in report.records:
                    self._keep(record)
                self._news.restarts += report.restarts
                if any(record.forfeit for record in report.records) and not self._job.is_apart:
                    self._crew.end(host, patience=1)
                    break
        if self._news.interrupted:
            self._tickets.clear()

    def _keep(self, record: Record) -> None:
        self._tickets.pop(record.ticket, None)
        self._records.append(record)
        self._unexplained = 0

    def _watch(self) -> None:
        crew, cells = self._crew, self._crew.sheet.cells
        if not (self._job.debugging or self._job.is_apart):
            crew.enforce_memory(crew.baton.slots(self._seating()))
        if not (host := crew.hosts.get(crew.baton.holder)):
            return
        call, hung = cells[CALL], False
        if not call:
            crew.baton.ring(host.slot)  # whoever handed over may have died before ringing
        if self._stands_still(host, call, limit := self._limit(call)):
            crew.kill(
                host, f"{HANG}no answer in {limit:g} s" if call else "its process stood still"
            )
            hung = bool(call) and cells[CALL] == call  # or it answered just as it was killed
        if host.process.exited() and crew.baton.holder == host.slot:
            self._collect()
            if host.slot in crew.hosts and self._tickets:
                self._on_death(host, hung)

    def _seating(self) -> tuple[str, ...]:
        ticket = self._crew.sheet.cells[TICKET]
        return () if ticket == NO_TICKET else self._job.schedule.game(ticket)[1]

    def _stands_still(self, host: Host, call: int, seconds: float) -> bool:
        """Whether the holder of the baton has had so long to move on."""
        cells = self._crew.sheet.cells
        if (place := (host.slot, call, cells[SERIAL], cells[TURNS])) != self._place:
            self._place, self._vigil = place, None
            return False
        self._vigil = self._vigil or Vigil(host.clock)
        return self._vigil.has_lasted(seconds)

    def _limit(self, call: int) -> float:
        if self._job.debugging or self._job.is_apart:
            return inf
        if not call or not (seating := self._seating()):
            return SILENCE_SECONDS
        seat, clocks = call & SEAT_MASK, clocks_at(self._job, seating)
        shown = clocks.shown(self._crew.sheet.rows(), seat) if clocks else None
        limit = hang_seconds(self._job.entries[seating[seat]].move_time or inf, shown)
        floors = {STARTING: START_UP_SECONDS, IN_HOOK: HOOK_SECONDS}
        return max(limit, floors.get(call & PHASE_MASK, 0))

    def _on_death(self, host: Host, hung: bool) -> None:
        """Play the game again in a fresh host. A bot is blamed if it hung, or dies there too."""
        crew, seating = self._crew, self._seating()
        ticket, call = crew.sheet.cells[TICKET], crew.sheet.cells[CALL]
        crew.end(host)
        how = next((text for _, kind, text in crew.sheet.remarks() if kind == LOST), host.cause)
        if seating:
            self._tickets = {ticket: None} | self._tickets
        has_learnt = any(kind == LEARNT for _, kind, _ in crew.sheet.remarks())
        if has_learnt and self._unexplained < _UNEXPLAINED_DEATHS:
            self._unexplained += 1
            return
        own_seat = seating.index(host.owner) if host.owner in seating else None
        seat = call & SEAT_MASK if call else own_seat
        if host.owner and seat is not None and seating[seat] != host.owner:
            crew.baton.keep_apart(host.owner)  # a guest's turn: only apart can one tell who it was
            return
        if seat is not None:
            self._deaths[ticket, seat] += 1
            if hung or self._deaths[ticket, seat] >= DEATHS_TO_BLAME:
                self._forfeit(ticket, seat, how if hung else f"crash: {how}")
                return
        self._unexplained += 1
        if self._unexplained >= _UNEXPLAINED_DEATHS:
            said = "".join(text for _, text in list(crew.lines)[-3:])
            raise RunError(f"game processes keep dying outside any bot's turn: {how}.\n{said}")
        game = self._job.schedule.game_id(*self._job.schedule.game(ticket)) if seating else ""
        self._news.restarts.append((game, how if seat is None else f'bot "{seating[seat]}": {how}'))

    def _forfeit(self, ticket: int, seat: int, reason: str) -> None:
        sheet, schedule = self._crew.sheet, self._job.schedule
        deal, names = schedule.game(ticket)
        sheet.replay_onto(game := deal_game(self._job, deal, len(names)))
        forfeit = (seat, reason)
        game_id, clocks = schedule.game_id(deal, names), clocks_at(self._job, names)
        self._keep(record_game(sheet, game, game_id, deal, names, forfeit, clocks))
