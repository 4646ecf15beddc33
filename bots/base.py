"""The contract between a bot and the referee."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import engine

if TYPE_CHECKING:
    from engine import Move, Result, View, Views


class Bot:
    """Subclass this and write `choose`, or `choose_many` to answer for many games at once.

    `__init__` takes the config's params. It runs once per process and off the clock, so it is the
    place to load a model. An instance plays many games, but never two seats at once.
    """

    batch = 1
    """The most views that `choose_many` wants at once."""

    def choose(self, view: View) -> Move | str:
        """Return this turn's move, or its notation."""
        if type(self).choose_many is Bot.choose_many:
            raise NotImplementedError(f"{type(self).__name__} needs a method choose(self, view)")
        views = engine.Views([view])
        return views.moves(self.choose_many(views))[0]  # type: ignore[no-any-return]

    def choose_many(self, views: Views) -> Any:
        """Return a move for each view, or an array of indices into `views.best_moves(k)`."""
        return [self.choose(view) for view in views]

    def run_start(self, view: View) -> None:
        """Called once for each instance, off the clock, with the view of a game that is not played.

        Get ready here for `view.rules`, or raise `InputError` to refuse the run.
        """

    def game_start(self, view: View) -> None:
        """Called before each game. Reset here whatever the bot remembers."""

    def game_over(self, result: Result) -> None:
        """Called after each game that is played to its end, with all racks shown."""

    @staticmethod
    def swap_or_pass(view: View) -> str:
        """Swap as many tiles as the rules allow, or pass if they allow none."""
        tiles = view.rules.alphabet.split(view.rack)[::-1]
        return "-" + "".join(tiles[: view.rules.swap_limit(view.bag_size)])


def chooser(bot: Bot) -> Callable[[View], Move | str]:
    """How to ask for one move. Its own `choose_many` counts before an inherited `choose`."""
    for kind in type(bot).__mro__:
        if "choose" in vars(kind):
            break
        if "choose_many" in vars(kind):
            return partial(Bot.choose, bot)
    return bot.choose
