"""What a rule file may name in place of spelling it out: one of MAGPIE's files."""

import re
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.files import decode, read_bytes
from engine.rules.rules import square_name

_MARKS = dict(zip(" '\"^-=~#", ".dtqDTQ#", strict=True))


def read_layout(path: Path) -> dict[str, Any]:
    """The keys `board` and `start`, from the start's row and column and then a square of marks."""
    first, *rows = decode(read_bytes(path, 1), path).strip("\n").split("\n")
    if not (start := re.fullmatch(r"\s*([0-9]{1,2})\s*,\s*([0-9]{1,2})\s*", first)):
        raise InputError(f"{path}:1: expected the start's row and column, such as `7, 7`.")
    size = max([len(rows), *map(len, rows)])
    is_trimmed = not any(row.endswith(" ") for row in rows)  # by an editor
    for number, row in enumerate(rows, 2):
        if stray := next((mark for mark in row if mark not in _MARKS), None):
            raise InputError(f"{path}:{number}: unknown square {stray!r}.")
        if len(rows) < size or (len(row) < size and not is_trimmed):
            shape = f"it has {len(rows)} rows, and this one has {len(row)} squares"
            if len(row) != len(rows):
                raise InputError(f"{path}:{number}: a layout is square, but {shape}.")
    if max(map(int, start.groups())) >= size:
        raise InputError(f"{path}:1: the start square is off the board.")
    board = ["".join(map(_MARKS.__getitem__, row.ljust(size))) for row in rows]
    return {"board": board, "start": square_name(int(start[1]), min(int(start[2]), 25))}


def read_distribution(path: Path) -> dict[str, Any]:
    """The keys `tiles` and `blanks`, from rows such as `A,a,9,1,1`, or Macondo's `A,9,1,1`."""
    tiles: dict[str, list[str]] = {}
    for number, line in enumerate(decode(read_bytes(path, 1), path).split("\n"), 1):
        letter, *cells = (cell.strip(' "') for cell in re.split(r"[,;\t]", line))
        figures = [cell for cell in cells if re.fullmatch(r"[0-9]{1,4}", cell)][:2]
        if not (letter or any(cells)) or letter.startswith("#") or not (figures or tiles):
            continue  # a blank line, a comment or a heading
        if len(figures) < 2 or figures not in (cells[:2], cells[1:3]):
            raise InputError(
                f"{path}:{number}: expected a tile, its count and its value, as in `A,a,9,1,1`."
            )
        if letter in tiles:
            raise InputError(f'{path}:{number}: duplicate letter "{letter}".')
        if letter == "?" and int(figures[1]):
            raise InputError(f"{path}:{number}: a blank is always worth 0 here.")
        tiles[letter] = figures
    if not tiles.keys() - {"?"}:
        raise InputError(f"{path}: it lists no tile. Each is a line such as `A,a,9,1,1`.")
    return {"blanks": tiles.pop("?", ["0"])[0], "tiles": tiles}
