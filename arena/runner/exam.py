"""Asking a bot for its moves in a few games, which is the only evidence of what Arena cannot see:
the environment, a library, and whatever a C library or another program opens."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from math import inf
from typing import Any, NamedTuple

from arena.entrants import Entry, Site
from arena.runner.referee import MAX_REFUSALS
from arena.seats import (
    Garbled,
    ProcessLost,
    Setting,
    hang_seconds,
    make_bot,
    seed_for_game,
    seed_for_start,
)
from arena.system import contained
from bots import chooser
from engine import Book, Clocks, IllegalMove, Lexicon, RefereedGame, Rules, View, show_clocks

# The seconds of one pass, shared between a run's bots. The fewest games may take the longer time.
_QUICK_SECONDS, _SLOW_SECONDS, _FEWEST_GAMES = 0.2, 2, 3
# Runs compare their bots' answers, so the test games must never change.
_TEST_SEED, _TEST_GAMES = -(2**40), 40


class Script(NamedTuple):
    """A game to ask about. With no `moves`, the other seats take the highest score."""

    seed: int
    deal: int
    seats: Sequence[int]
    moves: Sequence[str] = ()
    game: str = ""  # its id
    clocks: Sequence[Sequence[float]] = ()  # before each move, the seconds that each seat had left


class Answer(NamedTuple):
    script: int
    turn: int
    move: str  # or how the bot failed


@dataclass(frozen=True)
class Exam:
    entry: Entry
    rules: Rules
    lexicon: Lexicon
    book: Book
    players: int
    instances: int  # as many as its games will make
    share: float  # of the time
    memory_mb: int
    scripts: Sequence[Script] = ()  # with none, the test games
    passes: int = 2
    to_the_end: bool = False  # whether to call `game_over`, from which a bot may store results
    time_given: float = 1  # as a multiple of what the bot usually has


class Candidate:
    """A bot that sits an exam. Making it runs the user's code."""

    def __init__(self, exam: Exam, site: Site) -> None:
        self._exam, self._site = exam, site
        self._scripts = exam.scripts or [
            Script(_TEST_SEED, deal, [deal % exam.players]) for deal in range(_TEST_GAMES)
        ]
        self.bots = [
            self._made()
            for _ in range(max(exam.instances, *(len(each.seats) for each in self._scripts)))
        ]

    def _made(self) -> tuple[Any, Callable[..., View]]:
        exam = self._exam
        seed_for_start(self._scripts[0].seed)
        limit = exam.memory_mb if exam.entry.sealed else None
        bot = contained(make_bot)(
            self._site, Setting(exam.rules, exam.lexicon, exam.players, limit)
        )
        return bot, known.view if (known := self._site.vocabulary(exam.lexicon)) else View

    def answers(self) -> Iterator[tuple[int, Answer]]:
        """Each with the number of its pass. Later passes go as far as the first."""
        given: Counter[int] = Counter()
        for number in range(self._exam.passes):
            started = time.monotonic()
            for answer in self._pass():
                yield number, answer
                given[number] += 1
                is_enough = not number and answer.script >= _FEWEST_GAMES
                limit = self._exam.share * (_QUICK_SECONDS if is_enough else _SLOW_SECONDS)
                if time.monotonic() - started > limit or (number and given[number] == given[0]):
                    break

    def _pass(self) -> Iterator[Answer]:
        for number, script in enumerate(self._scripts):
            exam, start = self._exam, self._exam.book.start(script.deal)
            game = RefereedGame(exam.rules, exam.lexicon, exam.players, *script[:2], start)
            try:
                for move in self._play(game, script):
                    yield Answer(number, game.turn, move)
            except ProcessLost:
                raise
            except (Exception, SystemExit) as error:
                yield Answer(number, game.turn, f"an exception, {type(error).__name__}")

    def _play(self, game: RefereedGame, script: Script) -> Iterator[str]:
        seated = dict(zip(script.seats, self.bots, strict=False))
        seed_for_game(script.seed, script.deal)
        for seat, (bot, view_of) in seated.items():
            _call(bot, "game_start", self._view(game, seat, script, view_of))
        for turn in range(len(script.moves)) if script.moves else count():
            if game.over:
                break
            if game.mover in seated:
                bot, view_of = seated[game.mover]
                yield (move := self._ask(game, bot, self._view(game, game.mover, script, view_of)))
            elif not script.moves:
                move = next(map(str, game.top(1)), "-")
            game.play(script.moves[turn] if script.moves else move)
        for bot, _ in seated.values() if self._exam.to_the_end else ():
            _call(bot, "game_over", game.result)

    def _view(
        self, game: RefereedGame, seat: int, script: Script, view_of: Callable[..., View]
    ) -> View:
        """With the clocks as they stood in a stored game, or else with all of the game's time."""
        entry, scale, now = self._exam.entry, self._exam.time_given, time.perf_counter_ns()
        full = [entry.clock.game_time if entry.clock else inf] * game.players
        left = [scale * each for each in (script.clocks[game.turn] if script.clocks else full)]
        view = view_of(game, seat, now + 1e9 * min(scale * (entry.move_time or inf), left[seat]))
        if clock := entry.clock:
            show_clocks(view, Clocks(left, clock.increment, hang_seconds(clock.game_time)), now)
        return view

    def _ask(self, game: RefereedGame, bot: Any, view: View) -> str:
        for _ in range(MAX_REFUSALS):
            try:
                answer: Any = contained(chooser(bot), True)(view)
            except Garbled as garbled:
                answer = garbled
            try:
                if isinstance(answer, Garbled):
                    raise answer
                return str(game.parse(answer))
            except IllegalMove as refusal:
                view.refusal = " ".join(str(refusal).split())
        return "-"


def _call(bot: Any, method: str, argument: object) -> Any:
    return contained(getattr(bot, method), True)(argument) if hasattr(bot, method) else None
