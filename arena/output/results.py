"""A run's results as JSON, as text, and as the files that are left in its folder."""

from collections.abc import Iterator
from typing import Any

from rich.console import Console

from arena.output.clocks import clock_rows, clocks_json
from arena.output.field import best_json, best_sentence, status
from arena.output.luck import luck_and_skill, luck_hint
from arena.output.sprt import sprt_sentence
from arena.output.standings import print_self_play, print_standings
from arena.output.terminal import Column, print_table
from arena.output.tuning import tuning_json, tuning_lines
from arena.output.wording import listing, speed
from arena.ratings import Results
from arena.system import printable
from engine.files import write_json

_SWEEP_ADVICE = (
    "The best of many looks better than it is. Confirm the winner of a sweep on another seed, "
    "or use `format: adaptive` with `find: best`."
)


def results_json(results: Results) -> dict[str, Any]:
    found: dict[str, Any] = {
        "games": results.games,
        "digest": results.digest,
        "games_per_second": results.games_per_second,
        "missing": results.missing,
        "alive": bool(results.pulse),
        "seconds_left": results.seconds_left,
        "restarts": results.played.restarts,
    }
    if len(results.runs) == 1 and results.runs[0].has_folder:
        found["path"] = str(results.runs[0].path)
    if results.played.checked:
        found["positions_checked"] = results.played.checked
    found |= results.standings.to_json() | best_json(results) | clocks_json(results)
    if results.is_contest:
        found["set_aside"] = results.set_aside
    if results.without:
        found["without"] = list(results.without)
    if results.versions:
        found["versions"] = [
            {
                "name": version.label,
                "fingerprint": version.fingerprint,
                "first_played": version.first_played,
                "called": version.names,
                "runs": [str(results.runs[number].path) for number in version.runs],
            }
            for version in results.versions
        ]
        found["remarks"] = results.remarks
    if sequence := results.sequence:
        sentence = sprt_sentence(sequence.test, *sequence.names)
        found["sprt"] = sequence.test.to_json() | {"sentence": sentence}
    if results.self_play:
        found["self_play"] = results.self_play.to_json()
    return found | tuning_json(results)


def save_results(results: Results, with_report: bool) -> None:
    """Write `ratings.json` into the one run, and `report.html` if asked. An older one goes."""
    if not with_report:
        (results.runs[0].folder / "report.html").unlink(missing_ok=True)
    write_json(results.runs[0].folder / "ratings.json", results_json(results))
    if with_report:
        from arena.output.report.page import write_report

        write_report(results)


def print_results(results: Results, console: Console) -> None:
    for line in filter(None, [status(results), best_sentence(results)]):
        console.print(printable(line), soft_wrap=True)
    if results.self_play:
        print_self_play(results.self_play, console)
    else:
        print_standings(results.standings, console)
    if rows := clock_rows(results):
        console.print()
        bots, *figures, clocks = (
            Column(heading, cells) for heading, *cells in zip(*rows, strict=True)
        )
        print_table(console, [bots._replace(left=True)], [figures, [clocks._replace(left=True)]])
    if versions := sorted(results.versions, key=lambda version: version.first_played):
        console.print()
        dates = Column("First played", [each.date for each in versions], left=True)
        called = Column("Called", [", ".join(each.names) for each in versions], left=True)
        homes = Column("Run", [str(results.runs[v.runs[0]].path) for v in versions], left=True)
        names = Column("Bot", [v.label for v in versions], left=True)
        print_table(console, [names], [[dates, homes], [called]])
    console.print()
    for line in _remarks(results):
        console.print(printable(line), soft_wrap=True)


def _remarks(results: Results) -> Iterator[str]:
    runs, played = results.runs, results.played
    yield from results.remarks
    yield from luck_hint(results.standings)
    if results.self_play and results.standings.luck:
        yield luck_and_skill(results.standings.luck)
    for name, why in results.set_aside.items():
        yield f'Set aside "{name}": {why.splitlines()[0]}'
    if results.without:
        yield f"Left out: the games of {listing(results.without)}."
    if results.is_unconfirmed_sweep:
        yield _SWEEP_ADVICE
    for run in runs:
        if rejected := sum(map(len, run.rejected.values())):
            yield f"Left out of {run.path}: {rejected:,} that failed verification."
    if played.checked:
        yield f"The two move generators agreed on all {played.checked:,} sampled positions."
    if played.restarts:
        yield f"Game processes died and were restarted: {played.restarts:,}. See run.log."
    pace = f", {speed(results.games_per_second)} a second" if results.games_per_second else ""
    missing = f" ({results.missing:,} not yet played)" if results.missing else ""
    rules = runs[0].manifest.rules_name
    yield f"{results.games:,} games of {rules}{missing}{pace}. Digest {results.digest}."
    yield from (f"Run: {run.path}" for run in runs if run.has_folder)
    if results.sequence:
        yield sprt_sentence(results.sequence.test, *results.sequence.names)
    yield from tuning_lines(results)
