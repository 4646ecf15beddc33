"""What is the same for a bot wherever it sits: when it is tried, in a game, or confined."""

import multiprocessing
import os
from typing import Any, NamedTuple

from arena.seats.child import NAME_VARIABLE, ProcessLost
from arena.seats.remarks import one_line
from arena.seats.remote import MAX_BATCH, RemoteSeat
from bots import Bot
from engine import InputError, Lexicon, Rules, Wanted, whole_number


class Setting(NamedTuple):
    rules: Rules
    lexicon: Lexicon
    players: int
    memory_mb: int | None = None  # as for a `Child`

    @property
    def game(self) -> tuple[Rules, Lexicon, int]:
        return self.rules, self.lexicon, self.players

    @property
    def learnt(self) -> tuple[Wanted, Wanted]:
        """The leaves and the evaluation that go with the game."""
        return Wanted(self.rules, self.lexicon), Wanted(*self.game)


def take_over_process(name: str) -> None:
    """Before any of a user's bot's code runs in it."""
    os.environ[NAME_VARIABLE] = name
    multiprocessing.set_start_method(None, force=True)  # so that the bot may choose one


def hook_of(bot: object, name: str) -> Any:
    """The bot's hook, or None where it has none of its own, which saves a call."""
    hook = getattr(bot, name, None)
    return None if getattr(hook, "__func__", None) is getattr(Bot, name) else hook


def batch_of(bot: object) -> int:
    """How many games it answers for at once."""
    if isinstance(bot, RemoteSeat) or (isinstance(bot, Bot) and hook_of(bot, "choose_many")):
        return whole_number(bot.batch, "its `batch`", 1, MAX_BATCH)
    return 1


def failure_to_start(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, ProcessLost):
        return f"{error} before it was ready."
    return f"failed to start: {one_line(error)}"
