"""Notes and tables for a terminal. Nothing here cuts a cell short or reads it as markup."""

import io
import sys
import textwrap
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.system import printable


class Column(NamedTuple):
    heading: str
    cells: Sequence[str]
    left: bool = False


def aligned(rows: Iterable[Sequence[str]], alignments: str, gap: int = 2) -> list[str]:
    """A line for each row, with `<` or `>` for each column."""
    grid = Table.grid(padding=(0, gap, 0, 0))
    for alignment in alignments:
        grid.add_column(justify="left" if alignment == "<" else "right", no_wrap=True)
    # Each column is one tall cell, which rich lays out several times as fast as many short ones.
    columns = ([cell.replace("\n", " ") for cell in cells] for cells in zip(*rows, strict=True))
    grid.add_row(*(Text(printable("\n".join(cells))) for cells in columns))
    lines = Console(file=io.StringIO(), width=sys.maxsize).render_lines(grid, pad=False)
    return ["".join(piece.text for piece in line).rstrip() for line in lines]


def print_note(console: Console, text: str, style: str = "") -> None:
    """Wrap at spaces only, so that a name longer than the line stays whole."""
    text = textwrap.fill(text, console.width, break_long_words=False, break_on_hyphens=False)
    console.print(Text(text, style), soft_wrap=True)


def fits(console: Console, columns: list[Column], gap: int = 2) -> bool:
    widths = (max(map(cell_len, (column.heading, *column.cells))) for column in columns)
    return sum(width + gap for width in widths) - gap <= console.width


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
        rows = zip(*((column.heading, *column.cells) for column in columns), strict=True)
        alignments = "".join("<" if column.left else ">" for column in columns)
        heading, *lines = aligned(rows, alignments, 2 if fits(console, columns) else 1)
        console.print(Text("\n" * bool(index) + heading, "bold"), soft_wrap=True)
        console.print(Text("\n".join(lines)), soft_wrap=True)
