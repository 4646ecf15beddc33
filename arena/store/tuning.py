"""`tuning.json`: the way that a run's params have come. The run's own games are the last match."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from arena.errors import RunError
from arena.plan import Range
from engine.files import atomic_write, first_fault

TUNING = "tuning.json"

Number = int | float


class Step(BaseModel):
    games: int
    at: list[float]  # each param, as a share of its range: after the step or, with a target, in it
    result: float  # the share of the points that the first side took


class Tuning(BaseModel):
    format: Literal[1] = 1
    bot: str
    bounds: dict[str, tuple[Number, Number]]
    start: dict[str, Number]
    games: int  # before the last match
    target: float | None  # in Elo
    luck: bool  # whether the steps take it out
    steps: list[Step] = []
    params: dict[str, Number] | None = None  # once they are found

    @property
    def ranges(self) -> dict[str, Range]:
        return {key: Range(*ends) for key, ends in self.bounds.items()}

    @property
    def played(self) -> int:
        return sum(step.games for step in self.steps)

    @property
    def trials(self) -> list[tuple[float, int, float]]:
        """With a target: each step's place, games and result."""
        return [(step.at[0], step.games, step.result) for step in self.steps]

    def save(self, run: Path) -> None:
        with atomic_write(run / TUNING) as file:
            file.write(self.model_dump_json().encode())


def read_tuning(run: Path) -> Tuning | None:
    try:
        return Tuning.model_validate_json((run / TUNING).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except ValidationError as error:
        raise RunError(f"{run / TUNING} is damaged: {first_fault(error)}.") from None
