"""The distributions of scores, the points by turn, and the board's heat maps."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from arena.output.report.plots import Axis, Chart, Side, compact, linear_axis, round_step, with_sign
from arena.ratings import MoveSample, Overview
from arena.stats import Floats, Integers
from engine import Rules, square_name

_SLICE = 65_536
_RARE_TURN = 0.05  # a turn that fewer games reach is left off the chart


class Ridge(NamedTuple):
    side: Side
    outline: str
    mean: str
    mean_at: float


class Distribution(NamedTuple):
    title: str
    axis: Axis
    ridges: list[Ridge]


def distributions(
    overview: Overview, sides: list[Side], beside_adjusted: bool
) -> list[Distribution]:
    if not overview.scored.any():
        return []

    def spread(scores: Integers) -> Floats:
        others = scores.sum(axis=1, keepdims=True) - scores
        leads: Floats = scores - others / (scores.shape[1] - 1)
        return leads

    plain = ", as played" * beside_adjusted
    return [
        _distribution("Final score", overview, sides, lambda scores: scores.astype(float), compact),
        _distribution(f"Spread{plain}", overview, sides, spread, with_sign),
    ]


def _distribution(
    title: str,
    overview: Overview,
    sides: list[Side],
    measure: Callable[[Integers], Floats],
    label: Callable[[float], str],
) -> Distribution:
    rows = np.flatnonzero(overview.scored)
    some = rows[:: len(rows) // _SLICE + 1]
    low, high = np.quantile(measure(overview.scores[some]), [0.0005, 0.9995]).tolist()
    wanted = min(max(2 * math.sqrt(len(rows) / len(sides)), 16), 80)
    width = max(round_step(max(high - low, 1) / wanted), 1)
    first = math.floor(low / width)
    bins = math.floor(high / width) + 1 - first
    size = max(len(overview.bots), overview.seating.shape[1])
    counts, sums = np.zeros(size * bins), np.zeros(size)
    for start in range(0, len(rows), _SLICE):
        part = rows[start : start + _SLICE]
        values = measure(overview.scores[part]).ravel()
        side = overview.sides(overview.seating[part]).ravel().astype(np.int64)
        cell = np.clip(values // width - first, 0, bins - 1).astype(np.int64)
        counts += np.bincount(side * bins + cell, minlength=len(counts))
        sums += np.bincount(side, values, size)
    axis = linear_axis([first * width, (first + bins) * width], label, margin=0, least_step=1)
    ridges = []
    for each in sides:
        if total := (own := counts.reshape(size, bins)[each.number]).sum():
            heights = (100 - 100 * own / own.max()).round().tolist()
            steps = (f"V{top:g}H{100 * (n + 1) / bins:.2f}" for n, top in enumerate(heights))
            mean = sums[each.number] / total
            text = label(round(mean))
            ridges.append(Ridge(each, f"M0,100{''.join(steps)}V100Z", text, axis.within(mean)))
    return Distribution(title, axis, ridges)


def points_by_turn(sample: MoveSample, sides: list[Side]) -> Chart | None:
    lines = {}
    for side in sides:
        counts, points = sample.turn_counts[side.number], sample.turn_points[side.number]
        if turns := np.flatnonzero(counts > _RARE_TURN * counts[0]).tolist():
            lines[side] = [(turn + 1, points[turn] / counts[turn]) for turn in turns]
    if not lines:
        return None
    steps = [step for line in lines.values() for step in line]
    x = linear_axis([1, max(2, *(turn for turn, _ in steps))], margin=0, least_step=1)
    y = linear_axis([0, max(1, *(1.08 * mean for _, mean in steps))], margin=0)
    chart = Chart(x, y, "Its own turn", "Mean points")
    for side, line in lines.items():
        chart.draw(side, line)
    return chart


class Square(NamedTuple):
    kind: str
    label: str
    heat: int  # 0 to 100
    hint: str


class HeatMap(NamedTuple):
    title: str
    rows: list[list[Square]]


def heat_maps(sample: MoveSample, rules: Rules) -> list[HeatMap]:
    counts = sample.square_counts
    if not counts.any():
        return []

    def heat_map(title: str, values: Floats, unit: str) -> HeatMap:
        low, high = values[counts > 0].min(), values.max()
        heats = (100 * (values - low) / ((high - low) or 1)).clip(0).round()
        rows: list[list[Square]] = [[] for _ in rules.board]
        for n, kind in enumerate("".join(rules.board)):
            row, column = divmod(n, rules.columns)
            label = f"{values[n]:.0f}" if counts[n] else ""
            hint = f"{square_name(row, column)}: {f'{values[n]:.1f}{unit}' if label else 'unused'}"
            rows[row].append(Square(kind, label, int(heats[n]), hint))
        return HeatMap(title, rows)

    means = sample.square_points / np.maximum(counts, 1)
    return [
        heat_map("Games in which a square is filled, %", 100 * counts / sample.games, "% of games"),
        heat_map("Mean score of the play that fills it", means, " points"),
    ]
