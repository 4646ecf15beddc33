"""A runner's hosts: starting them as games need them, and ending them."""

import os
import time
from collections import deque
from collections.abc import Collection, Iterable
from contextlib import suppress

from arena.entrants import Entry, Journal, Site
from arena.errors import RunError
from arena.runner.baton import NOBODY, RUNNER, Baton
from arena.runner.families import Families
from arena.runner.games import MAX_HOSTS, Games
from arena.runner.host import Host
from arena.runner.referee import Referee
from arena.runner.sheet import NO_TICKET
from arena.seats import check_confinement
from arena.system import Janitor, claim_core, kill_all
from engine import InputError, load_usual

_SURVEY_SECONDS = 1


class Crew:
    def __init__(self, job: Games, janitor: Janitor) -> None:
        self._job, self._janitor = job, janitor
        self.journal = Journal()
        sites = {name: self._site(entry) for name, entry in job.entries.items()}
        # Never used here. Each host gets a copy by being forked, and all share its sheet.
        self._referee = Referee(job, sites)
        self.sheet, self.baton = self._referee.sheet, Baton(job)
        self.hosts: dict[int, Host] = {}
        self.lines: deque[tuple[str, str]] = deque()  # what bots said, with its game
        self._families, self._surveyed = Families(janitor.pid), time.monotonic()
        self._core = claim_core(f"arena-{job.id}") if job.wants_own_cores() else None

    def start(self, tickets: Collection[int]) -> None:
        """Set the hosts going on these tickets. The runner must hold the baton."""
        seating = self._job.schedule.game(next(iter(tickets)))[1]
        owners = self.baton.owners(seating)
        for owner in {*owners} - {host.owner for host in self.hosts.values()}:
            self._make_room(owners)
            slot = min(set(range(MAX_HOSTS)) - set(self.hosts))
            if owner and self._job.entries[owner].is_python:  # here once, and not on its clock
                load_usual(self._job.rules, self._job.lexicon, len(seating))
            self.baton.dismissed[slot] = 0
            self.baton.house(owner, slot)
            self.hosts[slot] = Host(slot, owner, self._referee, self.baton, self.lines)
            if self._core:
                with suppress(OSError):
                    os.sched_setaffinity(self.hosts[slot].process.pid, {self._core[0]})
            self._janitor.watch(host.process.pid for host in self.hosts.values())
        self.sheet.begin(NO_TICKET)
        self.baton.queue(tickets, afresh=True)
        self.baton.hand_to(self.baton.slots(seating)[0])

    def _make_room(self, owners: list[str | None]) -> None:
        """End idle hosts, the longest unused first, until a slot and the resources are free."""
        idle = [host for host in self.hosts.values() if host.owner not in owners]
        for host in sorted(idle, key=lambda host: self.baton.last_game[host.slot]):
            loaded = filter(None, [*owners, *(each.owner for each in self.hosts.values())])
            holds = host.owner and self._job.entries[host.owner].resources
            if len(self.hosts) == MAX_HOSTS or (holds and not self._job.has_room_for(loaded)):
                self.end(host, patience=1)

    def kill(self, host: Host, cause: str = "", patience: float = 0) -> None:
        """End a host's processes. It keeps its slot, so the baton may still come to it."""
        self._survey()
        how = host.process.end(patience)
        host.cause = host.cause or cause or f"its process {how}"
        kill_all(self._families.of(host.process.pid))

    def end(self, host: Host, patience: float = 0) -> None:
        """Be rid of a host, after letting it leave by itself. Nobody else may hold the baton."""
        self._dismiss(host)
        self.kill(host, patience=patience)
        host.close()
        self.baton.house(host.owner, NOBODY)
        del self.hosts[host.slot]
        self._janitor.watch(host.process.pid for host in self.hosts.values())
        self.baton.hand_to(RUNNER)

    def end_all(self, patience: float = 0) -> None:
        for host in self.hosts.values():
            self._dismiss(host)
        for host in list(self.hosts.values()):
            self.end(host, patience)

    def close(self, patience: float) -> None:
        self.end_all(patience)
        self.baton.close()
        self.journal.close()
        if self._core:
            self._core[1].close()

    def enforce_memory(self, playing: Iterable[int]) -> None:
        """Kill the hosts that hold too much: now those in these slots, and any other soon."""
        if time.monotonic() - self._surveyed > _SURVEY_SECONDS:
            self._survey()
            playing = list(self.hosts)
        for host in (self.hosts[slot] for slot in set(playing) if slot in self.hosts):
            limit = self._job.memory_of(host.owner)
            if not host.cause and self._families.exceeds(host.process.pid, limit):
                self.kill(host, f"out of memory: over `memory_mb`, {limit:,}")

    def _site(self, entry: Entry) -> Site:
        try:
            if entry.sealed:
                check_confinement()
            site = Site(entry, lambda: self._janitor.scratch, self.journal)
        except InputError as error:
            raise RunError(f'bot "{entry.name}" cannot go on as it was: {error}') from None
        if entry.built_in:
            site.bot_class()  # once here, and not in every host
        site.vocabulary(self._job.lexicon)
        return site

    def _dismiss(self, host: Host) -> None:
        self.baton.dismissed[host.slot] = 1
        self.baton.ring(host.slot)

    def _survey(self) -> None:
        self._families.survey({host.process.pid: host.owner for host in self.hosts.values()})
        self._surveyed = time.monotonic()
