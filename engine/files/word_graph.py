"""KWG, the word graph of wolges, Macondo and MAGPIE, and KLV2, a table of leaves built on it.

A node is 32 bits: its tile in the top 8, then a flag that a word ends with it, a flag that it is
the last of its siblings, and the index of its first child. Nothing in the file is trusted.
"""

from math import factorial, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.alphabet import BEFORE_FIRST
from engine.errors import InputError

_CHILD, _IS_LAST, _ENDS_WORD, _TILE_SHIFT = (1 << 22) - 1, 1 << 22, 1 << 23, 24
_LONGEST = 64  # tiles; a longer path has gone round in a circle
_MOST_TILES = 64
_ODDS_OF_ALPHAGRAMS = 5000  # against real words all having their letters in order

Paths = NDArray[np.uint8]  # a row for each: every tile plus 1, and then zeros


def spellings_of(words: Paths) -> list[bytes]:
    """Sorted, and only those that can be played."""
    spellings = as_strings((words + BEFORE_FIRST - 1) * (words > 0)).tolist()
    if not (playable := sorted(word for word in spellings if len(word) > 1)):
        raise InputError("it holds no playable word.")
    return playable


def letter_counts(words: Paths) -> list[int]:
    """How often each letter occurs, up to the highest."""
    return [int(np.count_nonzero(words == tile)) for tile in range(2, int(words.max()) + 1)]


def most_in_one(leaves: Paths) -> list[int]:
    """Of each letter, up to the highest."""
    return [int((leaves == tile).sum(axis=1).max()) for tile in range(2, int(leaves.max()) + 1)]


def read_kwg(data: bytes, most: int) -> Paths:
    """The words, in no order. Their tiles are numbered from 1."""
    nodes = _nodes(data)
    forward, backward = (nodes[:2] & _CHILD).tolist()
    # A file may have only the GADDAG. Its paths with no separator, tile 0, are the words reversed.
    paths = _paths(nodes, forward or backward, most, lowest=1, backwards=not forward)
    if not len(paths):
        raise InputError("it holds no word.")
    if ((paths[:, 1:] >= paths[:, :-1]) | (paths[:, 1:] == 0)).all():
        lengths = np.count_nonzero(paths[:_ODDS_OF_ALPHAGRAMS], axis=1).tolist()
        if prod(map(factorial, lengths)) > _ODDS_OF_ALPHAGRAMS:
            raise InputError(
                "it holds alphagrams, for WordSmog: each entry's letters are in order."
            )
    return paths


def read_klv2(data: bytes, most: int) -> tuple[Paths, NDArray[np.float64]]:
    """The leaves, in which tile 0 is the blank, and their values."""
    end = 4 + 4 * int.from_bytes(data[:4], "little")
    count = int.from_bytes(data[end : end + 4], "little")
    if len(data) != end + 4 + 4 * count:
        raise InputError("its length is not what its header says.")
    nodes = _nodes(data[4:end])
    paths = _paths(nodes, int(nodes[0] & _CHILD), most, lowest=0)
    if len(paths) != count or not count:
        raise InputError(f"it has {len(paths):,} leaves and {count:,} values.")
    with np.errstate(invalid="ignore"):
        values = np.frombuffer(data, "<f4", offset=end + 4).astype(np.float64)
    return paths[np.argsort(as_strings(paths))], values


def as_strings(rows: NDArray[np.uint8]) -> NDArray[np.bytes_]:
    """Each row as bytes, less the zeros at its end."""
    return np.ascontiguousarray(rows).view(f"S{rows.shape[1]}").ravel()


def _nodes(data: bytes) -> NDArray[np.uint32]:
    if len(data) % 4 or len(data) < 8:
        raise InputError("it is cut short.")
    nodes = np.frombuffer(data, "<u4")
    if (nodes & _CHILD).max() >= len(nodes) or not nodes[-1] & _IS_LAST:
        raise InputError("it points past its own end, so it may be cut short.")
    return nodes


def _paths(
    nodes: NDArray[np.uint32], root: int, most: int, lowest: int, backwards: bool = False
) -> Paths:
    """Every path that ends a word, a level at a time."""
    lasts = np.flatnonzero(nodes & _IS_LAST)
    firsts, prefixes = np.array([root] if root else [], np.int64), np.zeros((1, 0), np.uint8)
    levels: list[Any] = [prefixes[:0]]
    while len(firsts):
        counts = lasts[np.searchsorted(lasts, firsts)] - firsts + 1
        if len(levels) > _LONGEST or counts.max() > _MOST_TILES:
            raise InputError("it is not a graph of words.")
        if max(counts.sum(), sum(map(len, levels))) > 2 * most:
            raise InputError(f"it holds more than the limit of {most:,} entries.")
        parents = np.repeat(np.arange(len(firsts)), counts)
        level = nodes[(firsts - np.cumsum(counts) + counts)[parents] + np.arange(len(parents))]
        tiles = level >> _TILE_SHIFT
        if (
            tiles.max() >= _MOST_TILES
            or ((np.diff(parents) == 0) & (tiles[1:] <= tiles[:-1])).any()
        ):
            raise InputError("it is not a graph of words.")
        prefixes = np.column_stack([prefixes[parents], (tiles + 1).astype(np.uint8)])
        levels.append(
            prefixes[(tiles >= lowest) & (level & _ENDS_WORD != 0)][:, :: -1 if backwards else 1]
        )
        going_on = (tiles >= lowest) & (level & _CHILD != 0)
        firsts, prefixes = (level[going_on] & _CHILD).astype(np.int64), prefixes[going_on]
    if sum(map(len, levels)) > most:
        raise InputError(f"it holds more than the limit of {most:,} entries.")
    return np.concatenate(
        [np.pad(rows, ((0, 0), (0, len(levels) - rows.shape[1]))) for rows in levels]
    )
