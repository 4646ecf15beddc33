"""Options and output that several commands have in common."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena import system

if TYPE_CHECKING:
    from rich.console import Console

RunFolder = Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder.")]
RunOrGame = Annotated[
    Path, typer.Argument(metavar="RUN|FILE.gcg", help="A run's folder, or a real game.")
]
GcgRules = Annotated[
    str | None,
    typer.Option("--rules", metavar="R", help="Of a GCG file, in place of its own or classic."),
]
GcgLexicon = Annotated[
    str | None,
    typer.Option("--lexicon", metavar="L", help="To grade a GCG file with: enable, or a file."),
]
RulesOption = Annotated[
    str, typer.Option("--rules", metavar="R", help="lexeme, lexio, classic, or a rule file.")
]
LexiconOption = Annotated[
    str, typer.Option("--lexicon", metavar="L", help="enable, or the path of a word list.")
]
LuckFlag = Annotated[
    bool, typer.Option("--luck", help="Take the luck of the draws out of the figures.")
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]
Backend = Annotated[
    str | None,
    typer.Option("--backend", metavar="ray|local", help="Where games run. The default is ray."),
]
Workers = Annotated[
    str | None,
    typer.Option("--workers", metavar="N", help="Games at a time. The default is one a core."),
]
Address = Annotated[
    str | None, typer.Option("--address", metavar="HOST:PORT", help="Join this Ray cluster.")
]


def console() -> "Console":
    """Standard output, where no text is taken for markup."""
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def gcg_command(path: Path, rules: str | None, lexicon: str | None) -> str:
    options = (("--rules", rules), ("--lexicon", lexicon))
    return system.command_line(
        "replay", path, *(word for pair in options if pair[1] for word in pair if word)
    )


def print_lines(lines: Iterable[str]) -> None:
    text, encoding = system.printable("\n".join(lines)), sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))


def print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))
