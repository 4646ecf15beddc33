"""The values that go with a rule set: shipped ones, or else ones learnt once and kept in the cache.

They are the same for these rules and words on any machine.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from engine.errors import InputError
from engine.files import atomic_write, cache_path, made_once
from engine.game.game import Game
from engine.game.move import kept_after
from engine.hashing import hash_to_int
from engine.learning.steps import Played, steps_of
from engine.leaves.leave_file import LeaveFile, leave_file_text, read_leave_file, shipped_leave_file
from engine.leaves.leaves import Leaves
from engine.lookahead.evaluation import REMEDY, Evaluation, shipped_evaluation
from engine.rules.lexicon import Lexicon
from engine.rules.rules import Rules

_T = TypeVar("_T")

_ROUNDS = (500, 3000)  # games of self-play for leaves, each round with the values of the last
_GAMES = 300  # for an evaluation

_log = logging.getLogger("arena.bots")


def usual_leaves(rules: Rules, lexicon: Lexicon) -> Leaves:
    return _leave_file(rules, lexicon).leaves


@cache
def _leave_file(rules: Rules, lexicon: Lexicon) -> LeaveFile:
    name = f"{rules.hash[:32]}-{lexicon.hash[:32]}-{rules.players[0]}-{sum(_ROUNDS)}.json"
    learn = partial(_learn_leaves, rules, lexicon)
    return shipped_leave_file(rules) or _kept(cache_path("leaves", name), read_leave_file, learn)


@cache
def usual_evaluation(rules: Rules, lexicon: Lexicon, players: int) -> Evaluation:
    if (shipped := shipped_evaluation(rules)) and players in shipped.players:
        return shipped
    name = f"{rules.hash[:32]}-{lexicon.hash[:32]}-{players}-{sum(_ROUNDS)}-{_GAMES}.json"
    learn = partial(_learn_evaluation, rules, lexicon, players)
    return _kept(cache_path("evaluations", name), Evaluation.load, learn)


def ready_evaluation(
    rules: Rules, lexicon: Lexicon, players: int, given: Evaluation | None
) -> None:
    """Do now what would else be done, or refused, at a bot's first move."""
    if given and given._file and given._file.fields.lexicon_hash != lexicon.hash:
        raise InputError(
            f'{given._file.path} was trained for another word list than "{lexicon.name}". {REMEDY}'
        )
    (given or usual_evaluation(rules, lexicon, players))._models(rules, players)


def _kept(path: Path, read: Callable[[Path], _T], learn: Callable[[], str]) -> _T:
    def find() -> _T | None:
        with suppress(InputError):
            return read(path)
        return None

    def make() -> _T:
        with atomic_write(path) as draft:
            draft.write(learn().encode())
        return read(path)

    return made_once(path, find, make)


def _learn_leaves(rules: Rules, lexicon: Lexicon) -> str:
    from engine.learning.leave_fit import Values, fit  # loads SciPy

    _log.warning("Learning what racks are worth in %s, once.", rules.name)
    values = Values({}, [])
    for games in _ROUNDS:
        turns, left, placed, scores = zip(
            *self_play(rules, lexicon, Leaves(*values), games), strict=True
        )
        played = Played(np.array(turns), left, np.array(placed), np.array(scores))
        if (steps := steps_of(played, rules, rules.players[0])).score.any():
            values = fit(steps)
    return leave_file_text(rules, lexicon, *values)


def _learn_evaluation(rules: Rules, lexicon: Lexicon, players: int) -> str:
    from engine.learning.course import learn_evaluation

    file = _leave_file(rules, lexicon)
    _log.warning("Learning what moves and leads are worth in %s, once.", rules.name)
    learnt = learn_evaluation(rules, lexicon, file.leaves, [players], _GAMES, seed=0)
    return leave_file_text(
        rules, lexicon, file.fields.groups, file.fields.balance, evaluation=learnt.model_dump()
    )


def self_play(
    rules: Rules, lexicon: Lexicon, values: Leaves, games: int
) -> Iterator[tuple[int, str, int, int]]:
    """A row of `Played` for each move."""
    for deal in range(games):
        game, turn = Game(rules, lexicon, rules.players[0], hash_to_int("luck", games), deal), 0
        while not game.over:
            move = (game.top(1, values) or [game.parse("-")])[0]
            yield turn, kept_after(move, game.rack), len(move.placements), move.score
            game.play(move)
            turn += 1
