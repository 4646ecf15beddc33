"""The file that `arena train` writes: leave values, and what they were trained for."""

import json
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from engine.alphabet import Alphabet
from engine.errors import InputError, expect, suggest
from engine.files import first_fault, read_bytes
from engine.files.formats import refuse_other_formats
from engine.leaves.leave_table import is_leave_table, read_leave_table
from engine.leaves.leaves import Leaves
from engine.rules.lexicon import Lexicon
from engine.rules.rules import BUILT_IN, Rules

FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "data" / "evaluations"
_MAX_MEGABYTES = 16


class _Header(BaseModel):
    format: int


class _Fields(_Header):
    rules: str
    rules_hash: str
    lexicon: str
    lexicon_hash: str
    balance: list[list[Any]]
    groups: dict[str, Any]
    evaluation: Any = None  # see `evaluation.py`


@dataclass(frozen=True)
class LeaveFile:
    path: Path
    fields: _Fields
    leaves: Leaves


def leave_file_text(
    rules: Rules,
    lexicon: Lexicon,
    groups: dict[str, float],
    balance: list[list[float]],
    **more: Any,
) -> str:
    """The text of a file, a line for each field."""
    fields = {
        "format": FORMAT,
        "rules": rules.name,
        "rules_hash": rules.hash,
        "lexicon": lexicon.name,
        "lexicon_hash": lexicon.hash,
        **more,
        "balance": balance,
        "groups": groups,
    }
    lines = (
        f'"{key}": {json.dumps(value, separators=(",", ":"))}' for key, value in fields.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def read_leave_file(path: Path) -> LeaveFile:
    refuse_other_formats(path, "", "Leaves come from `arena train`, a .klv2 or a .csv.")
    data = read_bytes(path, _MAX_MEGABYTES)
    try:
        decoded = json.loads(data)
        if (found := _Header.model_validate(decoded).format) != FORMAT:
            raise InputError(f"its format is {found}, and this release reads {FORMAT}.")
        fields = _Fields.model_validate(decoded)
        return LeaveFile(path, fields, Leaves(fields.groups, fields.balance))
    except ValidationError as error:
        reason = f"damaged, or not a leave file: {first_fault(error)}."
    except InputError as error:
        reason = str(error).removeprefix("leaves: ")
    except (ValueError, RecursionError) as error:
        reason = f"damaged, or not a leave file: it is not JSON ({error})."
    raise InputError(f"{path}: {reason} `arena train` writes a new leave file.")


@cache
def shipped_leave_file(rules: Rules) -> LeaveFile | None:
    # Only the file that fits is compiled.
    paths = sorted(SHIPPED.glob("*.json"))
    return next(
        (read_leave_file(path) for path in paths if rules.hash.encode() in path.read_bytes()), None
    )


def load_leaves(source: str | os.PathLike[str], alphabet: Alphabet) -> Leaves:
    expect(source, str | os.PathLike, "a rule set's name, or the path of a leave file")
    if isinstance(source, str) and source.lower() in BUILT_IN:
        return read_leave_file(SHIPPED / f"{source.lower()}.json").leaves
    path = Path(source).expanduser()
    if not path.suffix and not path.exists():
        hint = suggest(path.name, BUILT_IN) or f" Use {', '.join(BUILT_IN)} or a file's path."
        raise InputError(f'no leave values are called "{source}".{hint}')
    return (
        read_leave_table(path, alphabet) if is_leave_table(path) else read_leave_file(path).leaves
    )
