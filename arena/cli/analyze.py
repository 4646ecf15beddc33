"""`arena analyze`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import engine
from arena import output, plan, store, studies, system
from arena.cli.shared import (
    Address,
    GcgLexicon,
    GcgRules,
    JsonFlag,
    Workers,
    gcg_command,
    print_json,
    print_lines,
)
from engine import InputError, files

_MAX_BUDGET = 1_000_000


def analyze(
    what: Annotated[
        list[str],
        typer.Argument(
            metavar="RUN [GAME] | FILE.gcg...", help="A run, one of its games, or real games."
        ),
    ],
    bot: Annotated[
        str | None, typer.Option(metavar="B", help="The bot or player to ask about.")
    ] = None,
    games: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many of a run's games.")
    ] = 1000,
    budget: Annotated[
        int,
        typer.Option(
            metavar="N", min=0, max=_MAX_BUDGET, help="Simulate N positions for each move."
        ),
    ] = 0,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the worst mistakes as CGP.")
    ] = None,
    rules: GcgRules = None,
    lexicon: GcgLexicon = None,
    workers: Workers = None,
    address: Address = None,
    as_json: JsonFlag = False,
) -> None:
    """Grade every move, and say where each bot loses its points.

    Example: arena analyze runs/first --bot mine --save mistakes.cgp
    """

    if save:
        save = save.expanduser()
        files.check_writable(save, "--save", "mistakes.cgp", output.is_saved_mistakes)
    place, status = plan.place_for_errands(workers, address), 0
    if store.is_gcg(Path(what[0]), rules, lexicon):
        records, status = _read_games(list(dict.fromkeys(what)), rules, lexicon)
        review = studies.review_records(
            records, bot, budget, place, lambda file: gcg_command(Path(file), rules, lexicon)
        )
    else:
        review = studies.review_stored(what, bot, games, budget, place)
    if save:  # first, since whoever reads the output may close it
        with files.atomic_write(save) as file:
            file.write(review.mistakes_as_cgp().encode())
    if as_json:
        for line in found if isinstance(found := review.as_json(), list) else [found]:
            print_json(line)
    else:
        print_lines(review.lines())
    raise typer.Exit(status)


def _read_games(
    paths: list[str], rules: str | None, lexicon: str | None
) -> tuple[list["engine.GameRecord"], int]:
    """A broken file does not stop the others. The exit status is returned too."""
    records: list[engine.GameRecord] = []
    errors = []
    for path in paths:
        # What the options name is loaded once.
        game = records[0].rules if records and rules else rules
        words = records[-1].lexicon if records and lexicon else lexicon
        try:
            records.append(engine.read_gcg(path, game, words))
        except InputError as error:
            errors.append(system.printable(str(error)))
    for message in dict.fromkeys(errors):
        print(message, file=sys.stderr)
    if not records:
        raise typer.Exit(2)
    return records, 2 if len(records) < len(paths) else int(any(each.problems for each in records))
