"""The values that go with a rule set: shipped ones, or else ones learnt once and kept in the cache.

Nothing here learns. What is missing is asked of the process's **teacher**. A process that keeps a
bot's clock names one that has the learning done elsewhere, so none can land on that clock.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from engine.errors import InputError
from engine.files import cache_path
from engine.leaves.leave_file import LeaveFile, read_leave_file, shipped_leave_file
from engine.leaves.leaves import Leaves
from engine.lookahead.evaluation import Evaluation, evaluation_in
from engine.rules.lexicon import Lexicon
from engine.rules.rules import Rules

_METHOD = 4  # of learning. Raise it when that changes, and the cache is filled anew


class Wanted(NamedTuple):
    """An evaluation for so many seats or, with none, the leaves alone."""

    rules: Rules
    lexicon: Lexicon
    players: int = 0

    @property
    def path(self) -> Path:
        name = f"{self.rules.hash[:32]}-{self.lexicon.hash[:32]}-{self.rules.players[0]}"
        return cache_path("learnt", f"{name}-{self.players}-{_METHOD}.json")

    def find(self) -> LeaveFile | None:
        if (file := shipped_leave_file(self.rules)) and self._is_in(file):
            return file
        with suppress(InputError):  # what is damaged is learnt again
            if self._is_in(file := read_leave_file(self.path)):
                return file
        return None

    def _is_in(self, file: LeaveFile) -> bool:
        return not self.players or self.players in evaluation_in(file).players


def _learn_here(wanted: Wanted) -> None:
    """For a program that plays its own games, with no clock."""
    from engine.learning.usual import learn_usual

    learn_usual(wanted)


_teacher: Callable[[Wanted], None] = _learn_here


def set_teacher(teacher: Callable[[Wanted], None]) -> None:
    """A teacher returns once what is wanted is in the cache, or never."""
    global _teacher
    _teacher = teacher


def usual_file(wanted: Wanted) -> LeaveFile:
    if not (file := wanted.find()):
        _teacher(wanted)
    return file or read_leave_file(wanted.path)


@cache
def usual_leaves(rules: Rules, lexicon: Lexicon) -> Leaves:
    return usual_file(Wanted(rules, lexicon)).leaves


@cache
def usual_evaluation(rules: Rules, lexicon: Lexicon, players: int) -> Evaluation:
    return evaluation_in(usual_file(Wanted(rules, lexicon, players)))


def load_usual(rules: Rules, lexicon: Lexicon, players: int) -> None:
    """Load whatever needs no learning, so that a bot's first call is as quick as the rest."""
    if Wanted(rules, lexicon).find():
        usual_leaves(rules, lexicon)
    if Wanted(rules, lexicon, players).find():
        usual_evaluation(rules, lexicon, players)._models(rules, players)
