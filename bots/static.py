"""A bot that is nothing but leave values, so that its turns can be played in compiled code."""

from __future__ import annotations

from collections.abc import Callable

from bots.base import Bot, chooser
from engine import Leaves, LeaveTerms, Move, View, as_leaves


class StaticBot(Bot):
    """Subclass this and set `leaves`. It plays or swaps for score plus the value of what it keeps.

    A subclass that has a `choose` of its own is an ordinary bot, and is asked for every move.
    """

    leaves: LeaveTerms | None = None
    """A `Leaves` or the mapping to make one from, which only a hook may change. With None it takes
    the highest score, and swaps only if it has no play."""

    def choose(self, view: View) -> Move | str:
        if leaves := self._leaves(view):
            return view.best_move(leaves)
        plays = view.top(1)
        return plays[0] if plays else self.swap_or_pass(view)

    def _leaves(self, view: View) -> Leaves | None:
        return None if self.leaves is None else as_leaves(self.leaves)


def static_leaves(bot: Bot) -> Callable[[View], Leaves | None] | None:
    """How to get what `StaticSeats` needs to play for this bot, or None if it cannot."""
    if not isinstance(bot, StaticBot) or bot.swap_or_pass is not Bot.swap_or_pass:
        return None
    is_unchanged = getattr(chooser(bot), "__func__", None) is StaticBot.choose
    return bot._leaves if is_unchanged else None  # noqa: SLF001
