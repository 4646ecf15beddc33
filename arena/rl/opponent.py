"""The bot that plays the other seats of an environment's games."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

from arena.entrants import BUILT_IN_BOTS, built_in_class
from bots import Bot, chooser, static_leaves
from engine import Game, InputError, StaticSeats, View, Views, suggest


class Table(NamedTuple):
    game: Game
    seat: int  # the learner's
    bots: dict[int, Bot]  # by seat


class Opponent:
    def __init__(self, given: str | Bot, sample: View) -> None:
        self._bot = bot = given if isinstance(given, Bot) else _built_in(given)
        bot.run_start(sample)
        self._is_batched = type(bot).choose_many is not Bot.choose_many
        self._remembers = type(bot).game_start is not Bot.game_start and not self._is_batched
        self._static: list[StaticSeats] = []  # by the learner's seat
        if (leaves := static_leaves(bot)) and not self._remembers:
            seats = set(range(len(sample.scores)))
            self._static = [StaticSeats(dict.fromkeys(seats - {n}, leaves(sample))) for n in seats]

    def sit_down(self, game: Game, seat: int, earlier: Table | None) -> Table:
        """A bot that remembers a game cannot share its memory, so each seat gets a copy of it."""
        others = [each for each in range(game.players) if each != seat]
        if earlier:
            bots = list(earlier.bots.values())
        else:
            bots = [deepcopy(self._bot) if self._remembers else self._bot for _ in others]
        for other, bot in zip(others, bots, strict=True):
            bot.game_start(game.view(other))
        return Table(game, seat, dict(zip(others, bots, strict=True)))

    def reply(self, tables: Sequence[Table]) -> None:
        """Play on in each game until it is the learner's turn, or the end."""
        waiting = tables
        while waiting := [t for t in waiting if not t.game.over and t.game.mover != t.seat]:
            if self._is_batched:
                for first in range(0, len(waiting), self._bot.batch):
                    self._move_together(waiting[first : first + self._bot.batch])
                continue
            for game, seat, bots in waiting:
                if not (self._static and self._static[seat].play(game)):
                    game.play(chooser(bots[game.mover])(game.view()))
        for game, _, bots in tables:
            if result := game.result:
                for bot in bots.values():
                    bot.game_over(result)

    def _move_together(self, tables: Sequence[Table]) -> None:
        views = Views([table.game.view() for table in tables])
        for table, move in zip(tables, views.moves(self._bot.choose_many(views)), strict=True):
            table.game.play(move)


def _built_in(name: object) -> Bot:
    if not isinstance(name, str) or name.lower() not in BUILT_IN_BOTS:
        raise InputError(
            f"opponent must be a built-in bot's name or a bot such as MyBot(), not {name!r}."
            + suggest(str(name), BUILT_IN_BOTS)
        )
    return built_in_class(name.lower())()  # type: ignore[no-any-return]
