"""The chart of each tuned param's path."""

from itertools import accumulate

from arena.output.report.plots import Chart, Side, Tick, colours, linear_axis
from arena.store import Tuning

_MAX_POINTS = 500


def param_paths(tuning: Tuning) -> list[Chart]:
    if not tuning.steps:
        return []
    games = list(accumulate(step.games for step in tuning.steps))
    charts, palette = [], colours(len(tuning.levels))
    for number, (key, span) in enumerate(tuning.ranges.items()):
        y = linear_axis(span, margin=0.03)
        chart = Chart(linear_axis([0, games[-1]], margin=0, least_step=1), y, "Games", key)
        start = [] if tuning.targets else [(0, tuning.start[key])]
        for place, (level, colour) in enumerate(zip(tuning.levels, palette, strict=True)):
            path = [
                (played, span.low + step.at[number] * (span.high - span.low))
                for played, step in zip(games, tuning.steps, strict=True)
                if step.level == place
            ]
            side = Side(place, level.bot if tuning.levels[1:] else key, colour)
            chart.draw(side, [*start, *path[:: len(path) // _MAX_POINTS + 1]])
            if level.params:
                chart.levels.append(Tick(y.at(level.params[key]), f"{level.params[key]:g}"))
        charts.append(chart)
    return charts
