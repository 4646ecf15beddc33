"""Other programs' leave tables, which give each leave its own value: `.klv2` and `rack,value`."""

import re
from functools import lru_cache
from pathlib import Path

import numpy as np

from engine.alphabet import BEFORE_FIRST, Alphabet
from engine.errors import InputError
from engine.files import decode, has_suffix, read_bytes
from engine.files.word_graph import read_klv2
from engine.hashing import tile_key
from engine.kernels.layout import Array
from engine.leaves.leaves import Leaves, whole_leaves
from engine.limits import RACK_SIZE

MAX_LEAVES = 10_000_000
_MAX_MEGABYTES = 256
_HEADING_LINES = 5
_ROW = re.compile(
    r'"?([^\s,;"]*)"?\s*[,;\s]\s*"?([-+]?[0-9]*[.,]?[0-9]+(?:[eE][-+]?[0-9]+)?)"?[,;]*'
)
_NO_HEADING = re.compile(r'"?(?!RACK|LEAVE|TILES)[^\sa-z,;"]{1,7}"?\s*[,;\t]')


def is_leave_table(path: Path) -> bool:
    return any(has_suffix(path, suffix) for suffix in (".klv2", ".csv", ".tsv"))


def read_leave_table(path: Path, alphabet: Alphabet) -> Leaves:
    return _parsed(read_bytes(path, _MAX_MEGABYTES), path, alphabet)


@lru_cache(maxsize=2)
def _parsed(data: bytes, path: Path, alphabet: Alphabet) -> Leaves:
    keys = np.array([0, *map(tile_key, ["?", *alphabet])])
    is_binary = has_suffix(path, ".klv2")
    text = "" if is_binary else decode(data, path)
    try:
        tiles, values = read_klv2(data, MAX_LEAVES) if is_binary else _rows(text, alphabet)
        if is_binary and (letters := int(tiles.max()) - 1) > len(alphabet):
            raise InputError(f"it is for {letters} letters, and the alphabet has {len(alphabet)}.")
        return whole_leaves(keys[tiles].sum(axis=1), values)
    except InputError as error:
        raise InputError(f"{path}: not a usable table of leaves: {error}") from None


def _rows(text: str, alphabet: Alphabet) -> tuple[Array, Array]:
    """In the form that `read_klv2` gives."""
    racks, values, numbers = [], [], []
    for number, line in enumerate(text.split("\n"), 1):
        if match := _ROW.fullmatch(line := line.strip()):
            racks.append(match[1])
            values.append(float(match[2].replace(",", ".")))
            numbers.append(number)
        elif not line.strip(',;"\t') or line.startswith("#"):
            continue
        elif racks or number > _HEADING_LINES or _NO_HEADING.match(line):
            raise InputError(f"line {number} is not like `AEN?,31.5`: {line[:30]!r}.")
    if not any(racks) or len(racks) > MAX_LEAVES:
        raise InputError(f"it must have 1 to {MAX_LEAVES:,} lines like `AEN?,31.5`.")
    spelt, _ = alphabet._spell("\n".join(racks).replace("?", ""), fold=False)
    blank = bytes([BEFORE_FIRST])
    rows = [
        blank * rack.count("?") + tiles
        for rack, tiles in zip(racks, spelt.split(b"\n"), strict=True)
    ]
    for number, rack, row in zip(numbers, racks, rows, strict=True):
        if b"!" in row or len(row) > RACK_SIZE:
            raise InputError(
                f"line {number} has {rack[:30]!r}, which is not a rack of these tiles."
            )
    tiles = np.array(rows, f"S{RACK_SIZE}").view(np.uint8).reshape(len(rows), -1)
    return np.maximum(tiles, BEFORE_FIRST - 1) - (BEFORE_FIRST - 1), np.array(values)
