"""The views of many games, for a bot that answers them in one call."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, SupportsIndex, overload

from engine.errors import IllegalMove, InputError, expect
from engine.game.best_moves import BestMoves
from engine.game.move import Move
from engine.leaves.leaves import LeaveTerms
from engine.view import View, best_moves_of

_ANSWERS = "a move for each view, or an array of indices into `views.best_moves(k)`"


class Views(Sequence[View]):
    """A sequence of `View`. Make one as `Views([view, ...])`."""

    def __init__(self, views: Iterable[View]) -> None:
        self._views = list(expect(views, Iterable, "a list of views"))
        self._asked: BestMoves | None = None
        for view in self._views:
            expect(view, View, "a View")

    def __len__(self) -> int:
        return len(self._views)

    @overload
    def __getitem__(self, index: SupportsIndex) -> View: ...
    @overload
    def __getitem__(self, index: slice) -> Views: ...
    def __getitem__(self, index: Any) -> View | Views:
        return Views(self._views[index]) if isinstance(index, slice) else self._views[index]

    def __iter__(self) -> Iterator[View]:
        return iter(self._views)

    def __repr__(self) -> str:
        return f"<Views of {len(self):,} positions>"

    def best_moves(self, k: int, leaves: LeaveTerms | None = None) -> BestMoves:
        """Each game's best `k` moves by equity, swaps included, as padded arrays with a mask.

        `leaves` is a `Leaves` or the mapping to make one from. The default is the usual values.
        """
        if not self._views:
            raise InputError("there are no views, so there are no moves to list.")
        first = self._views[0]._live
        for view in self._views:
            game = view._live
            same_rules = game.rules is first.rules or game.rules == first.rules
            if game.players != first.players or not same_rules:
                raise InputError("these views differ in rules or seats, so no array fits them all.")
        self._asked = best_moves_of(self._views, k, leaves, alone=False)
        return self._asked

    def moves(self, answer: Any) -> list[Any]:
        """What `choose_many` returned, as one answer for each view, for `Game.play`.

        An index becomes that move of the last `best_moves`. If there is none it becomes an
        `IllegalMove`, which is raised when that game tries it.
        """
        answers = answer.tolist() if hasattr(answer, "tolist") else answer  # an array or a tensor
        if isinstance(answers, Iterator):
            answers = list(answers)
        if isinstance(answers, str | bytes) or not isinstance(answers, Sequence):
            raise InputError(f"choose_many must return {_ANSWERS}, not {type(answers).__name__}.")
        if len(answers) != len(self):
            raise InputError(f"choose_many gave {len(answers):,} answers for {len(self):,} views.")
        if answers is not answer and answers and isinstance(answers[0], float | bool | list):
            found = "several values" if isinstance(answers[0], list) else type(answers[0]).__name__
            raise InputError(f"choose_many must return {_ANSWERS}. It gave {found} for each view.")
        return [
            self._indexed(each, game) if _is_index(each) else each
            for game, each in enumerate(answers)
        ]

    def _indexed(self, index: SupportsIndex, game: int) -> Move | IllegalMove:
        if self._asked is None:
            raise InputError("choose_many gave indices, but never called `views.best_moves(k)`.")
        try:
            return self._asked.move(index, game)
        except IllegalMove as refusal:
            return refusal


def _is_index(answer: object) -> bool:
    return hasattr(answer, "__index__") and not isinstance(answer, bool)
