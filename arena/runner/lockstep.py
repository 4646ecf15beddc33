"""Many games at once in one trusted process, with each of the user's bots in one of its own.

Each game has an ordinary referee, in a greenlet. Where a batched bot is to move, the game is set
down. When no game can go on, the bot that has waited longest answers for all its games in one call.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from time import monotonic, perf_counter_ns
from typing import Any

from greenlet import getcurrent, greenlet

from arena.runner.baton import Baton
from arena.runner.referee import Referee, Seat
from arena.runner.sheet import CALL, SEAT_MASK, Record
from arena.runner.stable import Stable
from arena.seats import DEATHS_TO_BLAME, Ask, Clock, ProcessLost, Remote, RemoteSeat
from bots import Bot

_SWEEP_SECONDS = 2


class _Share(Clock):
    """A batched bot's clock for one game: its share of each call, or all of a late one."""

    next_sample, is_exact = float("inf"), True
    seconds, spent = 0.0, 0  # the limit, and the nanoseconds used of it

    def charged(self, started: int, taken: int) -> int:
        return self.spent


class Lockstep:
    def __init__(self, model: Referee, baton: Baton, restarted: Callable[[str, str], None]) -> None:
        self.model, self.job, self._baton, self._restarted = model, model.job, baton, restarted
        self.stable = Stable(model.job, model.sites)
        self.is_solo = self.job.in_flight == 1  # so that a lost process is one game's doing
        self.deaths: Counter[tuple[int, int]] = Counter()  # by ticket and seat
        self._idle: list[_Lane] = []
        self._waiting: dict[Remote, list[tuple[Ask, greenlet, _Share]]] = defaultdict(list)
        self._again: deque[int] = deque()  # tickets whose games were lost with a process
        self._done: list[Record] = []
        self._flying, self._swept = 0, monotonic()

    def play(self) -> Iterator[list[Record]]:
        """Until no ticket is left. It yields often, with any games that have ended."""
        self._main = getcurrent()
        while self._begin_game() or self._answer():
            yield self._done.copy()
            self._done.clear()
            if monotonic() > self._swept + _SWEEP_SECONDS:
                self.stable.check_limits()
                self._swept = monotonic()

    def close(self) -> None:
        self.stable.close()

    def _begin_game(self) -> bool:
        if self._flying and (self.is_solo or self._again or self._flying == self.job.in_flight):
            return False
        self.is_solo = bool(self._again) or self.job.in_flight == 1
        if self._again:
            ticket = self._again.popleft()
        elif (next_up := self._baton.next_ticket()) is None or (
            self._flying and not self.stable.has_room(self.job.schedule.game(next_up)[1])
        ):
            return False
        else:
            ticket = next_up
            self._baton.take_ticket()
        self._flying += 1
        greenlet(self._play_game).switch(self._idle.pop() if self._idle else _Lane(self), ticket)
        return True

    def _play_game(self, lane: "_Lane", ticket: int) -> None:
        try:
            self._done.append(lane.play(ticket))
        except ProcessLost as lost:
            self._again.append(ticket)
            self._restarted(lane.game_id, f'bot "{lane.called}": {lost}')
        lane.get_up()
        self._idle.append(lane)
        self._flying -= 1

    def wait_for(self, share: _Share, ask: Ask) -> Any:
        """In a game's greenlet."""
        if ask.news.refusal:  # on the same clock
            ask = Ask(
                ask.seat, ask.news._replace(seconds=max(share.seconds - share.spent / 1e9, 0))
            )
        else:
            share.seconds, share.spent = ask.news.seconds, 0
        self._waiting[ask.seat.remote].append((ask, getcurrent(), share))
        return self._main.switch()

    def _answer(self) -> bool:
        if not self._waiting:
            return False
        waiting = self._waiting.pop(remote := next(iter(self._waiting)))
        if later := waiting[remote.batch :]:
            self._waiting[remote], waiting = later, waiting[: remote.batch]
        started = (clock := Clock(remote.child.pid)).sample()
        try:
            answers = remote.choose([ask for ask, _, _ in waiting])
        except ProcessLost as lost:
            for _, game, _ in waiting:
                game.throw(lost.with_traceback(None))
            return True
        taken = clock.charged(started, perf_counter_ns() - started)
        for (ask, game, share), answer in zip(waiting, answers, strict=True):
            share.spent += taken if taken > ask.news.seconds * 1e9 else taken // len(waiting)
            game.switch(answer)
        return True


class _Lane(Referee):
    """The referee of one game at a time, whose bots are lent to it."""

    def __init__(self, lockstep: Lockstep) -> None:
        super().__init__(lockstep.job, lockstep.model.sites, lockstep.model.sheet)
        self._lockstep, self.on_game = lockstep, lockstep.model.on_game
        self._lent: list[tuple[tuple[str, int], Seat]] = []

    @property
    def called(self) -> str:
        return self._names[self.sheet.cells[CALL] & SEAT_MASK]

    def get_up(self) -> None:
        while self._lent:
            self._lockstep.stable.take_back(*self._lent.pop())

    def _seat(self, seat: int) -> Seat:
        key = (name := self._names[seat], self._names[:seat].count(name))
        self._has_python |= self.job.entries[name].is_python
        self._lent.append((key, made := self._lockstep.stable.lend(key, lambda: self._make(seat))))
        return made

    def _build(self, key: tuple[str, int]) -> Bot:
        return self._lockstep.stable.make(key)

    def _clock_of(self, bot: Bot) -> Clock:
        if not (isinstance(bot, RemoteSeat) and bot.batch > 1):
            return super()._clock_of(bot)
        share, wait_for = _Share(0), self._lockstep.wait_for
        bot.wait_for = lambda ask: wait_for(share, ask)
        return share

    def _forfeits(self, error: BaseException) -> bool:
        if not isinstance(error, ProcessLost):
            return super()._forfeits(error)
        if any(self.job.entries[name].sealed for name in self._names):
            return True  # playing it again would show an entry the deal twice
        deaths, place = self._lockstep.deaths, (self._ticket, self.sheet.cells[CALL] & SEAT_MASK)
        deaths[place] += self._lockstep.is_solo
        return self._lockstep.is_solo and (error.hung or deaths[place] >= DEATHS_TO_BLAME)
