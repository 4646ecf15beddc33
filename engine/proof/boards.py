"""The properties of a board that the games' descriptions speak of, computed from its squares.

Those of `lexeme` and `lexio` give constraints and no layout. `published.py` lists them. `lexeme`'s
allows a rack to cover two word premiums only in rows 2 and 12. We take that to mean unaided by
tiles already down, which no layout could prevent.
"""

from collections.abc import Iterator
from itertools import pairwise

from engine.limits import RACK_SIZE
from engine.rules.rules import Rules, square_name

Figure = int | str

_NEAR = 2  # steps from the start square


def board_figures(rules: Rules) -> dict[str, Figure]:
    lines = {f"row {number}": row for number, row in enumerate(rules.board, 1)}
    for number, upright in enumerate(zip(*rules.board, strict=True)):
        lines[f"column {square_name(0, number)[0]}"] = "".join(upright)
    row, column = rules.start
    through_start = rules.board[row] + "".join(kinds[column] for kinds in rules.board)
    corners = [rules.board[r][c] for r in (0, -1) for c in (0, -1)]
    doubles = [n for n, line in lines.items() if any(s <= RACK_SIZE for s in _spans(line, "QTD"))]
    squares = [(r, c, kind) for r, kinds in enumerate(rules.board) for c, kind in enumerate(kinds)]
    rim = [kind for r, c, kind in squares if _beside_edge_or_wall(rules, r, c)]
    near = [kind for r, c, kind in squares if abs(r - row) + abs(c - column) <= _NEAR]
    everywhere = "".join(rules.board)

    def shortest(kinds: str) -> Figure:
        return min((s for line in lines.values() for s in _spans(line, kinds)), default="none")

    return {
        "playable squares": rules.squares,
        "squares of T, D, t, d": ", ".join(str(everywhere.count(kind)) for kind in "TDtd"),
        "T, D, t, d beside an edge or wall": ", ".join(str(rim.count(kind)) for kind in "TDtd"),
        "crossings": everywhere.count("x"),
        "crossings within two steps of the start": near.count("x"),
        "shortest span of two word premiums": shortest("QTD"),
        "shortest span of two T": shortest("T"),
        "lines with both T and D": sum("T" in line and "D" in line for line in lines.values()),
        "lines where a rack covers two word premiums": ", ".join(doubles) or "none",
        "corners with T": corners.count("T"),
        "word premiums in line with the start": sum(map(through_start.count, "QTD")),
        "symmetric about the diagonal": "yes" if _is_symmetric(rules) else "no",
    }


def _spans(line: str, kinds: str) -> Iterator[int]:
    """The squares from each of these premiums to the next, ends included, with no wall between."""
    for part in line.split("#"):
        places = [place for place, kind in enumerate(part) if kind in kinds]
        yield from (later - earlier + 1 for earlier, later in pairwise(places))


def _beside_edge_or_wall(rules: Rules, row: int, column: int) -> bool:
    return any(
        not (0 <= r < rules.rows and 0 <= c < rules.columns) or rules.board[r][c] == "#"
        for r, c in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1))
    )


def _is_symmetric(rules: Rules) -> bool:
    return rules.board == tuple(map("".join, zip(*rules.board, strict=True)))
