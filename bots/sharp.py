from bots.base import Bot
from engine import Move, View


class Sharp(Bot):
    """Takes the highest score."""

    def choose(self, view: View) -> Move | str:
        plays = view.top(1)
        return plays[0] if plays else self.swap_or_pass(view)
