"""The contract between a bot and the referee."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine import Move, Result, View


class Bot:
    """Subclass this and write `choose`.

    `__init__` takes the config's params. It runs once per process and off the clock, so it is the
    place to load a model. An instance plays many games, but never two seats at once.
    """

    def choose(self, view: View) -> Move | str:
        """Return this turn's move, or its notation."""
        raise NotImplementedError(f"{type(self).__name__} needs a method choose(self, view)")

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
