"""Each bot's rating over its versions, as a chart and as its key."""

from collections import defaultdict
from collections.abc import Sequence

from arena.output.report.plots import Chart, Side, linear_axis
from arena.output.report.settling import Settling
from arena.output.report.tables import Table, elo_label
from arena.output.wording import MISSING, scale_name
from arena.ratings import Standings, Version

_MAX_LINES = 8
_MAX_TICKS = 8


def _lineages(versions: Sequence[Version], standings: Standings) -> list[list[Version]]:
    """Each bot's versions that can be compared with the anchor, in order. The longest first."""
    apart = {name for group in standings.unconnected for name in group}
    rated = {row.name for row in standings.ratings} - apart
    lineages: dict[str, list[Version]] = defaultdict(list)
    for version in sorted(versions, key=lambda version: version.first_played):
        if version.label in rated:
            lineages[version.lineage].append(version)
    return sorted(lineages.values(), key=len, reverse=True)


def versions_table(versions: Sequence[Version], standings: Standings) -> Table:
    lines = _lineages(versions, standings)
    places = {each.label: str(n) for line in lines for n, each in enumerate(line, 1)}
    rows = [
        [
            v.label,
            places.get(v.label, MISSING),
            v.date,
            ", ".join(v.names),
            f"{len(v.runs):,}",
            v.fingerprint,
        ]
        for v in sorted(versions, key=lambda version: version.first_played)
    ]
    return Table(["Bot", "Version", "First played", "Called", "Runs", "Fingerprint"], rows)


def version_history(
    versions: Sequence[Version], standings: Standings, sides: list[Side]
) -> Settling | None:
    rated = {row.name: row.estimate for row in standings.ratings}
    lines = _lineages(versions, standings)[:_MAX_LINES]
    if not lines or (longest := len(lines[0])) < 2:
        return None
    elos = [rated[version.label] for line in lines for version in line]
    ends = [end for elo in elos for end in (elo.value, elo.low, elo.high) if end is not None]
    y = linear_axis(ends, elo_label(standings), 0.1)
    x = linear_axis([1, longest], margin=0.04).marked(
        range(1, longest + 1, -(-longest // _MAX_TICKS)), str
    )
    chart = Chart(x, y, "Version, in the order of first play", scale_name(standings))
    colour_of = {side.name: side.colour for side in sides}
    for number, line in enumerate(lines):
        last = line[-1].label
        name = f"{line[0].label} to {last}" if line[1:] else last
        side = Side(number, name, colour_of.get(last, "gray"))
        if line[1:]:
            chart.draw_estimates(side, [(n, rated[each.label]) for n, each in enumerate(line, 1)])
        else:
            chart.draw_level(side, rated[last].value)
    caption = (
        "Each bot's versions, with their 95% intervals. A bot with one version is a dashed line."
    )
    return Settling("Ratings over versions", caption, chart)
