"""`arena replay`."""

import sys
from typing import Annotated

import typer

import engine
from arena import output, ratings, store, studies
from arena.cli.shared import GcgLexicon, GcgRules, RunOrGame, print_lines
from engine import InputError


def replay(
    folder: RunOrGame,
    game: Annotated[
        str | None, typer.Argument(metavar="GAME", help="A game's id, or the start of it.")
    ] = None,
    turn: Annotated[
        int | None,
        typer.Option(metavar="N", help="Show the position before this turn, counted from 0."),
    ] = None,
    gcg: Annotated[bool, typer.Option("--gcg", help="Print the game as GCG.")] = False,
    debug: Annotated[
        bool,
        typer.Option(
            "--debug", help="Play it again in this process with no clock. --turn stops there."
        ),
    ] = False,
    rules: GcgRules = None,
    lexicon: GcgLexicon = None,
) -> None:
    """Show one game move by move, or with no GAME list the run's notable games.

    Example: arena replay runs/round_robin-20270101-120000 3fa9 --turn 4
    """

    if gcg and debug:
        raise InputError("--gcg prints the stored game and --debug plays a new one. Choose one.")
    if store.is_gcg(folder, rules, lexicon):
        if game or gcg or debug:
            raise InputError("GAME, --gcg and --debug are for a run, and this is a GCG file.")
        record = engine.read_gcg(folder, rules, lexicon)
        _check_turn(story := output.Story.of_record(record), turn)
        print_lines(
            output.game_lines(story) if turn is None else output.recorded_turn_lines(story, turn)
        )
        raise typer.Exit(1 if record.problems else 0)
    run = store.StoredRun(folder)
    if not game:
        if gcg or debug or turn is not None:
            listing = output.replay_command(run.path, "")
            raise InputError(f"give a GAME too. `{listing}` lists the notable ones.")
        print_lines(output.notable_lines(run, ratings.notable_games(run)))
        return
    _check_turn(story := output.Story.of(run, *run.find(game)), turn)
    if debug:
        print_lines(studies.play_again(run, story, turn))
    elif gcg:
        if run.book:
            raise InputError("GCG cannot start from a position. --turn N gives a turn as CGP.")
        if len(story.names) != 2 or run.rules.hash != engine.Rules.load("classic").hash:
            print("Other programs load only two-player classic games.", file=sys.stderr)
        sys.stdout.buffer.write(output.write_gcg(story, turn).encode())  # UTF-8 in any locale
    elif turn is not None:
        print_lines(output.turn_lines(run, story, turn))
    else:
        print_lines(output.game_lines(story))
        print_lines(output.context_lines(run, story))


def _check_turn(story: "output.Story", turn: int | None) -> None:
    if turn is not None and not 0 <= turn <= len(story.moves):
        raise InputError(f"--turn is 0 to {len(story.moves)} for this game, not {turn}.")
