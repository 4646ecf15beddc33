"""A board as plain text, and for a notebook."""

from collections.abc import Sequence
from html import escape
from string import ascii_uppercase
from unicodedata import category, east_asian_width

from engine.alphabet import bare
from engine.rules.rules import Rules

Grid = Sequence[Sequence[str]]  # rows of squares: `.` empty, `#` a wall, otherwise a tile

# Marks rather than the rule file's letters, which could be taken for tiles.
MARKS = {"Q": "~", "q": "^", "T": "=", "D": "-", "t": '"', "d": "'", "x": "+", "#": "#", ".": "."}
LEGEND = (
    "~ word x4   = word x3   - word x2   ^ letter x4   \" letter x3   ' letter x2   "
    "+ crossing   # wall   * start"
)
_SHADES = dict(
    zip(
        "QTDqtdx#.",
        ("#c55", "#e88", "#fcc", "#58c", "#8be", "#cef", "#cbe", "#555", "#eee"),
        strict=True,
    )
)
_TILE_SHADE = "#f3d9a0"


def is_tile(square: str) -> bool:
    return square not in ".#"


def text_width(text: str) -> int:
    """In a terminal's cells."""
    return sum((category(c) != "Mn") + (east_asian_width(c) in "WF") for c in text)


def mark(rules: Rules, row: int, column: int) -> str:
    """What an empty square looks like."""
    kind = rules.board[row][column]
    return "*" if (row, column) in rules.starts and kind == "." else MARKS[kind]


def legend(rules: Rules) -> str:
    """The entries of `LEGEND` that this board needs."""
    used = {
        mark(rules, row, column) for row in range(rules.rows) for column in range(rules.columns)
    }
    return "   ".join(entry for entry in LEGEND.split("   ") if entry[0] in used)


def draw_board(rules: Rules, grid: Grid) -> str:
    rows = [list(ascii_uppercase[: rules.columns])]
    for row, squares in enumerate(grid):
        rows.append([bare(s) if is_tile(s) else mark(rules, row, n) for n, s in enumerate(squares)])
    widths = [max(map(text_width, column)) for column in zip(*rows, strict=True)]
    lines = (
        " ".join(
            cell + " " * (width - text_width(cell))
            for cell, width in zip(cells, widths, strict=True)
        )
        for cells in rows
    )
    return "\n".join(f"{number or '':2} {line}".rstrip() for number, line in enumerate(lines))


def board_html(rules: Rules, grid: Grid) -> str:
    """A table that needs no style sheet."""

    def cell(text: object, style: str = "") -> str:
        size = "width:1.7em;height:1.7em;padding:0;text-align:center"
        return f'<td style="{size};{style}">{text}</td>'

    def square(row: int, column: int, tile: str) -> str:
        shade = _TILE_SHADE if is_tile(tile) else _SHADES[rules.board[row][column]]
        ink = "#b3261e" if is_tile(tile) and rules.alphabet.on_rack(tile) == "?" else "#222"
        style = f"background:{shade};color:{ink};font-weight:bold;border:1px solid #fff"
        return cell(
            escape(bare(tile)) if is_tile(tile) else "★" * ((row, column) in rules.starts), style
        )

    rows = [list(map(cell, ["", *ascii_uppercase[: rules.columns]]))]
    rows += [
        [cell(row + 1), *(square(row, column, tile) for column, tile in enumerate(tiles))]
        for row, tiles in enumerate(grid)
    ]
    body = "".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)
    return f'<table style="border-collapse:collapse">{body}</table>'
