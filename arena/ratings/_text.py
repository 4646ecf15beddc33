"""Figures and tables as text. Nothing here cuts a cell short or reads it as markup."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from arena.stats._intervals import Estimate

MISSING = "-"


class Column(NamedTuple):
    heading: str
    cells: Sequence[str]
    left: bool = False

    @property
    def width(self) -> int:
        return max(cell_len(text) for text in (self.heading, *self.cells))


def number(value: float | None, spec: str) -> str:
    return MISSING if value is None else format(value, spec)


def interval(estimate: Estimate, decimals: int, *, sign: str = "", scale: float = 1) -> str:
    """`low to high`, rounded outward so that it is never narrower than the real one."""
    step = 10**decimals

    def end(value: float, outward: int) -> str:
        rounded = outward * math.ceil(outward * value * scale * step) / step
        return f"{rounded:{sign if rounded else ''}z.{decimals}f}"

    if estimate.low is not None and estimate.high is not None:
        return f"{end(estimate.low, -1)} to {end(estimate.high, 1)}"
    if estimate.low is not None:
        return f"above {end(estimate.low, -1)}"
    if estimate.high is not None:
        return f"below {end(estimate.high, 1)}"
    return "unknown"


def signed(value: float | None, decimals: int) -> str:
    """With its sign, unless it rounds to zero."""
    return number(value, f"{'+' if value and round(value, decimals) else ''}z.{decimals}f")


def percent(share: float) -> str:
    """To a tenth, without rounding up to all or down to none."""
    if 0.9995 <= share < 1:
        return ">99.9%"
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return MISSING
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= 0.9995 * size:
            return f"{seconds / size:.{1 if seconds < 9.95 * size else 0}f} {unit}"
    return f"{seconds * 1e6:.0f} µs"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def listing(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def print_note(console: Console, text: str, style: str = "") -> None:
    """Wrap at spaces only, so that a name longer than the line stays whole."""
    lines = [""]
    for word in text.split(" "):
        if lines[-1] and cell_len(f"{lines[-1]} {word}") > console.width:
            lines.append("")
        lines[-1] += f" {word}" if lines[-1] else word
    console.print(Text("\n".join(lines), style), soft_wrap=True)


def fits(console: Console, columns: list[Column], gap: int = 2) -> bool:
    return sum(column.width + gap for column in columns) - gap <= console.width


def print_table(console: Console, keys: list[Column], sections: list[list[Column]]) -> None:
    """Print one table if it fits, or else several, each led by `keys`. A section stays whole."""
    # Close the columns up if that saves splitting the table.
    least_gap = 1 if fits(console, [*keys, *chain(*sections)], 1) else 2
    tables = [keys + sections[0]]
    for section in sections[1:]:
        if fits(console, tables[-1] + section, least_gap):
            tables[-1] += section
        else:
            tables.append(keys + section)
    for index, columns in enumerate(tables):
        if index:
            console.print()
        padded = [
            [_pad(text, width, column.left) for text in (column.heading, *column.cells)]
            for column, width in ((column, column.width) for column in columns)
        ]
        gap = "  " if fits(console, columns, 2) else " "
        heading, *rows = (gap.join(cells).rstrip() for cells in zip(*padded, strict=True))
        console.print(Text(heading, "bold"), soft_wrap=True)
        console.print(Text("\n".join(rows)), soft_wrap=True)


def _pad(text: str, width: int, left: bool) -> str:
    space = " " * (width - cell_len(text))
    return text + space if left else space + text
