"""The geometry of charts, in percent of the plot.

Marks are SVG that stretches, and labels are HTML placed by percent, so that a chart fills any
width while its text keeps its size.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.stats import Estimate


class Tick(NamedTuple):
    at: float
    label: str


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: list[Tick]
    log: bool = False

    def at(self, value: float) -> float:
        """From 0 at the low end to 100 at the high end."""
        scale: Callable[[float], float] = math.log if self.log else float
        way = (scale(value) - scale(self.low)) / (scale(self.high) - scale(self.low))
        return round(100 * way, 2)

    def within(self, value: float) -> float:
        return min(max(self.at(value), 0), 100)

    def marked(self, values: Iterable[float], label: Callable[[float], str]) -> "Axis":
        return Axis(self.low, self.high, [Tick(self.at(v), label(v)) for v in values], self.log)


def round_step(rough: float) -> float:
    """The least of 1, 2 or 5 times a power of ten that is no smaller."""
    power = 10.0 ** math.floor(math.log10(rough))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)


def compact(value: float) -> str:
    for size, suffix in ((1e6, "M"), (1e4, "k")):
        if abs(value) >= size:
            return f"{value / (1e6 if suffix == 'M' else 1e3):g}{suffix}"
    return f"{value:z,g}"


def with_sign(value: float) -> str:
    return f"+{compact(value)}" if value > 0 else compact(value)


def linear_axis(
    values: Iterable[float],
    label: Callable[[float], str] = compact,
    margin: float = 0.05,
    least_step: float = 0,
) -> Axis:
    """An axis that holds every value, with six round ticks at most."""
    values = list(values)
    low, high = min(values), max(values)
    if high - low < 1e-6:
        low, high = low - 1, high + 1
    low, high = low - margin * (high - low), high + margin * (high - low)
    step = max(round_step((high - low) / 5.9), least_step)
    steps = range(math.ceil(low / step), math.floor(high / step) + 1)
    return Axis(low, high, []).marked((n * step for n in steps), label)


def log_axis(low: float, high: float) -> Axis:
    factors = (1, 2, 5) if high / low <= 120 else (1,)
    values = [f * 10**power for power in range(12) for f in factors if low <= f * 10**power <= high]
    return Axis(low, high, [], log=True).marked(values or [low, high], compact)


class Side(NamedTuple):
    """A bot, or in self-play a seat, as the charts show it."""

    number: int
    name: str
    colour: str


class Line(NamedTuple):
    side: Side
    points: str
    band: str  # the outline of its interval, if it has one
    is_dashed: bool = False


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    x_title: str
    y_title: str
    lines: list[Line] = field(default_factory=list)
    levels: list[Tick] = field(default_factory=list)  # labelled horizontal rules

    def draw(
        self,
        side: Side,
        points: Iterable[tuple[float, float]],
        band: Sequence[tuple[float, float, float]] = (),
    ) -> None:
        """Add a line. `band` holds an x, a low and a high for each step of its interval."""
        outline = [(x, low) for x, low, _ in band] + [(x, high) for x, _, high in reversed(band)]
        self.lines.append(Line(side, self._path(points), self._path(outline)))

    def draw_estimates(
        self, side: Side, steps: Sequence[tuple[int, Estimate]], banded: bool = True
    ) -> None:
        """An end that the games do not bound runs to the chart's edge."""
        y = self.y
        band = [
            (x, y.low if e.low is None else e.low, y.high if e.high is None else e.high)
            for x, e in steps
        ]
        self.draw(side, [(x, estimate.value) for x, estimate in steps], band if banded else ())

    def draw_level(self, side: Side, value: float) -> None:
        """A dashed line right across, named in the legend, where near ones cannot collide."""
        ends = [(self.x.low, value), (self.x.high, value)]
        self.lines.append(Line(side, self._path(ends), "", is_dashed=True))

    def _path(self, points: Iterable[tuple[float, float]]) -> str:
        placed = [f"{self.x.at(x):g},{100 - self.y.at(y):.2f}" for x, y in points]
        return " ".join(placed * 2 if len(placed) == 1 else placed)  # one point draws as a dot


_PALETTE = ("#2f6fde", "#e0782a", "#1f9e7a", "#b24fc4", "#d8435f", "#8a7a1e", "#2aa5c9", "#7d8694")


def colours(count: int) -> list[str]:
    """Distinct colours for a few, and for many a scale that runs from the best to the worst."""
    if count <= len(_PALETTE):
        return list(_PALETTE[:count])
    return [f"hsl({round(255 - 245 * n / (count - 1))} 62% 47%)" for n in range(count)]
