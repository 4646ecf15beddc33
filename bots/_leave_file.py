"""The file that `arena train` writes: leave values, and what they were trained for."""

import json
import logging
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from engine import InputError, Leaves, Lexicon, Rules
from engine._reading.text import read_bytes

FORMAT = 1
SHIPPED = Path(__file__).parent / "data"
_MAX_MEGABYTES = 16
_FIELDS = {
    "rules": str,
    "rules_hash": str,
    "lexicon": str,
    "lexicon_hash": str,
    "balance": list,
    "groups": dict,
}

_log = logging.getLogger("arena.bots")


@dataclass(frozen=True)
class LeaveFile:
    path: Path
    fields: dict[str, Any]
    leaves: Leaves


def dumps(
    rules: Rules,
    lexicon: Lexicon,
    groups: dict[str, float],
    balance: list[list[float]],
    **training: int,
) -> str:
    """The text of a file, a line for each field."""
    fields = {
        "format": FORMAT,
        "rules": rules.name,
        "rules_hash": rules.hash,
        "lexicon": lexicon.name,
        "lexicon_hash": lexicon.hash,
        **training,
        "balance": balance,
        "groups": groups,
    }
    lines = (
        f'"{key}": {json.dumps(value, separators=(",", ":"))}' for key, value in fields.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def read(path: Path) -> LeaveFile:
    data = read_bytes(path, _MAX_MEGABYTES)
    try:
        fields = _parse(data)
        return LeaveFile(path, fields, Leaves(fields["groups"], fields["balance"]))
    except InputError as error:
        reason = str(error).removeprefix("leaves: ")
        raise InputError(f"{path}: {reason} `arena train` writes a new leave file.") from None


def _parse(data: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"damaged, or not a leave file: it is not JSON ({error}).") from None
    if not isinstance(fields, dict) or "format" not in fields:
        raise InputError('not a leave file: it has no "format".')
    if fields["format"] != FORMAT:
        raise InputError(f"its format is {fields['format']!r}, and this release reads {FORMAT}.")
    for key, kind in _FIELDS.items():
        if not isinstance(fields.get(key), kind):
            raise InputError(f'damaged, or not a leave file: "{key}" is missing or malformed.')
    if not all(isinstance(row, list) for row in fields["balance"]):
        raise InputError('damaged: "balance" must be a list of rows.')
    return fields


def leaves_for(rules: Rules, lexicon: Lexicon, given: LeaveFile | None) -> Leaves:
    """The values of the given file if it fits, or else the shipped ones for these rules."""
    if given is None:
        return _shipped(rules, lexicon)
    for key, wanted, what in (("rules", rules, "rules"), ("lexicon", lexicon, "word list")):
        if given.fields[f"{key}_hash"] != wanted.hash:
            trained = given.fields[key]
            actual = "since changed" if trained == wanted.name else f'not "{wanted.name}"'
            raise InputError(
                f'{given.path} was trained for the {what} "{trained}", {actual}. '
                + _how_to_train(rules, lexicon)
            )
    return given.leaves


@cache
def _shipped(rules: Rules, lexicon: Lexicon) -> Leaves:
    # Only the file that fits is compiled.
    for path in sorted(SHIPPED.glob("*.json")):
        if rules.hash.encode() in path.read_bytes():
            file = read(path)
            if file.fields["lexicon_hash"] != lexicon.hash:
                _log.warning(
                    'The leave values for %s were trained with the word list "%s", not "%s". '
                    "They will do, and `arena train` makes better ones.",
                    *(rules.name, file.fields["lexicon"], lexicon.name),
                )
            return file.leaves
    raise InputError(
        f'needs training for the rules "{rules.name}". {_how_to_train(rules, lexicon)}'
    )


def _how_to_train(rules: Rules, lexicon: Lexicon) -> str:
    shipped = (SHIPPED / f"{rules.name}.json").is_file() and Rules.load(rules.name) == rules
    options = f"--rules {rules.name if shipped else 'RULE_FILE'}"
    if lexicon != Lexicon.load():
        options += " --lexicon WORD_LIST"
    return (
        f"Run `arena train {options} --out leaves.json`, "
        "and give the bot `params: {leaves: leaves.json}`."
    )
