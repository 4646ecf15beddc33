"""What has been learnt about a rule set: the worth of leaves, of moves and of leads.

Its file is a leave file with one more field.
"""

from __future__ import annotations

import logging
import os
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field, ValidationError, model_validator

from engine.errors import InputError, expect
from engine.files import first_fault
from engine.kernels.ahead.model import BY_ORDER, FEATURES, MODEL, PER_POINT
from engine.kernels.ahead.network import NETWORK_ROWS
from engine.kernels.layout import Array
from engine.kernels.vectors import WIDTH
from engine.leaves.leave_file import LeaveFile, read_leave_file
from engine.leaves.leaves import Leaves
from engine.limits import MAX_PLAYERS, MAX_TILES
from engine.rules.lexicon import Lexicon
from engine.rules.rules import Rules

FEATURE_SIZES = {name: FEATURES[name].itemsize // 8 for name in FEATURES.names or ()}
REMEDY = "`arena train --evaluation` writes a new one."
_SURER = 2  # how much more a lead means when played out than when the bag has just run out

_log = logging.getLogger("arena.engine")

_Number = Annotated[float, Field(ge=-1e6, le=1e6)]


class Learnt(BaseModel):
    """The `evaluation` field."""

    format: Literal[1, 2] = 2  # the first has no `network`, and no weights for its features
    usual_leave: _Number
    wins: dict[Annotated[int, Field(ge=2, le=MAX_PLAYERS)], list[list[_Number]]]
    """By the number of seats, rows of: a size of the bag, and then `MODEL`'s weights for it."""
    weights: dict[str, list[_Number]] = {}
    """By the fields of `FEATURES`, flat, and without the zeros at their ends."""
    network: list[list[_Number]] = []
    """The rows of `network.py`. One of zeros is empty."""

    @model_validator(mode="after")
    def _fits(self) -> Learnt:
        for players, rows in self.wins.items():
            if not rows or any(len(row) != 1 + BY_ORDER + players or row[1] <= 0 for row in rows):
                raise ValueError(f"`wins` for {players} seats is malformed")
        for name, weights in self.weights.items():
            if len(weights) > FEATURE_SIZES.get(name, -1):
                raise ValueError(f"`weights` has no room for {name!r}")
        size = NETWORK_ROWS if self.network or self.weights.get("replies") else 0
        if len(self.network) != size or {*map(len, self.network)} - {0, WIDTH}:
            raise ValueError("`network` is malformed")
        return self

    @property
    def is_misfitted(self) -> bool:
        """0.1.0 could find a point worthless with a full bag, and its weights were then noise."""
        rows = self.wins.get(min(self.wins, default=0), [])
        return self.format == 1 and len(rows) > 1 and rows[-1][1] < rows[-2][1] / 2


class Evaluation:
    """What `view.candidates`, `view.simulate` and `view.infer` know of a rule set.

    They use the usual one unless they are given another, from `Evaluation.load`.
    """

    leaves: Leaves
    """The values of kept tiles that it builds on."""

    def __init__(self, _leaves: Leaves, _learnt: Learnt, _file: LeaveFile | None = None, /) -> None:
        self.leaves, self._learnt, self._file = _leaves, _learnt, _file
        self._made: dict[tuple[str, int], Array] = {}

    @staticmethod
    def load(path: str | os.PathLike[str]) -> Evaluation:
        """Read a file from `arena train --evaluation`."""
        expect(path, str | os.PathLike, "the path of a file from `arena train --evaluation`")
        evaluation = evaluation_in(read_leave_file(Path(path).expanduser()))
        if evaluation._learnt.is_misfitted:
            _log.warning("%s has a fault of Arena 0.1.0, and misjudges moves. %s", path, REMEDY)
        return evaluation

    @property
    def players(self) -> list[int]:
        """The numbers of seats that it is for."""
        return sorted(self._learnt.wins)

    def with_leaves(self, leaves: Leaves) -> Evaluation:
        """The same evaluation, built on other values for kept tiles."""
        return _rebuilt(self, expect(leaves, Leaves, "a Leaves"))

    def _models(self, rules: Rules, players: int) -> Array:
        if (key := (rules.hash, players)) not in self._made:
            self._made[key] = self._build(rules, players)
        return self._made[key]

    def _build(self, rules: Rules, players: int) -> Array:
        if self._file and self._file.fields.rules_hash != rules.hash:
            raise InputError(
                f'{self._file.path} was trained for other rules than "{rules.name}". {REMEDY}'
            )
        if players not in self.players:
            raise InputError(f"the evaluation is for {self.players} seats, not {players}.")
        models = np.zeros(1, MODEL)
        model, (bags, *columns) = models[0], np.array(sorted(self._learnt.wins[players])).T
        for number, column in enumerate(columns):
            # Not `np.interp` alone, whose last bit depends on the processor.
            model["wins"][:, number] = np.interp(range(MAX_TILES + 1), bags, column).round(9)
        model["usual_leave"] = self._learnt.usual_leave
        model["per_final_point"] = _SURER * model["wins"][0, PER_POINT]
        for name, weights in self._learnt.weights.items():
            first = FEATURES.fields[name][1] // 8  # type: ignore[index]
            model["weights"][first : first + len(weights)] = weights
        for number, row in enumerate(self._learnt.network):
            model["network"][number] = row or 0
        tiles, total = list(rules.values), sum(rules.counts.values())
        points = sum(rules.values[tile] * count for tile, count in rules.counts.items())
        model["mean_tile"] = max(points / total, 0.5)
        for number, tile in enumerate(tiles):
            model["shares"][number] = rules.counts.get(tile, 0) / total
            model["singles"][number] = self.leaves.value(tile)
            model["pairs"][number, : len(tiles)] = [
                self.leaves.value(tile + other) for other in tiles
            ]
        model["pairs"] -= model["singles"] + model["singles"][:, None]
        return models


@lru_cache(maxsize=16)  # or its arrays would be made for every move
def _rebuilt(evaluation: Evaluation, leaves: Leaves) -> Evaluation:
    return Evaluation(leaves, evaluation._learnt, evaluation._file)


def evaluation_in(file: LeaveFile) -> Evaluation:
    if file.fields.evaluation is None:
        raise InputError(f"{file.path} has leave values, but no evaluation. {REMEDY}")
    try:
        return Evaluation(file.leaves, Learnt.model_validate(file.fields.evaluation), file)
    except ValidationError as error:
        fault = f"its evaluation is damaged, or from a later release: {first_fault(error)}"
        raise InputError(f"{file.path}: {fault}. {REMEDY}") from None


def check_fits(evaluation: Evaluation, rules: Rules, lexicon: Lexicon, players: int) -> None:
    """Raise `InputError` unless one from `Evaluation.load` was trained for this game."""
    evaluation._models(rules, players)
    if (file := evaluation._file) and file.fields.lexicon_hash != lexicon.hash:
        raise InputError(
            f'{file.path} was trained for another word list than "{lexicon.name}". {REMEDY}'
        )
