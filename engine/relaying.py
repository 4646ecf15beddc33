"""Carrying one seat's views to another process, and its moves back."""

from collections.abc import Callable
from math import inf
from time import perf_counter_ns
from typing import Any, NamedTuple

from engine.errors import IllegalMove
from engine.game.move import Move
from engine.game.stand_in import Opening, StandIn, Told, opening_of, told_to
from engine.rules.lexicon import Lexicon
from engine.rules.rules import Rules
from engine.view import Clocks, View, clocks_of, show_clocks

_LARGEST = 1 << 62


class News(NamedTuple):
    """All that a view adds to the one before. It holds nothing that is hidden from the seat."""

    opening: Opening | None  # if the game is new
    turns: list[Told]
    seconds: float
    refusal: str | None
    clocks: Clocks | None


class Teller:
    """On the referee's side. It must be shown each of the seat's views."""

    _game: object = None
    _turn = 0

    def news(self, view: View, seconds: float = inf) -> News:
        game, opening = view._game, None
        if game is not self._game:
            self._game, self._turn, opening = game, 0, opening_of(game, view._seat)
        turns, self._turn = told_to(game, view._seat, self._turn), game._turn
        return News(opening, turns, seconds, view.refusal, clocks_of(view))


class Listener:
    """On the bot's side."""

    def __init__(self, rules: Rules, lexicon: Lexicon, players: int, view_of: Any = View) -> None:
        self._game_of, self._view_of = (rules, lexicon, players), view_of

    def view(self, news: News) -> View:
        opening, turns, seconds, refusal, clocks = news
        if opening:
            self._game = StandIn(*self._game_of, opening)
        self._game.follow(turns)
        deadline = (now := perf_counter_ns()) + seconds * 1e9
        view: View = self._view_of(self._game, self._game._viewer, deadline)
        view.refusal = refusal
        return show_clocks(view, clocks, now if seconds < inf else None) if clocks else view


def marked(views: list[View]) -> Callable[[], None]:
    """A function that puts the views' random streams and notes back as they are now."""
    states = [[each.bit_generator.state for each in v._live._streams.values()] for v in views]

    def undo() -> None:
        for view, state in zip(views, states, strict=True):
            view._notes = None
            if state:
                view.rng.bit_generator.state = state[0]
            else:
                view._live._streams.clear()

    return undo


def sendable(answer: object, view: View) -> list[int] | str:
    """A bot's answer as plain data: a move, its notation, or `IllegalMove` if it is neither."""
    if type(answer) is Move and answer._alphabet is view._live._alphabet:
        return [answer._code, answer._span]
    return answer if isinstance(answer, str) else str(view.parse(answer))  # type: ignore[arg-type]


def received(answer: object, rules: Rules) -> Move | str:
    """The inverse of `sendable`, for data that is not trusted. The referee judges the move."""
    if isinstance(answer, str):
        return answer
    match answer:
        case [int(code), int(span)] if 0 <= code < _LARGEST and 0 <= span < _LARGEST:
            return Move(int(code), int(span), 0, 0, rules.alphabet)
    raise IllegalMove("expected a Move or its notation.")
