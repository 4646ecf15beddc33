"""Other programs' leave tables, which give each leave its own value: `.klv2` and `rack,value`."""

import re
from functools import lru_cache
from itertools import islice
from pathlib import Path
from unicodedata import normalize

import numpy as np

from engine.alphabet import BEFORE_FIRST, Alphabet
from engine.errors import InputError
from engine.files import has_suffix, read_bytes
from engine.files.leave_rows import leave_rows
from engine.files.text import decode_tiles
from engine.files.word_graph import most_in_one, read_klv2
from engine.hashing import tile_key
from engine.kernels.layout import Array
from engine.leaves.leaves import Leaves, whole_leaves
from engine.limits import RACK_SIZE
from engine.rules.tile_sets import check_leave_letters

MAX_LEAVES = 10_000_000
_MAX_MEGABYTES = 256


def is_leave_table(path: Path) -> bool:
    return any(has_suffix(path, suffix) for suffix in (".klv2", ".csv", ".tsv"))


def read_leave_table(path: Path, alphabet: Alphabet) -> Leaves:
    return _parsed(read_bytes(path, _MAX_MEGABYTES), path, alphabet)


@lru_cache(maxsize=2)
def _parsed(data: bytes, path: Path, alphabet: Alphabet) -> Leaves:
    keys = np.array([0, *map(tile_key, ["?", *alphabet])])
    is_binary = has_suffix(path, ".klv2")
    text = "" if is_binary else decode_tiles(data, path, alphabet)[0]
    try:
        tiles, values = read_klv2(data, MAX_LEAVES) if is_binary else _rows(text, alphabet)
        if is_binary:
            check_leave_letters(most_in_one(tiles), alphabet)
        return whole_leaves(keys[tiles].sum(axis=1), values)
    except InputError as error:
        raise InputError(f"{path}: not a usable table of leaves: {error}") from None


def _rows(text: str, alphabet: Alphabet) -> tuple[Array, Array]:
    """In the form that `read_klv2` gives."""
    entries = list(islice(leave_rows(text), MAX_LEAVES + 1))
    if len(entries) > MAX_LEAVES or not any(rack for _, rack, _ in entries):
        raise InputError(f"it must have 1 to {MAX_LEAVES:,} lines like `AEN?,31.5`.")
    numbers, racks, values = zip(*entries, strict=True)
    # A rack is no word, so C and H side by side are two tiles.
    letters = alphabet._lower(normalize("NFC", "\n".join(racks))).replace("?", "")
    spelt = alphabet._unwritten(re.sub(r"\[(.)\]", r"\1", alphabet._with_brackets(letters)))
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
