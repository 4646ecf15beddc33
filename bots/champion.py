import os
from functools import partial
from math import inf

from bots._allowance import Budget, Deadline
from bots._contests import can_try_every_draw, race, search_draws
from bots._values import note_other_words
from bots.base import Bot
from bots.endgame import solve
from engine import (
    Candidate,
    Evaluation,
    InputError,
    Lexicon,
    Move,
    Rules,
    View,
    ready_evaluation,
    whole_number,
)

__all__ = ["Champion"]

# How many plays are considered, and by how many points they may trail the best by equity. The
# second of each pair is for a bag with less than a rack, where equity says little.
_AT_A_GLANCE = (4, 6), (12, 25)
_IN_DEPTH = (16, 14), (40, 45)
_FINALISTS = 10, 30  # of those, the best by the evaluation are simulated
_INFERENCE = 0.12  # of the allowance
_CLOCK_SHARE = 0.7  # of `move_time`, at most
_MOST_POSITIONS = 5_000_000  # for an endgame on the clock
_NOTED = 3


class Champion(Bot):
    """Simulates its best moves by a learnt evaluation, against the racks that the others' moves
    suggest. With two seats it searches the last draws and the endgame.

    `budget` is how many positions it may look at for one move, or else `seconds` how long it may
    think. `evaluation` is a file from `arena train --evaluation`.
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
        self.seconds = seconds
        self._evaluation = None if evaluation is None else Evaluation.load(evaluation)

    def choose(self, view: View) -> Move | str:
        ranked = self._think(view) if self.budget else self._glance(view)
        view.note(
            chance=round(ranked[0].chance, 3),
            candidates={str(move): round(chance, 3) for move, chance in ranked[:_NOTED]},
        )
        return ranked[0].move

    def _glance(self, view: View) -> list[Candidate]:
        return view.candidates(*_AT_A_GLANCE[_is_closing(view)], self._evaluation)

    def _think(self, view: View) -> list[Candidate]:
        allowance = Budget(self.budget)
        if self.seconds:
            allowance = Deadline(min(self.seconds, _CLOCK_SHARE * view.time_left))
        if not view.bag_size and len(view.scores) == 2:
            return [self._finish(view, allowance)]
        candidates = view.candidates(*_IN_DEPTH[_is_closing(view)], self._evaluation)
        del candidates[_FINALISTS[_is_closing(view)] :]
        guesses = int(min(_INFERENCE * allowance.left / (len(view.scores) - 1), 10_000))
        if len(candidates) == 1 or not guesses:
            return candidates
        racks = view.infer(guesses, evaluation=self._evaluation)
        allowance.spend(guesses * len(racks))
        simulate = partial(view.simulate, racks=racks, evaluation=self._evaluation)
        if can_try_every_draw(view, len(candidates), allowance):
            return search_draws(candidates, simulate, allowance)
        return race(view, candidates, simulate, allowance)

    def _finish(self, view: View, allowance: Budget) -> Candidate:
        positions = _MOST_POSITIONS if self.seconds else self.budget
        found = solve(view.sample(0), positions, allowance.seconds)
        lead = view.scores[view.seat] - view.scores[1 - view.seat] + found.gain
        return Candidate(found.line[0], (lead > 0) + (lead == 0) / 2)

    def _check(self, rules: Rules, lexicon: Lexicon, players: int) -> None:
        """Get the evaluation ready, which may take a while or raise `InputError`."""
        if not self._evaluation:
            note_other_words(rules, lexicon)
        ready_evaluation(rules, lexicon, players, self._evaluation)


def _is_closing(view: View) -> bool:
    return view.bag_size <= view.rules.rack_size
