"""`arena rules`: list the rule sets, or show one."""

import sys
from typing import Annotated

import typer

from arena.cli._shared import LexiconOption
from engine.errors import InputError


def rules(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="A rule set, or a rule file.")
    ] = None,
    lexicon: LexiconOption = "enable",
    yaml: Annotated[bool, typer.Option("--yaml", help="Print a rule file to copy.")] = False,
) -> None:
    """List the rule sets, or draw one's board and tiles.

    The word list matters only to a file with `tiles: derived`.

    Example: arena rules lexio --yaml > my_rules.yaml
    """
    from arena._inspect import rule_text
    from engine import Lexicon, Rules
    from engine._rule_file import built_in_file
    from engine._rules import BUILT_IN

    if name is None:
        if yaml:
            raise InputError("--yaml needs a rule set, as in `arena rules lexeme --yaml`.")
        for each in BUILT_IN:
            default = " (the default)" if each == BUILT_IN[0] else ""
            print(f"{each:8} {rule_text.summary(Rules.load(each))}{default}")
        print("\n`arena rules NAME` draws one, and --yaml prints its file to copy.")
        return
    loaded = Rules.load(name, Lexicon.load(lexicon))
    if not yaml:
        print(rule_text.description(loaded))
    elif name.lower() in BUILT_IN:  # as bytes, because a file is UTF-8 whatever the terminal is
        sys.stdout.buffer.write(built_in_file(loaded.name).read_bytes())
    else:
        sys.stdout.buffer.write(rule_text.rule_file(loaded).encode())
