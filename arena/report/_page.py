"""Gathering a run's figures and filling in the page."""

from __future__ import annotations

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from arena.ratings import Standings
from arena.ratings._print import _notes
from arena.ratings._self_play import BLOWOUT_SHARE
from arena.replay._words import printable
from arena.report import _pictures, _settling, _summary, _tables, _viewer
from arena.report._plots import Side, colours
from arena.report._sample import MoveSample
from arena.report._tally import Tally, tally_games
from engine._cache import atomic_write

if TYPE_CHECKING:
    from arena.tournament._results import Results

_FILE = "report.html"
MAX_CHARTED = 40  # bots; the matrix grows with the square of this


def write_report(results: Results) -> Path:
    """Write `report.html` into the folder of the one run, and return its path."""
    run = results.runs[0]
    script = _asset("viewer.js")
    page = _template().render(
        name=run.manifest["config"]["name"],
        headline=_summary.headline(results),
        facts=list(filter(None, _summary.facts(results))),
        warnings=list(_summary.warnings(results)),
        provenance=_summary.provenance(results),
        config=_summary.config_text(run.manifest["config"]),
        rule_file=_summary.rules_text(run.manifest["rules"]),
        fingerprints=run.manifest["fingerprints"],
        rules=run.rules,
        games=results.games,
        style=_asset("style.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        **(_figures(results) if results.games else {}),
    )
    with atomic_write(run._folder / _FILE) as file:
        file.write(page.encode())
    return run.path / _FILE


def _figures(results: Results) -> dict[str, Any]:
    run, standings = results.runs[0], results.standings
    pa.default_memory_pool().release_unused()  # Arrow still holds the table that was rated
    tally = tally_games(run, [rating.name for rating in standings.ratings], results.games)
    sample, sides = MoveSample(run, tally), _sides(tally, standings)
    if tally.alone:
        history = _settling.seat_history(tally, sides)
    elif results.sequence:
        history = _settling.sprt_history(tally, results.sequence, sides)
    else:
        history = _settling.rating_history(tally, standings, sides)
    shown = set(tally.bots) if tally.alone else {side.name for side in sides}
    picks = _viewer.worth_showing(tally.notable, shown, MAX_CHARTED)
    figures = {
        "sides": sides,
        "colour_of": {side.name: side.colour for side in sides},
        "uncharted": 0 if tally.alone else len(tally.bots) - len(sides),
        "settling": history,
        "distributions": _pictures.distributions(tally, sides),
        "unscored": standings.unscored_games,
        "habits": _tables.style_table(standings, tally, sample),
        "by_turn": _pictures.points_by_turn(sample, sides),
        "heat_maps": _pictures.heat_maps(sample, run.rules),
        "sampled": sample.games,
        "notable": _viewer.listing(run, picks),
        "viewer_data": Markup(_viewer.viewer_data(run, picks)),
        "self_play": results.self_play and _tables.self_play_table(results.self_play),
        "blowout": f"{BLOWOUT_SHARE:.0%}",
    }
    if not tally.alone:
        figures["elo_axis"], figures["bars"] = _tables.rating_bars(standings)
        figures["notes"] = list(_notes(standings))
        figures["matrix"] = _tables.matrix(standings, sides)
        figures["pairs"] = _tables.pair_table(standings)
    return figures


def _sides(tally: Tally, standings: Standings) -> list[Side]:
    if tally.alone:
        named = [(seat, f"Seat {seat}") for seat in range(tally.seating.shape[1])]
    else:
        # The anchor always has a place: in a gauntlet it may be the only bot that others meet.
        numbered = sorted(enumerate(tally.bots), key=lambda bot: bot[1] != standings.anchor)
        named = sorted(numbered[:MAX_CHARTED])
    return [Side(*side, colour) for side, colour in zip(named, colours(len(named)), strict=True)]


def _asset(name: str) -> Markup:
    return Markup(files(__package__).joinpath("templates", name).read_text(encoding="utf-8"))


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters["grouped"] = "{:,}".format
    return environment.get_template("page.html")
