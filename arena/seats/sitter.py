"""Inside the process of a `Remote`: it makes the bot, and answers the referee's calls.

None of this is trusted, since the bot can change it.
"""

import json
import os
import pickle
import random
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import engine
from arena.entrants import Site
from arena.seats.chance import seed_globals
from arena.seats.conditions import Setting, batch_of, failure_to_start, hook_of, take_over_process
from arena.seats.remarks import forfeit_reason, notes_json
from arena.system import contained
from bots import chooser
from engine import IllegalMove, Listener, News, View, Views, Wanted
from engine.files import writable

_HOOKS = ("game_start", "game_over")


def serve(site: Site | None = None) -> None:
    """A fork has its site already."""
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def say(answer: object) -> None:
        answers.write(json.dumps(answer).encode() + b"\n")
        answers.flush()

    def teacher(wanted: Wanted) -> None:
        if wanted in setting.learnt:
            say({"wants": wanted.players})
            if (learnt := pickle.load(calls)) and not wanted.find():
                writable(wanted.path).write_bytes(learnt)
        engine.learn_usual(wanted)

    setting, entry, scratch = pickle.load(calls)
    site = site or Site(entry, lambda: Path(scratch))
    take_over_process(site.entry.name)
    engine.set_teacher(teacher)
    engine.load_usual(*setting.game)  # now, and not on the clock
    sitter = _Sitter(site, setting)
    with site.entered():
        while calls.peek(1):
            name, *arguments = pickle.load(calls)
            say(getattr(sitter, name)(*arguments))


class _Sitter:
    """Seats are numbered. Each follows one game at a time."""

    def __init__(self, site: Site, setting: Setting) -> None:
        self._site, self._setting = site, setting
        self._bots: dict[int, Any] = {}
        self._listeners: dict[int, Listener] = {}
        self._last, self._chances = 0, dict[int, Any]()
        self._view_of = known.view if (known := site.vocabulary(setting.lexicon)) else View

    def build(self, seat: int, seed: int) -> dict[str, Any]:
        self._turn_to(seat)
        seed_globals(seed)
        try:
            bot = self._bots[seat] = contained(self._site.build)(*self._setting.game)
            self._is_batched = (batch := batch_of(bot)) > 1
        except (Exception, SystemExit) as error:
            return {"problem": failure_to_start(error)}
        return {"batch": batch, "hooks": [name for name in _HOOKS if hook_of(bot, name)]}

    def game_start(self, seat: int, news: News, seed: int) -> dict[str, Any]:
        return self._hook(seat, "game_start", self._view(seat, seed, news))

    def game_over(self, seat: int, result: object, seed: int) -> dict[str, Any]:
        self._turn_to(seat)
        return self._hook(seat, "game_over", result)

    def choose(self, asked: list[Any]) -> dict[str, Any]:
        views = [self._view(seat, seed, news) for seat, seed, *news in asked]
        bot = self._bots[0 if self._is_batched else asked[0][0]]
        if len(views) > 1 and (moves := _together(bot, views)):
            return {"answers": list(map(_answer, moves, views))}
        return {"answers": [_alone(chooser(bot), view) for view in views]}

    def _hook(self, seat: int, name: str, argument: object) -> dict[str, Any]:
        try:
            contained(getattr(self._bots[0 if self._is_batched else seat], name), True)(argument)
        except (Exception, SystemExit) as error:
            return {"failure": forfeit_reason(error)}
        return {}

    def _view(self, seat: int, seed: int, news: Any) -> View:
        if seat not in self._listeners:
            self._listeners[seat] = Listener(*self._setting.game, self._view_of)
        if not self._is_batched:
            self._turn_to(seat)
            if news[0]:
                seed_globals(seed)
        return self._listeners[seat].view(news)

    def _turn_to(self, seat: int) -> None:
        """Each game has the global generators to itself, as when games come one at a time."""
        if seat != self._last and not (self._bots and self._is_batched):
            self._chances[self._last], self._last = (random.getstate(), np.random.get_state()), seat
            if states := self._chances.get(seat):
                random.setstate(states[0])
                np.random.set_state(states[1])


def _together(bot: Any, views: list[View]) -> list[Any]:
    """If the call fails, there are no moves, and the views are as they were before it."""
    undo, batch = engine.marked(views), Views(views)
    try:
        return batch.moves(contained(bot.choose_many, True)(batch))
    except (Exception, SystemExit) as error:
        print(
            f"A batch is asked again one by one, after this {forfeit_reason(error)}",
            file=sys.stderr,
        )
        undo()
        return []


def _alone(choose: Callable[[View], Any], view: View) -> object:
    try:
        return _answer(contained(choose, True)(view), view)
    except (Exception, SystemExit) as error:
        return {"failure": forfeit_reason(error)}


def _answer(move: object, view: View) -> object:
    try:
        answer = engine.sendable(move, view)
    except IllegalMove as refusal:
        return {"refusal": str(refusal)}
    answer = answer[:200]  # no move is longer
    notes = engine.notes_of(view)
    return {"move": answer, "notes": json.loads(notes_json(notes))} if notes else answer
