"""The bots of a `Lockstep`: made as games need them, lent to one game at a time, and kept."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

from arena.entrants import Site
from arena.runner.games import MAX_HOSTS, Games
from arena.runner.job import memory_limit_mb
from arena.runner.referee import Seat
from arena.seats import Child, NoRoom, Remote, Setting, make_bot, start_remote
from arena.system import descendants, holds_over
from bots import Bot

MAX_INSTANCES = 16  # of a bot that takes no batches, each for a game of its own
_PROCESS_MB = 150  # about what one that holds the engine takes

Key = tuple[str, int]  # a bot, and how many seats at the table it has before this one


class Stable:
    def __init__(self, job: Games, sites: Mapping[str, Site]) -> None:
        self._job, self._entries, self._sites = job, job.entries, sites
        players = len(job.schedule.tables[0])
        self._setting = Setting(job.rules, job.lexicon, players)
        self._most = max(MAX_HOSTS, memory_limit_mb(None, job.workers) // _PROCESS_MB)
        self._free: dict[Key, list[Seat]] = defaultdict(list)
        self._remotes: dict[Key, Remote] = {}
        self._children: dict[Child, str] = {}  # with its bot, the one used longest ago first
        self._out: Counter[str] = Counter()
        self._full: set[str] = set()

    def has_room(self, seating: Sequence[str]) -> bool:
        """Whether these bots can play one more game, beside those that they are playing."""
        fits = self._job.has_room_for([*seating, *+self._out])
        return fits and all(self._has_room(name) for name in seating if self._out[name])

    def _has_room(self, name: str) -> bool:
        entry = self._entries[name]
        if entry.built_in or entry.batch > 1 or self._free[name, 0]:
            return True
        # A sealed bot's crash forfeits all its games, so only its own batches put several at stake.
        if entry.sealed or self._out[name] >= MAX_INSTANCES or name in self._full:
            return False
        own = (child.pid for child, owner in self._children.items() if owner == name)
        family = [each for pid in own for each in descendants(pid, with_root=True)]
        if holds_over(family, self._job.memory_of(name) / 3):
            self._full.add(name)
        return name not in self._full

    def lend(self, key: Key, make: Callable[[], Seat]) -> Seat:
        free = self._free[key]
        while free and free[-1].child and free[-1].child.lost:
            free.pop()
        seat = free.pop() if free else make()
        self._out[key[0]] += 1
        if seat.child:
            self._children[seat.child] = self._children.pop(seat.child, key[0])
        return seat

    def take_back(self, key: Key, seat: Seat) -> None:
        self._out[key[0]] -= 1
        self._free[key].append(seat)

    def make(self, key: Key) -> Bot:
        site = self._sites[key[0]]
        if site.entry.built_in:
            return make_bot(site, self._setting)
        self._make_room(key[0])
        setting = self._setting._replace(memory_mb=self._job.memory_of(key[0]))
        if site.entry.command:
            return make_bot(site, setting)
        key = key if site.entry.sealed else (key[0], 0)
        if key not in self._remotes or self._remotes[key].child.lost:
            self._remotes[key] = start_remote(site, setting)
        try:
            return self._remotes[key].seat()
        except NoRoom:
            self._full.add(key[0])
            raise

    def _make_room(self, newcomer: str) -> None:
        """Let idle bots go, the longest unused first, until there is memory and `resources`."""
        for idle in dict.fromkeys(self._children.values()):
            loaded = {newcomer} | {name for child, name in self._children.items() if not child.lost}
            in_the_way = self._entries[idle].resources and not self._job.has_room_for(loaded)
            if (
                idle != newcomer
                and not self._out[idle]
                and (in_the_way or len(loaded) > self._most)
            ):
                for child in (child for child, name in self._children.items() if name == idle):
                    child.close()
        self._children = {child: name for child, name in self._children.items() if not child.lost}

    def check_limits(self) -> None:
        """Of the bots that are not playing too."""
        for child in self._children:
            child.check_limits()

    def close(self) -> None:
        for child in self._children:
            child.dismiss()
        for child in self._children:
            child.close()
