"""A table of leaves as people and spreadsheets save it: a rack and a value on each line."""

import re
from collections.abc import Iterator

from engine.errors import InputError
from engine.files.columns import cells

_TOP_LINES = 5  # that may be titles or a heading
_RACK_HEADINGS = {"rack", "racks", "leave", "leaves", "tiles"}
_VALUE_HEADINGS = {"value", "values", "equity", "points", "worth", "leave value", "leave_value"}
_NUMBER = re.compile(r"[-+−]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_LIKE_A_RACK = re.compile(r"[^\sa-z]{1,7}")


def leave_rows(text: str) -> Iterator[tuple[int, str, float]]:
    """Each line's number, rack and value. A heading says which columns these are."""
    numbered = enumerate(text.split("\n"), 1)
    lines = [
        (number, line)
        for number, raw in numbered
        if (line := raw.rstrip(" \t,;").lstrip(" ")).strip('",;\t') and line[0] != "#"
    ]
    sample = [line for _, line in lines[:: len(lines) // 200 + 1]]
    separator = max("\t;|,", key=lambda mark: sum(mark in line for line in sample))
    if 2 * sum(separator in line for line in sample) < len(sample):
        separator = " "
    columns, is_top = None, True
    for place, (number, line) in enumerate(lines):
        row = cells(line, separator)
        if found := _entry(row, columns):
            is_top = False
            yield number, *found
        elif is_top and place < _TOP_LINES and not _is_broken_entry(row):
            columns = _heading(row) or columns
        else:
            hint = " Name the columns `rack` and `value` in a heading." * (
                len(row) > 2 and not columns
            )
            raise InputError(f"line {number} is not like `AEN?,31.5`: {line[:30]!r}.{hint}")


def _entry(row: list[str], columns: tuple[int, int, int] | None) -> tuple[str, float] | None:
    """With no heading there are two cells, in either order."""
    while not columns and len(row) > 2 and not row[0]:
        row = row[1:]
    for rack, value, width in [columns] if columns else [(0, 1, 2), (1, 0, 2)]:
        if max(rack, value) < len(row) <= width and _NUMBER.fullmatch(row[value]):
            return row[rack], float(row[value].replace(",", ".").replace("−", "-"))
    return None


def _heading(row: list[str]) -> tuple[int, int, int] | None:
    """The rack's column, the value's, and how many there are."""
    racks, values = (
        [column for column, label in enumerate(row) if label.lower() in names]
        for names in (_RACK_HEADINGS, _VALUE_HEADINGS)
    )
    return (racks[0], values[0], len(row)) if len(racks) == len(values) == 1 else None


def _is_broken_entry(row: list[str]) -> bool:
    if len(row) < 2 or _RACK_HEADINGS.intersection(map(str.lower, row)):
        return False
    return (
        bool(_LIKE_A_RACK.fullmatch(row[0]) or any(map(_NUMBER.fullmatch, row[1:])))
        and " " not in row[0]
    )
