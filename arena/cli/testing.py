"""`arena test`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from arena import output, studies, system, tournament
from arena.cli.results import show
from arena.cli.shared import Address, Backend, JsonFlag, LuckFlag, Workers, print_json, print_lines

_EXIT_1 = ("weaker", "no gain")


def test(
    config: Annotated[
        Path, typer.Argument(metavar="[CONFIG]", help="Its first bot is tested.")
    ] = Path("arena.yaml"),
    against: Annotated[
        str | None, typer.Option(metavar="vN", help="This version, and not the best so far.")
    ] = None,
    games: Annotated[str | None, typer.Option(metavar="N", help="The most to play.")] = None,
    backend: Backend = None,
    workers: Workers = None,
    address: Address = None,
    luck: LuckFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Test a bot's new version against its best so far. Exits 1 if it shows no gain.

    The first time, this plays the config as it stands, and that is v1.

    Example: arena test arena.yaml --against v1
    """

    where = {"backend": backend, "workers": workers, "address": address}
    try:
        tested = studies.test_bot(config, against, {"games": games, "luck": luck or None} | where)
    except tournament.Interrupted as interruption:
        if interruption.results:
            show(interruption.results, as_json)
        print("Stopped. Run the same command again to go on.", file=sys.stderr)
        raise typer.Exit(128 + interruption.signal_number) from None
    sentence, opponent = _sentence(tested), tested.test.against if tested.results else None
    if as_json:
        found = output.results_json(tested.results) if tested.results else {"games": 0}
        found |= {"version": f"v{tested.test.version}", "against": opponent and f"v{opponent}"}
        found |= {"verdict": tested.verdict, "best": f"v{tested.best}", "path": str(tested.path)}
        print_json(found | {"sentence": sentence})
    else:
        if tested.results:
            show(tested.results, as_json=False)
        print_lines([sentence])
    raise typer.Exit(tested.verdict in _EXIT_1)


def _sentence(tested: "studies.Tested") -> str:
    test, best = tested.test, f"v{tested.best}"
    if tested.verdict == "first":
        return f"That is {test.name}. Edit the bot, and run `arena test` again."
    outcome = {"no gain": "no gain over"}.get(test.verdict, f"{test.verdict} than")
    if tested.verdict == "unchanged":
        was = f", which was {outcome} v{test.against}" if test.against else ""
        return f"Unchanged: this is {test.name}{was}. The one to beat is {best}."
    said = f"{test.verdict.capitalize()}: "
    if tested.best == test.version:
        return f"{said}{test.name} is now the one to beat."
    sequence = tested.results and tested.results.sequence
    if sequence and not sequence.decided and test.verdict == "no gain":
        said = "No gain shown in these games, and a larger --games goes on: "
    if test.verdict == "stronger":
        again = system.command_line("test", "--against", best)
        return f"{said}but {best} is the one to beat, and `{again}` tries that."
    return f"{said}{best} is still the one to beat."
