"""`arena rate`, `compare`, `report` and `verify`, and turning results into an exit code."""

import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

import engine
from arena import output, plan, ratings, store, studies, system, tournament
from arena.cli.shared import (
    Address,
    GcgLexicon,
    GcgRules,
    JsonFlag,
    LuckFlag,
    RunFolder,
    RunOrGame,
    Workers,
    console,
    gcg_command,
    print_json,
)
from arena.errors import RunError
from engine import InputError, files

Require = Annotated[
    str | None, typer.Option(metavar="H1|H0", help="Exit 1 unless the SPRT has this verdict.")
]
MaxFaults = Annotated[
    int | None, typer.Option(metavar="N", min=0, help="Exit 1 if the bots have more faults.")
]
_FAILURES_SHOWN = 50
_WATCH_REST = 10  # times as long as a look takes, so that watching hardly slows the run


@dataclass(frozen=True)
class Gate:
    """What a user's CI demands of a run."""

    require: str | None
    max_faults: int | None

    def check_applies(self, is_sprt: bool) -> None:
        if self.require is None:
            return
        if self.require.upper() not in ("H0", "H1"):
            raise InputError(f'--require takes H1 or H0, not "{self.require}".')
        if not is_sprt:
            raise InputError("--require needs one run with `format: sprt`.")

    def enforce(self, results: "ratings.Results") -> None:
        verdict = results.sequence and results.sequence.test.verdict
        if self.require and verdict != self.require.upper():
            raise RunError(f"Failed: the verdict is {verdict}, and {self.require} was required.")
        faults = sum(results.standings.faults.values())
        if self.max_faults is not None and faults > self.max_faults:
            raise RunError(f"Failed: {faults:,} faults, and --max-faults is {self.max_faults:,}.")


def show(results: "ratings.Results", as_json: bool) -> None:
    if as_json:
        print_json(output.results_json(results))
    else:
        output.print_results(results, console())


def rate(
    folders: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Runs to pool.")],
    anchor: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT[=ELO]", help="Fix this bot's rating, at 0 unless it says."),
    ] = None,
    without: Annotated[
        list[str] | None, typer.Option(metavar="BOT", help="Leave out this bot's games.")
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Keep it up to date for as long as the run plays.")
    ] = False,
    rules: Annotated[
        str | None, typer.Option(metavar="R", help="Take only the runs with this rule set.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write their report here.")
    ] = None,
    luck: LuckFlag = False,
    as_json: JsonFlag = False,
    require: Require = None,
    max_faults: MaxFaults = None,
) -> None:
    """Rate the bots of one run, or put every version in several runs on one ladder.

    Example: arena rate runs/* --anchor sharp=1500 --report ladder.html
    """

    if report:
        report = report.expanduser()
        files.check_writable(report, "--report", "ladder.html", output.is_run_report)
    gate = Gate(require, max_faults)
    while True:
        started = time.process_time()
        results = tournament.results_of(
            store.open_runs(folders, rules), anchor, luck, without or ()
        )
        gate.check_applies(results.sequence is not None)
        if report:  # first, since whoever reads the output may close it
            output.write_report(results, report)
        if watch and not as_json:
            console().clear()
        show(results, as_json)
        if not (watch and any(run.pulse for run in results.runs)):
            break
        sys.stdout.flush()
        _wait(results, _WATCH_REST * (time.process_time() - started))
    if report:
        print(system.printable(f"Report: {report}"), file=sys.stderr)
    gate.enforce(results)


def _wait(results: "ratings.Results", seconds: float) -> None:
    """For the next look, or until nothing plays."""
    due = time.monotonic() + max(seconds, 2 if sys.stdout.isatty() else 10)
    while time.monotonic() < due and any(store.read_pulse(run.folder) for run in results.runs):
        time.sleep(0.5)


def compare(
    folders: Annotated[list[Path], typer.Argument(metavar="RUN RUN...", help="Self-play runs.")],
    luck: Annotated[
        bool, typer.Option("--luck", help="Measure luck's share where a run lacks it.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Set self-play runs of different rules side by side, each against the first.

    Example: arena compare runs/classic runs/no_bonus
    """

    compared = tournament.comparison_of(store.open_runs(folders), luck)
    if as_json:
        print_json(output.comparison_json(compared))
    else:
        output.print_comparison(compared, console())


def verify(folder: RunFolder, workers: Workers = None, address: Address = None) -> None:
    """Replay every stored game from its seed, and name any that disagrees with the rules.

    A game that fails is left out of the ratings until `arena resume` plays it again.

    Example: arena verify runs/round_robin-20270101-120000
    """
    from tqdm import tqdm

    run, place = store.StoredRun(folder), plan.place_for_errands(workers, address)
    with tqdm(total=run.manifest.played.games, unit=" games", disable=None, leave=False) as bar:
        findings = studies.verify_run(run, place, bar.update)
    if store.reject_games(run.path, findings.failed) and not findings.damaged:
        output.save_results(ratings.Results.of([store.StoredRun(folder)]), with_report=True)
    failed = [item for shard in findings.failed.values() for item in shard.items()]
    for game, reason in failed[:_FAILURES_SHOWN]:
        print(system.printable(f"game {game}: {reason}"))
    if len(failed) > _FAILURES_SHOWN:
        print(
            f"...and {len(failed) - _FAILURES_SHOWN:,} more, listed in {folder / 'rejected.json'}"
        )
    for damage in findings.damaged:
        print(system.printable(str(damage)))
    sys.stdout.flush()
    if failed:
        raise RunError(
            f"{len(failed):,} of {findings.games:,} games failed, and no longer count. "
            f"`{system.command_line('resume', folder)}` plays them again."
        )
    if findings.damaged:
        raise typer.Exit(1)
    print(f"All {findings.games:,} games ({findings.moves:,} moves) replay exactly as logged.")


def report(
    folder: RunOrGame, luck: LuckFlag = False, rules: GcgRules = None, lexicon: GcgLexicon = None
) -> None:
    """Write a run's report.html again, from the games stored so far, and print its path.

    For a real game, write FILE.html beside it.

    Example: arena report runs/round_robin-20270101-120000
    """

    if not store.is_gcg(folder, rules, lexicon):
        if luck:  # which takes a while, so the run is opened again afterwards
            tournament.catch_up([store.StoredRun(folder)])
        results = tournament.results_of([store.StoredRun(folder)], luck=luck)
        print(system.printable(str(output.write_report(results))))
        return
    if luck:
        raise InputError("--luck is for a run: a GCG file does not say what was drawn.")
    record = engine.read_gcg(folder, rules, lexicon)
    page = record.path.with_name(f"{record.path.name.removesuffix('.gcg')}.html")
    files.check_writable(page, "The report", "game.html", output.is_record_report)
    command = gcg_command(record.path.absolute(), _from_anywhere(rules), _from_anywhere(lexicon))
    review = studies.review_records([record], None, 0, plan.Place("local"), lambda _: command)
    output.write_record_report(review, page)
    print(system.printable(str(page)))
    raise typer.Exit(1 if record.problems else 0)


def _from_anywhere(option: str | None) -> str | None:
    """A built-in name as it is, and a path in full."""
    if option is None or option.lower() in ("enable", *engine.BUILT_IN):
        return option
    return str(Path(option).expanduser().absolute())
