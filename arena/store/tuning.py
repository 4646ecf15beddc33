"""`tuning.json`: the way that a run's params have come. The run's own games are the last match."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError, model_validator

from arena.errors import RunError
from arena.plan import Range
from arena.stats import Calibration
from engine.files import atomic_write, first_fault

TUNING = "tuning.json"

Number = int | float


class Step(BaseModel):
    games: int
    at: list[float]  # each param, as a share of its range: after the step or, with a target, in it
    result: float  # the share of the points that the first side took
    level: int = 0  # which one it was played for


class Level(BaseModel):
    """One bot of the last match."""

    bot: str
    target: float | None  # in Elo; with none, it is to be as strong as it can
    params: dict[str, Number] | None = None  # once they are found


class Tuning(BaseModel):
    format: Literal[2] = 2
    bot: str
    bounds: dict[str, tuple[Number, Number]]
    start: dict[str, Number]
    games: int  # before the last match
    luck: bool  # whether the steps take it out
    levels: Annotated[list[Level], Field(min_length=1)]
    steps: list[Step] = []

    @model_validator(mode="before")
    @classmethod
    def _upgraded(cls, keys: Any) -> Any:
        """Format 1 had the keys of its one level among its own."""
        is_old = isinstance(keys, dict) and keys.get("format") == 1
        return keys | {"format": 2, "levels": [keys]} if is_old else keys

    @property
    def ranges(self) -> dict[str, Range]:
        return {key: Range(*ends) for key, ends in self.bounds.items()}

    @property
    def targets(self) -> list[float]:
        return [level.target for level in self.levels if level.target is not None]

    @property
    def is_done(self) -> bool:
        return all(level.params is not None for level in self.levels)

    @property
    def played(self) -> int:
        return sum(step.games for step in self.steps)

    def calibration(self, level: int) -> Calibration:
        """The search for one target, which draws on the steps of all."""
        trials = [(step.at[0], step.games, step.result, step.level == level) for step in self.steps]
        return Calibration.of(self.targets[level], trials)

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
