import os
from math import inf

from bots._allowance import Budget, Deadline, seconds_for_move
from bots._leaves import note_other_words
from bots._thinking import glance, think
from bots.base import Bot
from engine import Candidate, Evaluation, InputError, Move, View, check_fits, whole_number

__all__ = ["Champion"]

_LAST_SECONDS = 0.004  # on the game clock, with which even a glance is too slow
_NOTED = 3


class Champion(Bot):
    """Simulates its best moves by a learnt evaluation, and searches the end of the game.

    With two seats it searches the last draws of the bag, and the endgame.

    `budget` is how many positions it may look at for one move, or else `seconds` how long it may
    think. With neither it shares out a game clock, if there is one. `evaluation` is a file from
    `arena train --evaluation`.
    """

    def __init__(
        self,
        budget: int | None = None,
        seconds: float | None = None,
        evaluation: str | os.PathLike[str] | None = None,
    ) -> None:
        if seconds is not None:
            if budget is not None:
                raise InputError("give champion a budget or seconds, not both.")
            if isinstance(seconds, bool) or not (
                isinstance(seconds, int | float) and 0 < seconds < inf
            ):
                raise InputError(f"seconds must be a number above 0, not {seconds!r}.")
        self.budget = 8000 if budget is None else whole_number(budget, "budget", 0)
        self.seconds, self._most = seconds, budget or 0
        self._evaluation = None if evaluation is None else Evaluation.load(evaluation)

    def run_start(self, view: View) -> None:
        if self._evaluation:
            check_fits(self._evaluation, view.rules, view.lexicon, len(view.scores))
        else:
            note_other_words(view.rules, view.lexicon)
        glance(view, self._evaluation)  # so that its first move is no slower than the rest

    def choose(self, view: View) -> Move | str:
        if view.game_time_left[view.seat] < _LAST_SECONDS:
            return view.best_move()
        ranked = self._ranked(view)
        view.note(
            chance=round(ranked[0].chance, 3),
            candidates={str(move): round(chance, 3) for move, chance in ranked[:_NOTED]},
        )
        return ranked[0].move

    def _ranked(self, view: View) -> list[Candidate]:
        if not self.budget:
            return glance(view, self._evaluation)
        allowance = Budget(self.budget)
        if self.seconds or view.game_time_left[view.seat] < inf:
            ranked = glance(view, self._evaluation)
            if not (affordable := seconds_for_move(view, ranked[0].chance)):
                return ranked
            allowance = Deadline(min(self.seconds or inf, affordable), self._most)
        return think(view, self._evaluation, allowance, thorough=True)
