"""`arena moves`: the legal plays of a position."""

import sys
from collections.abc import Iterator
from typing import Annotated

import typer

import engine
from arena import output, studies, system
from arena.cli.shared import JsonFlag, LexiconOption, RulesOption, print_json
from arena.errors import RunError
from engine import InputError, files


def moves(
    cgp: Annotated[
        list[str],
        typer.Argument(metavar="CGP", help="A position, or - to read one from each line of stdin."),
    ],
    rules: RulesOption = "lexeme",
    lexicon: LexiconOption = "enable",
    top: Annotated[
        int | None,
        typer.Option(
            "--top", metavar="K", min=1, help="List K plays. The default is 20, or all with --json."
        ),
    ] = None,
    bot: Annotated[
        str | None,
        typer.Option("--bot", metavar="B", help="Ask this bot too: a name, or file.py:Class."),
    ] = None,
    solve: Annotated[
        bool, typer.Option("--solve", help="Search a two-player endgame to its end.")
    ] = False,
    budget: Annotated[
        int | None,
        typer.Option("--budget", metavar="N", min=1, help="Let --solve search N positions."),
    ] = None,
    json: JsonFlag = False,
) -> None:
    """List the legal plays of a position, best first.

    Example: arena moves "13/13/13/13/13/13/5MAX5/13/13/13/13/13/13 ?CENOPP/ 0/14 0" --top 5
    """

    if budget and not solve:
        raise InputError("--budget only goes with --solve.")
    with system.quick_imports():
        game, words = engine.rules_and_words(rules, lexicon)
        engine.Game(game, words, game.players[0])  # loads the kernels

    adviser = None
    for count, (where, text) in enumerate(_positions(cgp)):
        try:
            position = engine.Position.from_cgp(text, game, words)
            if not position.rack:
                raise InputError("the mover's rack is empty. It comes first, as in `AEINRST/`.")
            if bot is not None:
                adviser = adviser or studies.Adviser(bot, position)
            solution = None
            if solve:
                from bots import endgame

                solution = endgame.solve(position, budget) if budget else endgame.solve(position)
            analysis = output.Analysis(
                position, top, adviser.ask(position) if adviser else None, solution
            )
        except (InputError, RunError) as error:
            raise type(error)(f"{where}{error}") from None
        if json:
            print_json(analysis.as_json())
        else:
            print("\n" * bool(count) + system.printable(analysis.as_text()))
        sys.stdout.flush()


def _positions(arguments: list[str]) -> Iterator[tuple[str, str]]:
    """Each position, after the words that place it in an error."""

    if arguments != ["-"]:
        yield "", " ".join(arguments)  # the shell splits a position that has no quotes
        return
    for number, line in files.cgp_lines(files.stream_lines(sys.stdin.buffer)):
        yield f"stdin:{number}: ", line
