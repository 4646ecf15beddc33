"""Which leave values go with a rule set: a given file's, or the usual ones."""

import logging
import os
from functools import cache
from pathlib import Path

from engine import (
    BUILT_IN,
    InputError,
    LeaveFile,
    Leaves,
    Lexicon,
    Rules,
    View,
    is_leave_table,
    read_leave_file,
    shipped_leave_file,
)

_log = logging.getLogger("arena.bots")

LeaveSource = LeaveFile | Path | None  # a table stays a path until the rules are known


def leave_source(param: str | os.PathLike[str] | None) -> LeaveSource:
    if param is None:
        return None
    if not isinstance(param, str | os.PathLike):
        raise InputError(f"leaves must be the path of a file from `arena train`: {param!r}")
    path = Path(param).expanduser()
    return path if is_leave_table(path) else read_leave_file(path)


def leaves_for(view: View, given: LeaveSource) -> Leaves:
    """The values of the given file if it fits, or else the usual ones."""
    rules, lexicon = view.rules, view.lexicon
    if given is None:
        note_other_words(rules, lexicon)
        return view.leaves
    if isinstance(given, Path):
        return Leaves.load(given, rules.alphabet)
    for key, wanted, what in (("rules", rules, "rules"), ("lexicon", lexicon, "word list")):
        if getattr(given.fields, f"{key}_hash") != wanted.hash:
            trained = getattr(given.fields, key)
            actual = "since changed" if trained == wanted.name else f'not "{wanted.name}"'
            raise InputError(
                f'{given.path} was trained for the {what} "{trained}", {actual}. '
                + _how_to_train(rules, lexicon)
            )
    return given.leaves


@cache
def note_other_words(rules: Rules, lexicon: Lexicon) -> None:
    if (file := shipped_leave_file(rules)) and file.fields.lexicon_hash != lexicon.hash:
        _log.warning(
            'The leave values for %s were trained with the word list "%s", not "%s". '
            "They will do, and `arena train` makes better ones.",
            *(rules.name, file.fields.lexicon, lexicon.name),
        )


def _how_to_train(rules: Rules, lexicon: Lexicon) -> str:
    shipped = rules.name in BUILT_IN and Rules.load(rules.name) == rules
    options = f"--rules {rules.name if shipped else 'RULE_FILE'}"
    if lexicon != Lexicon.load():
        options += " --lexicon WORD_LIST"
    return (
        f"Run `arena train {options} --out leaves.json`, "
        "and give the bot `params: {leaves: leaves.json}`."
    )
