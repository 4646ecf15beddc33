"""The standard tile sets, and telling by them which alphabet a file of numbered letters is for.

A word graph or a `.klv2` cannot say so itself, but how often each number occurs is typical.
"""

from collections.abc import Sequence
from functools import cache
from itertools import zip_longest
from math import log
from pathlib import Path
from typing import Any

from engine.alphabet import LATIN, Alphabet, bare
from engine.errors import InputError
from engine.files import Document
from engine.limits import RACK_SIZE

_STRAY = 0.1  # the tiles that a set is taken to have of a letter past its last
_CLEAR_LEAD = (15, 0.1)  # in log-likelihood: in all, and for each letter in the list


@cache
def tile_sets() -> dict[str, Any]:
    return dict(Document.read(Path(__file__).parents[1] / "data" / "tile_sets.yaml").data)


def check_word_letters(counts: Sequence[int], alphabet: Alphabet) -> None:
    """`counts` has how often each letter, from the first to the highest, occurs in the words."""
    fits = {}
    for name, tiles in tile_sets().items():
        supply = [int(count) for count, _ in tiles.values()] + [_STRAY] * len(counts)
        total = sum(supply[: len(tiles)])
        fits[name] = sum(n * log(have / total) for n, have in zip(counts, supply, strict=False))
    best = max(fits, key=fits.__getitem__)
    own = [fit for name, fit in fits.items() if _agrees(name, len(counts), alphabet)]
    needed = max(_CLEAR_LEAD[0], _CLEAR_LEAD[1] * sum(counts))
    is_clear = bool(own) and fits[best] - max(own) > needed
    is_own = _agrees(best, len(counts), alphabet)
    _check(len(counts), best if is_clear or is_own else None, alphabet)


def check_leave_letters(most: Sequence[int], alphabet: Alphabet) -> None:
    """`most` has the most tiles of each letter in one leave. In a whole table that is its count."""
    gaps = {}
    for name, tiles in tile_sets().items():
        pairs = zip_longest((int(count) for count, _ in tiles.values()), most, fillvalue=0)
        gaps[name] = sum(abs(min(a, RACK_SIZE - 1) - min(b, RACK_SIZE - 1)) for a, b in pairs)
    best = min(gaps, key=gaps.__getitem__)
    own = [gap for name, gap in gaps.items() if _agrees(name, len(most), alphabet)]
    is_clear = 2 * gaps[best] < min(own, default=1)
    _check(len(most), best if is_clear else None, alphabet)


def _check(letters: int, tile_set: str | None, alphabet: Alphabet) -> None:
    if tile_set and letters <= len(alphabet):
        if not _agrees(tile_set, letters, alphabet):
            is_latin = _agrees(tile_set, len(LATIN), LATIN)
            seems = "the letters A to Z" if is_latin else f"`tiles: {tile_set}`"
            raise InputError(
                f"by how often each letter occurs it is for {seems}, and not for these tiles."
            )
    # Under A to Z, a short file may well stop before Z.
    elif letters > len(alphabet) or (letters < len(alphabet) and alphabet is not LATIN):
        raise InputError(f"it is for {letters} letters, and the rules have {len(alphabet)}.")


def _agrees(tile_set: str, letters: int, alphabet: Alphabet) -> bool:
    return list(tile_sets()[tile_set])[:letters] == list(map(bare, alphabet))[:letters]
