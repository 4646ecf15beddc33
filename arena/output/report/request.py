"""`report.json`: what a run's page was last asked to show, so that the next page shows it too."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from engine.files import atomic_write

_FILE = "report.json"


class Analysed(BaseModel):
    """What `arena analyze` was asked."""

    bot: str | None
    budget: int
    games: list[str]


class Request(BaseModel):
    format: Literal[1] = 1
    luck: bool = False
    analysed: Analysed | None = None


def last_request(run: Path) -> Request:
    try:
        return Request.model_validate_json((run / _FILE).read_bytes())
    except (FileNotFoundError, ValidationError):  # the page says what it shows in any case
        return Request()


def remember(run: Path, **changes: object) -> None:
    before = last_request(run)
    if (after := before.model_copy(update=changes)) != before:
        with atomic_write(run / _FILE) as file:
            file.write(after.model_dump_json().encode())
