"""Gathering a run's figures and filling in the page."""

import logging
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

import pyarrow as pa
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from arena.output.analysis import Review
from arena.output.clocks import clock_rows
from arena.output.luck import luck_and_skill
from arena.output.report import pictures, settling, summary, tables, viewer
from arena.output.report.grades import Grades
from arena.output.report.plots import Side, colours
from arena.output.report.request import Analysed, last_request, remember
from arena.output.report.tuning import param_paths
from arena.output.report.versions import version_history, versions_table
from arena.output.rule_text import rule_file
from arena.output.standings import standings_notes
from arena.output.tuning import tuning_lines
from arena.output.wording import mistake_title
from arena.ratings import BLOWOUT_SHARE, MoveSample, Overview, Results, Standings, overview_of
from arena.store import StoredRun
from arena.system import printable
from engine.files import atomic_write

_FILE = "report.html"
_TITLE_END = " · Arena report</title>".encode()
MAX_CHARTED = 40  # bots; the matrix grows with the square of this


def write_report(results: Results, file: Path | None = None) -> Path:
    """Write the page, by default into the folder of the one run, and return its path."""
    run, versions = results.runs[0], results.versions
    _write(
        file or run.folder / _FILE,
        "page.html",
        name="Ladder" if versions else run.manifest.config.name,
        pooled=versions and tables.runs_table(results.runs),
        headline=summary.headline(results),
        paths=results.tuning and param_paths(results.tuning),
        tuned=list(tuning_lines(results))[1:],
        facts=list(filter(None, summary.facts(results))),
        warnings=list(summary.warnings(results)),
        provenance=summary.provenance(results),
        config=not results.is_contest and summary.config_text(run.manifest.config),
        rule_file=rule_file(run.rules),
        fingerprints={v.label: v.fingerprint for v in versions} or run.manifest.fingerprints,
        rules=run.rules,
        games=results.games,
        is_live=bool(results.pulse and not file),
        **(_figures(results) if results.games else {}),
    )
    if not file:
        remember(run.folder, luck=bool(results.standings.luck))
    return file or run.path / _FILE


def report_analysis(path: Path, bot: str | None, budget: int, games: list[str]) -> None:
    """Write a run's page with this analysis. The run is opened now, since it may have grown."""
    run = StoredRun(path)
    remember(run.folder, analysed=Analysed(bot=bot, budget=budget, games=games))
    page = write_report(Results.of([run], luck=last_request(run.folder).luck))
    logging.getLogger("arena").info("Report: %s", page)


def write_record_report(review: Review, file: Path) -> None:
    """The page of one real game."""
    ((story, grades),) = review.games
    command = review.replay(story.row["game"])
    entries = [viewer.Shown(file.stem, story, 0, command)]
    for grade in review.verdict.mistakes:
        title = mistake_title(grade["bot"], grade["turn"], round(grade["loss"]))
        entries.append(viewer.Shown(title, story, grade["turn"] + 1, command))
    _write(
        file,
        "record.html",
        name=" v ".join(story.names),
        headline=story.outcome,
        warnings=filter(None, [story.lacking, *story.record.problems]) if story.record else [],
        rules=story.rules,
        notable=entries,
        viewer_data=Markup(viewer.viewer_data(entries, lambda _: list(grades.values()))),
        analysis=_analysis(review, 1),
    )


def is_run_report(content: bytes) -> bool:
    return _TITLE_END in content and b'<section id="reproduce">' in content


def is_record_report(content: bytes) -> bool:
    return _TITLE_END in content and b"<h2>The game</h2>" in content


def _write(file: Path, template: str, **content: Any) -> None:
    script = _asset("viewer.js")
    script_hash = b64encode(sha256(script.encode()).digest()).decode()
    assets = {"style": _asset("style.css"), "script": script, "script_hash": script_hash}
    with atomic_write(file) as draft:
        draft.write(_templates().get_template(template).render(assets | content).encode())


def _analysis(review: Review | None, first_pick: int) -> dict[str, Any] | None:
    """The worst mistakes are the viewer's picks from `first_pick` on."""
    if not (review and review.verdict.bots):
        return None
    headings, *rows = review.loss_rows()
    mistakes = [
        (pick, f"{grade['loss']:.0f}", review.mistake(grade))
        for pick, grade in enumerate(review.verdict.mistakes, first_pick)
    ]
    return {"review": review, "table": tables.Table(headings, rows), "mistakes": mistakes}


def summary_html(results: Results) -> str:
    """The headline and one table, for a notebook."""
    summed = results.self_play
    table = tables.self_play_table(summed) if summed else tables.rating_table(results.standings)
    page = '{% import "parts.html" as parts %}<p>{{ headline }}</p>{{ parts.table(table, "Run") }}'
    return _templates().from_string(page).render(headline=summary.headline(results), table=table)


def _figures(results: Results) -> dict[str, Any]:
    run, standings = results.source, results.standings
    pa.default_memory_pool().release_unused()  # Arrow still holds the table that was rated
    bots, players = [row.name for row in standings.ratings], results.runs[0].manifest.config.players
    overview = overview_of(run, bots, results.games, players)
    sample, sides = MoveSample(run, overview), _sides(overview, standings)
    if results.versions:
        history = version_history(results.versions, standings, sides)
    elif overview.alone:
        history = settling.seat_history(overview, sides)
    elif results.sequence:
        history = settling.sprt_history(results.sequence, sides)
    else:
        history = settling.rating_history(overview, standings, sides)
    shown = set(overview.bots) if overview.alone else {side.name for side in sides}
    picks = viewer.worth_showing(overview.notable, shown, MAX_CHARTED)
    grades = Grades(results.runs[0], is_whole=results.source is results.runs[0])
    entries = viewer.menu(run, [*picks, *grades.picks()], bool(standings.luck), results.is_contest)
    figures = {
        "sides": sides,
        "colour_of": {side.name: side.colour for side in sides},
        "uncharted": 0 if overview.alone else len(overview.bots) - len(sides),
        "settling": history,
        "versions": results.versions and versions_table(results.versions, standings),
        "distributions": pictures.distributions(overview, sides, bool(standings.luck)),
        "unscored": standings.unscored_games,
        "habits": tables.style_table(standings, overview, sample),
        "clocks": (rows := clock_rows(results)) and tables.Table(rows[0], rows[1:]),
        "by_turn": pictures.points_by_turn(sample, sides),
        "heat_maps": pictures.heat_maps(sample, run.rules),
        "sampled": sample.games,
        "luck": standings.luck,
        "luck_and_skill": standings.luck and luck_and_skill(standings.luck),
        "faults": summary.faults(standings),
        "faulty_pick": viewer.first_fault(picks),
        "notable": entries,
        "viewer_data": Markup(viewer.viewer_data(entries, grades.of)) if entries else "",
        "analysis": _analysis(grades.review, len(picks)),
        "self_play": results.self_play and tables.self_play_table(results.self_play),
        "blowout": f"{BLOWOUT_SHARE:.0%}",
    }
    if not overview.alone:
        figures["elo_axis"], figures["bars"] = tables.rating_bars(standings)
        figures["notes"] = list(standings_notes(standings))
        figures["matrix"] = tables.matrix(standings, sides, summary.candidates(results))
        figures["pairs"] = tables.pair_table(standings)
    return figures


def _sides(overview: Overview, standings: Standings) -> list[Side]:
    if overview.alone:
        named = [(seat, f"Seat {seat}") for seat in range(overview.seating.shape[1])]
    else:
        # The anchor always has a place: in a gauntlet it may be the only bot that others meet.
        numbered = sorted(enumerate(overview.bots), key=lambda bot: bot[1] not in standings.anchors)
        named = sorted(numbered[:MAX_CHARTED])
    return [Side(*side, colour) for side, colour in zip(named, colours(len(named)), strict=True)]


def _asset(name: str) -> Markup:
    return Markup(files(__package__).joinpath("templates", name).read_text(encoding="utf-8"))


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {"grouped": "{:,}".format, "printable": printable}
    return environment
