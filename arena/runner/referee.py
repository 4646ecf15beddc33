"""One game between bots: asking for moves, refusing bad ones, keeping the clock."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from time import perf_counter_ns
from typing import Any

from arena.entrants import Site
from arena.errors import RunError
from arena.runner.debugger import examine, pausing
from arena.runner.game_clock import OutOfTime
from arena.runner.games import Games
from arena.runner.records import clocks_at, deal_game, record_game
from arena.runner.sheet import (
    CALL,
    CALL_SHIFT,
    CHOOSING,
    FAULT,
    FIRST_ROW,
    GREETED,
    IN_HOOK,
    NO_TICKET,
    NOTES,
    POSITIONS,
    ROW_CELLS,
    SEAT_MASK,
    SERIAL,
    STARTING,
    THANKED,
    TICKET,
    TURNS,
    Record,
    Sheet,
)
from arena.runner.static_turns import StaticTable, StaticTurns
from arena.seats import (
    Away,
    Child,
    Clock,
    ExactClock,
    Garbled,
    ProcessLost,
    Setting,
    forfeit_reason,
    hook_of,
    make_bot,
    notes_json,
    seed_for_game,
    seed_for_start,
)
from arena.store import LATE
from arena.system import contained
from bots import Bot, chooser, static_leaves
from engine import IllegalMove, Move, RefereedGame, View, notes_of, packed, show_clocks

MAX_REFUSALS = 3
GIVEN_UP = -1  # in place of a seat
_CHECKED_PLAYS = 10
_PASS = Move.swap("")


class GuestFault(Exception):
    """A built-in bot failed in the process of a user's bot, which may be that one's doing."""


@dataclass(slots=True)
class Seat:
    choose: Callable[[View], Any]
    view: Callable[..., View]
    limit_ns: float
    clock: Clock
    child: Child | None  # if the bot is in another process
    game_start: Callable[[View], None] | None
    game_over: Callable[[Any], None] | None
    leaves: Callable[[View], Any] | None  # if its turns can be played in compiled code


class Referee:
    """Runs the seats of the sheet's game that are in this process, and makes their bots.

    A bot's exception forfeits the game.
    """

    def __init__(self, job: Games, sites: Mapping[str, Site], tally: Sheet | None = None) -> None:
        """Positions are counted on `tally`, if that is not to be this referee's own sheet."""
        self.job, self.sites, self.sheet = job, sites, Sheet()
        self.on_game: Callable[[str], None] | None = None
        self.has_guests = False  # whether this process is a user's bot's
        self._made: dict[tuple[str, int], Seat] = {}
        self._tally = (tally or self.sheet).cells
        self._static = StaticTurns(self.sheet, job.check, self._tally)
        self._has_python, self._serial = False, -1

    def play(self, ticket: int) -> Record:
        """A whole game, with every seat in this process."""
        self.sheet.begin(ticket)
        self.sit_down([True] * len(self.job.schedule.tables[0]))
        record = self.carry_on()
        assert isinstance(record, Record)
        return record

    @property
    def is_seated(self) -> bool:
        return self._serial == self.sheet.cells[SERIAL]

    def sit_down(self, mine: Sequence[bool], relay: Callable[[int], bool] = bool) -> None:
        """Deal this process's copy of the game that is on the sheet.

        `relay` hands the turn to a seat of another process, and says whether it came back.
        """
        self._serial, self._mine, self._relay = self.sheet.cells[SERIAL], mine, relay
        self._ticket = self.sheet.cells[TICKET]
        self._deal, self._names = self.job.schedule.game(self._ticket)
        self.game_id = self.job.schedule.game_id(self._deal, self._names)
        if self.on_game:
            self.on_game(self.game_id)
        self._game = deal_game(self.job, self._deal, len(mine))
        self._seats: list[Seat | None] = []
        self._clocks = clocks_at(self.job, self._names)

    def carry_on(self) -> Record | int:
        """Play on to the end, or to a hook in another process, whose seat is returned."""
        cells, forfeit = self.sheet.cells, None
        try:
            if (seat := self._proceed()) is not None:
                return seat
        except BaseException as error:
            if not cells[CALL] or not self._forfeits(error):
                raise
            reason = str(error) if isinstance(error, OutOfTime) else forfeit_reason(error)
            forfeit = (seat := cells[CALL] & SEAT_MASK, reason)
            self._suspect_host(seat)
            # The error may have come between making a move and writing it down.
            self._game = deal_game(self.job, self._deal, len(self._names))
            self.sheet.replay_onto(self._game)
        record = record_game(
            self.sheet, self._game, self.game_id, self._deal, self._names, forfeit, self._clocks
        )
        self.sheet.begin(NO_TICKET)
        return record

    def static_table(self) -> StaticTable | None:
        """The latest game's seats, if such a game needs nothing but compiled code."""
        seats = [s for s in self._seats if s and s.leaves and not (s.game_start or s.game_over)]
        if len(seats) < len(self._names) or self.job.check:
            return None
        return self._static.table(min([seat.limit_ns for seat in seats]))

    def close(self) -> None:
        """Let go of the bots in other processes. The next game makes all the bots anew."""
        for seat in self._made.values():
            if seat.child:
                seat.child.close()
        if not self.has_guests:  # or a bot's open files would be lost before its exit handlers
            self._made.clear()

    def _forfeits(self, error: BaseException) -> bool:
        if self.job.debugging:
            return examine(error, self.job.debugging)
        return not isinstance(error, ProcessLost | GuestFault)  # the runner decides

    def _suspect_host(self, seat: int) -> None:
        if self.has_guests and self.job.entries[self._names[seat]].built_in:
            raise GuestFault

    def _proceed(self) -> int | None:
        cells, game, mine = self.sheet.cells, self._game, self._mine
        while (number := cells[GREETED]) < len(mine):
            if not mine[number]:
                return number
            if not self._seats:
                self._seats = [self._seat(n) if here else None for n, here in enumerate(mine)]
                if self._has_python:
                    seed_for_game(self.job.schedule.seed, self._deal)
            if (seat := self._seats[number]) and seat.game_start:
                view = seat.view(game, number)
                if self._clocks:
                    show_clocks(view, self._clocks.shown((), number))
                self._call(IN_HOOK, number, seat.game_start, view)
            cells[GREETED] += 1
        if game.turn < cells[TURNS]:
            self.sheet.replay_onto(game)
        self._static.seat(
            {
                number: self._call(IN_HOOK, number, seat.leaves, seat.view(game, number))
                for number, seat in enumerate(self._seats)
                if seat and seat.leaves
            }
        )
        if not self._take_turns(game):
            return GIVEN_UP
        while (number := cells[THANKED]) < len(mine):
            if not (seat := self._seats[number]):
                return number
            if seat.game_over:
                self._call(IN_HOOK, number, seat.game_over, game.result)
            cells[THANKED] += 1
        return None

    def _call(self, phase: int, seat: int, function: Callable[..., Any], *arguments: Any) -> Any:
        self.sheet.cells[CALL] = (perf_counter_ns() << CALL_SHIFT) | phase | seat
        returned = function(*arguments)
        self.sheet.cells[CALL] = 0
        return returned

    def _seat(self, seat: int) -> Seat:
        key = (name := self._names[seat], self._names[:seat].count(name))  # an instance for each
        if key not in self._made:
            self._made[key] = self._make(seat)
        return self._made[key]

    def _make(self, seat: int) -> Seat:
        job, name = self.job, self._names[seat]
        entry, key = job.entries[name], (name, self._names[:seat].count(name))
        is_ours = entry.built_in or job.is_apart
        wrap = (lambda function: function) if is_ours else self._contained
        self._has_python |= entry.is_python  # no other bot uses the global generators
        seed_for_start(job.schedule.seed)
        bot = self._call(STARTING, seat, wrap(self._build), key)
        limit = entry.move_time * 1e9 if entry.move_time and not job.debugging else inf
        choose = pausing(chooser(bot), job.debugging) if job.debugging else chooser(bot)
        start, over = hook_of(bot, "game_start"), hook_of(bot, "game_over")
        known = self.sites[name].vocabulary(job.lexicon)
        leaves = None if known or job.debugging or entry.clock else static_leaves(bot)
        hooks = start and wrap(start), over and wrap(over), leaves and wrap(leaves)
        clock, away = self._clock_of(bot), bot if isinstance(bot, Away) else None
        if entry.clock and not clock.is_exact:
            clock = ExactClock(clock, (lambda: away.searched_ns) if away else None)
        where = clock, away.child if away else None
        return Seat(wrap(choose), known.view if known else View, limit, *where, *hooks)

    def _build(self, key: tuple[str, int]) -> Bot:
        job, site = self.job, self.sites[key[0]]
        limit = job.memory_of(key[0]) if site.entry.sealed else None
        return make_bot(site, Setting(job.rules, job.lexicon, len(self._names), limit))

    def _clock_of(self, bot: Bot) -> Clock:
        return (
            Clock(bot.child.pid) if isinstance(bot, Away) else Clock(os.getpid(), self.has_guests)
        )

    def _contained(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return contained(function, cancel_alarm=not self.job.debugging)

    def _take_turns(self, game: RefereedGame) -> bool:
        """The hot loop. Anything but a legal `Move` in time goes to `_settle`.

        False means that the game was given up while another process had the turn.
        """
        cells, check, seats, clocks = self.sheet.cells, self.job.check, self._seats, self._clocks
        row = FIRST_ROW + ROW_CELLS * game.turn
        least_limit = min([seat.limit_ns for seat in seats if seat])
        while (number := game.next_seat) >= 0:
            if (seat := seats[number]) is None:
                if not self._relay(number) or cells[SERIAL] != self._serial:
                    return False
                for _ in range(cells[TURNS] - game.turn):
                    game.advance(cells[row], cells[row + 1])
                    row += ROW_CELLS
                continue
            if seat.leaves and (moves := self._static.play(game, least_limit)):
                row += ROW_CELLS * moves
                continue
            if check:
                self._cross_check(game)
            choose, view_of, limit, clock = seat.choose, seat.view, seat.limit_ns, seat.clock
            shown = clocks and clocks.shown(self.sheet.rows(), number)
            started = perf_counter_ns()
            if started > clock.next_sample:
                started = clock.sample(limit)
            view = view_of(game, number, started + limit)
            if shown:
                show_clocks(view, shown, started)
            cells[CALL] = (started << CALL_SHIFT) | CHOOSING | number
            try:
                move = choose(view)
            except Garbled as garbled:
                move = garbled
            taken = perf_counter_ns() - started
            if taken > limit or clock.is_exact:
                taken = clock.charged(started, taken)
            if taken > limit or (made := game.accept(move)) is None:
                made, taken = self._settle(game, view, seat, move, started, taken)
            if clocks:
                clocks.charge(self.sheet.rows(), number, taken)
            if notes := notes_of(view):
                self.sheet.remark(cells[TURNS], NOTES, notes_json(notes))
            (cells[row], cells[row + 1]), cells[row + 2] = made, taken
            cells[TURNS] += 1
            cells[CALL] = 0
            row += ROW_CELLS
        return True

    def _settle(
        self, game: RefereedGame, view: View, seat: Seat, answer: Any, started: int, taken: int
    ) -> tuple[tuple[int, int], int]:
        """Refuse and ask again until there is a move to make, and make it."""
        move, limit = _PASS, seat.limit_ns
        for attempt in range(1, MAX_REFUSALS + 1):
            if taken > limit:
                self._fault(game, f"{LATE}answered after {taken / 1e9:.3g} s of {limit / 1e9:g} s")
                break
            try:
                if isinstance(answer, Garbled):
                    raise answer
                move = game.parse(answer)
                break
            except IllegalMove as refusal:
                view.refusal = " ".join(str(refusal).split())
                self._fault(game, f"refused: {view.refusal}")
            if attempt < MAX_REFUSALS:
                try:
                    answer = seat.choose(view)
                except Garbled as garbled:
                    answer = garbled
                taken = seat.clock.charged(started, perf_counter_ns() - started)
        game.play(move)
        return packed(move), taken

    def _fault(self, game: RefereedGame, text: str) -> None:
        self._suspect_host(game.mover)
        self.sheet.remark(game.turn, FAULT, text)

    def _cross_check(self, game: RefereedGame) -> None:
        seen = self._tally[POSITIONS] = self._tally[POSITIONS] + 1
        if int(seen * self.job.check) == int((seen - 1) * self.job.check):
            return
        best, listed = game.top(_CHECKED_PLAYS), game.plays()[:_CHECKED_PLAYS]
        if [(play, play.score) for play in best] != [(play, play.score) for play in listed]:
            raise RunError(f"the two move generators disagree on this position: {game.cgp()}")
