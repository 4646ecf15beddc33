"""`arena run`, `tune` and `resume`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from arena import output, plan, ratings, store, studies, tournament
from arena.cli.results import Gate, MaxFaults, Require, show
from arena.cli.shared import Address, Backend, JsonFlag, LuckFlag, RunFolder, Workers
from arena.errors import RunError

ConfigPath = Annotated[Path, typer.Argument(metavar="CONFIG", help="A YAML config.")]
Debug = Annotated[
    bool, typer.Option("--debug", help="Play in this process with no clock, for breakpoint().")
]


def run(
    config: ConfigPath,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The run's folder. An existing run gets what it lacks."),
    ] = None,
    games: Annotated[
        str | None, typer.Option(metavar="N", help="Games for each set of bots that meets.")
    ] = None,
    seed: Annotated[str | None, typer.Option(metavar="N", help="Chooses the deals.")] = None,
    rules: Annotated[
        str | None, typer.Option(metavar="R", help="lexeme, lexio, classic, or a rule file.")
    ] = None,
    backend: Backend = None,
    workers: Workers = None,
    address: Address = None,
    debug: Debug = False,
    luck: LuckFlag = False,
    as_json: JsonFlag = False,
    require: Require = None,
    max_faults: MaxFaults = None,
) -> None:
    """Play a tournament, store every move, and rate the bots.

    Example: arena run configs/round_robin.yaml --games 200 --backend local
    """

    options = {"games": games, "seed": seed, "rules": rules, "luck": luck or None}
    where = {"backend": backend, "workers": workers, "address": address}
    loaded, gate = plan.load_config(config, options | where), Gate(require, max_faults)
    gate.check_applies(bool(loaded.settings.sprt))
    gate.enforce(
        _finish(lambda: tournament.play_run(loaded, out, tournament.Manner(debug)), as_json)
    )


def tune(
    config: ConfigPath,
    games: Annotated[
        str | None, typer.Option(metavar="N", help="Games to tune with. The default is 40000.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Its folder. An unfinished one goes on.")
    ] = None,
    target: Annotated[
        list[float] | None,
        typer.Option(
            metavar="ELO", help="Set one param for this rating. Repeat it for more levels."
        ),
    ] = None,
    backend: Backend = None,
    workers: Workers = None,
    address: Address = None,
    as_json: JsonFlag = False,
) -> None:
    """Find the best values for the params in a bot's `tune`, and rate them on fresh deals.

    Example: arena tune configs/tune.yaml --out runs/tuned
    """

    options = {"games": games, "backend": backend, "workers": workers, "address": address}
    loaded = plan.load_config(config, options)
    _finish(lambda: studies.tune(loaded, out and out.expanduser(), target), as_json)


def resume(
    folder: RunFolder,
    backend: Backend = None,
    workers: Workers = None,
    address: Address = None,
    debug: Debug = False,
    luck: LuckFlag = False,
    as_json: JsonFlag = False,
    require: Require = None,
    max_faults: MaxFaults = None,
) -> None:
    """Play the games that a run lacks, after an interruption or damage.

    Example: arena resume runs/round_robin-20270101-120000
    """

    options = {"backend": backend, "workers": workers, "address": address, "luck": luck or None}
    stored, gate = store.StoredRun(folder), Gate(require, max_faults)
    gate.check_applies(bool(stored.manifest.config.sprt))
    gate.enforce(_finish(lambda: studies.go_on(stored, options, debug), as_json))


def _finish(play: Callable[[], "ratings.Results"], as_json: bool) -> "ratings.Results":
    try:
        results = play()
    except tournament.Interrupted as interruption:
        if interruption.results:
            show(interruption.results, as_json)
        print(f"Stopped. {interruption}", file=sys.stderr)
        raise typer.Exit(128 + interruption.signal_number) from None
    show(results, as_json)
    if miss := output.missed_target(results):
        raise RunError(miss)
    return results
