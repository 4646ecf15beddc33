"""One game between bots: asking for moves, refusing bad ones, keeping the clock."""

import os
import random
import signal
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from time import perf_counter_ns
from typing import Any

import numpy as np

from arena.entrants import Garbled, ProcessLost, Program, Site
from arena.errors import RunError
from arena.runner.clock import Clock
from arena.runner.debugger import examine, pausing
from arena.runner.games import Games
from arena.runner.remarks import forfeit_reason, notes_json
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
from arena.runner.static_turns import StaticTurns
from arena.system import contained
from bots import Bot, chooser, static_leaves
from engine import IllegalMove, Move, RefereedGame, View, hash_to_int, notes_of, packed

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
    game_start: Callable[[View], None] | None
    game_over: Callable[[Any], None] | None
    leaves: Callable[[View], Any] | None  # if its turns can be played in compiled code


class Referee:
    """Runs the seats of the sheet's game that are in this process, and makes their bots.

    A bot's exception forfeits the game.
    """

    def __init__(self, job: Games, sites: Mapping[str, Site]) -> None:
        self.job, self.sites, self.sheet, self.clock = job, sites, Sheet(), Clock()
        self.on_game: Callable[[str], None] | None = None
        self._made: dict[tuple[str, int], Seat] = {}
        self._static = StaticTurns(self.sheet, job.check)
        self._programs: list[Program] = []
        self._has_guests = self._has_python = False
        self._serial = -1

    def take_over_process(self, has_guests: bool) -> None:
        """In a new host. With `has_guests`, it is a user's bot's."""
        self._has_guests = has_guests
        self.clock.queue.add(os.getpid())
        signal.signal(signal.SIGCONT, self.clock.on_resume)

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
        self._deal, self._names = self.job.schedule.game(self.sheet.cells[TICKET])
        self._id = self.job.schedule.game_id(self._deal, self._names)
        if self.on_game:
            self.on_game(self._id)
        self._game = deal_game(self.job, self._deal, len(mine))
        self._seats: list[Seat | None] = []

    def carry_on(self) -> Record | int:
        """Play on to the end, or to a hook in another process, whose seat is returned."""
        cells, forfeit = self.sheet.cells, None
        try:
            if (seat := self._proceed()) is not None:
                return seat
        except BaseException as error:
            if not cells[CALL] or not self._forfeits(error):
                raise
            forfeit = (seat := cells[CALL] & SEAT_MASK, forfeit_reason(error))
            self._suspect_host(seat)
            # The error may have come between making a move and writing it down.
            self._game = deal_game(self.job, self._deal, len(self._names))
            self.sheet.replay_onto(self._game)
        record = record_game(self.sheet, self._game, self._id, self._deal, self._names, forfeit)
        self.sheet.begin(NO_TICKET)
        return record

    def close(self) -> None:
        """Let go of the programs. The next game makes all the bots anew."""
        while self._programs:
            self._programs.pop().close()
        if not self._has_guests:  # or a bot's open files would be lost before its exit handlers
            self._made.clear()

    def _forfeits(self, error: BaseException) -> bool:
        if self.job.debugging:
            return examine(error, self.job.debugging)
        return not isinstance(error, ProcessLost | GuestFault)  # the runner decides

    def _suspect_host(self, seat: int) -> None:
        if self._has_guests and self.job.entries[self._names[seat]].built_in:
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
                self._call(IN_HOOK, number, seat.game_start, seat.view(game, number))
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
        job, name = self.job, self._names[seat]
        key = (name, self._names[:seat].count(name))  # no instance holds two seats
        if key not in self._made:
            entry = job.entries[name]
            wrap = (lambda function: function) if entry.built_in else self._contained
            self._has_python |= entry.is_python  # no other bot uses the global generators
            seed_for_start(job.schedule.seed)
            bot = self._call(
                STARTING,
                seat,
                wrap(self.sites[name].build),
                job.rules,
                job.lexicon,
                len(self._names),
            )
            if isinstance(bot, Program):
                self._programs.append(bot)
                self.clock.queue.add(bot.pid)
            limit = entry.move_time * 1e9 if entry.move_time and not job.debugging else inf
            choose = pausing(chooser(bot), job.debugging) if job.debugging else chooser(bot)
            start, over = _hook(bot, "game_start"), _hook(bot, "game_over")
            known = self.sites[name].vocabulary(job.lexicon)
            leaves = None if known or job.debugging else static_leaves(bot)
            hooks = start and wrap(start), over and wrap(over), leaves and wrap(leaves)
            self._made[key] = Seat(wrap(choose), known.view if known else View, limit, *hooks)
        return self._made[key]

    def _contained(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return contained(function, cancel_alarm=not self.job.debugging)

    def _take_turns(self, game: RefereedGame) -> bool:
        """The hot loop. Anything but a legal `Move` in time goes to `_settle`.

        False means that the game was given up while another process had the turn.
        """
        cells, clock, check, seats = self.sheet.cells, self.clock, self.job.check, self._seats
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
            choose, view_of, limit = seat.choose, seat.view, seat.limit_ns
            started = perf_counter_ns()
            if started > clock.next_sample:
                started = clock.sample()
            view = view_of(game, number, started + limit)
            cells[CALL] = (started << CALL_SHIFT) | CHOOSING | number
            try:
                move = choose(view)
            except Garbled as garbled:
                move = garbled
            taken = perf_counter_ns() - started
            if taken > limit or (made := game.accept(move)) is None:
                made, taken = self._settle(game, view, seat, move, started, taken)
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
            if taken > limit and self.clock.is_late(started, started + taken, limit):
                self._fault(game, f"late: answered after {taken / 1e9:.3g} s of {limit / 1e9:g} s")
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
                taken = perf_counter_ns() - started
        game.play(move)
        return packed(move), taken

    def _fault(self, game: RefereedGame, text: str) -> None:
        self._suspect_host(game.mover)
        self.sheet.remark(game.turn, FAULT, text)

    def _cross_check(self, game: RefereedGame) -> None:
        seen = self.sheet.cells[POSITIONS] = self.sheet.cells[POSITIONS] + 1
        if int(seen * self.job.check) == int((seen - 1) * self.job.check):
            return
        best, listed = game.top(_CHECKED_PLAYS), game.plays()[:_CHECKED_PLAYS]
        if [(play, play.score) for play in best] != [(play, play.score) for play in listed]:
            raise RunError(f"the two move generators disagree on this position: {game.cgp()}")


def deal_game(job: Games, deal: int, players: int) -> RefereedGame:
    return RefereedGame(
        job.rules, job.lexicon, players, job.schedule.seed, deal, job.book.start(deal)
    )


def record_game(
    sheet: Sheet,
    game: RefereedGame,
    game_id: str,
    deal: int,
    names: tuple[str, ...],
    forfeit: tuple[int, str] | None,
) -> Record:
    result = game.forfeited(forfeit[0]) if forfeit else game.result
    assert result
    log, rows = game.log, sheet.rows().tobytes()
    ticket = sheet.cells[TICKET]
    return Record(
        ticket, game_id, deal, names, log, rows, sheet.remarks(), result, forfeit, game.first_tiles
    )


def seed_for_start(seed: int) -> None:
    _seed_globals("start", seed)


def seed_for_game(seed: int, deal: int) -> None:
    _seed_globals("global", seed, deal)


def _seed_globals(*parts: object) -> None:
    seed = hash_to_int(*parts) % 2**32
    random.seed(seed)
    np.random.seed(seed)


def _hook(bot: Bot, name: str) -> Any:
    """The bot's hook, or None where it has none of its own, which saves a call."""
    hook = getattr(bot, name, None)
    return None if getattr(hook, "__func__", None) is getattr(Bot, name) else hook
