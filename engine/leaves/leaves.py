"""What the tiles that stay on the rack are worth."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import combinations
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.alphabet import (
    LATIN,
    Alphabet,
    bare,
    bracketed,
    is_letter,
    is_vowel,
    tiles_in,
    upper,
)
from engine.errors import InputError, expect
from engine.hashing import tile_key
from engine.kernels.ahead.choosing import LeaveTable
from engine.kernels.layout import EQUITY_UNIT, SUBSETS, Array
from engine.kernels.search.leave_values import (
    WHOLE_LEAVES,
    fill_groups,
    group_value,
    value_leaves,
)
from engine.limits import RACK_SIZE

_MAX_POINTS = 1_000_000


class Leaves:
    """Values, in points, for what a play keeps. Build it once and pass it to `view.top`.

    `groups` gives a value to single tiles and to groups: `{"S": 8, "?": 25, "QU": 6, "II": -5}`.
    A leave is worth the sum over every group inside it, once for each way to pick that group, so
    `III` holds `I` three times and `II` three times. `balance[vowels][consonants]` is added to
    that, where the vowels are AEIOU (in any script, with any accent) and a blank is neither.
    Values are rounded to thousandths.
    """

    def __init__(
        self, groups: Mapping[str, float], balance: Sequence[Sequence[float]] = ()
    ) -> None:
        if not hasattr(groups, "items"):
            raise InputError(
                f"Leaves takes values for tiles, such as {{'S': 8, '?': 25}}, not {groups!r:.40}. "
                'For trained values, use Leaves.load("classic").'
            )
        self._balance = np.zeros((RACK_SIZE + 1, RACK_SIZE + 1), np.int64)
        for vowels, row in enumerate(balance):
            for consonants, points in enumerate(row):
                if max(vowels, consonants) > RACK_SIZE:
                    raise InputError("leaves: `balance` has at most 8 rows of 8 values.")
                self._balance[vowels, consonants] = _units(points, "balance")
        listed = [_group(tiles, 1) for tiles in groups]
        keys = np.array(list(map(_key, listed)), np.int64)
        units = np.array([_units(points, tiles) for tiles, points in groups.items()], np.int64)
        self._longest = max(map(len, listed), default=0)
        # Mostly empty, because most subsets of a rack are in no group.
        if (twice := self._fill(keys, units, 4)) >= 0:
            raise InputError(f"leaves: the group {''.join(sorted(listed[twice]))} is given twice.")

    def _fill(self, keys: Array, units: Array, room: int) -> int:
        self._table = np.zeros((room << len(keys).bit_length(), 2), np.int64)
        return fill_groups(self._table, keys, units)

    @cached_property
    def _arrays(self) -> LeaveTable:
        return LeaveTable(self._table, self._longest, self._balance)

    @staticmethod
    def load(source: str | os.PathLike[str], alphabet: Alphabet = LATIN) -> Leaves:
        """The shipped values for a built-in rule set, or a file's: from `arena train`, a `.klv2`
        or a `rack,value` table. The last two need `rules.alphabet` if that is not A to Z."""
        from engine.leaves.leave_file import load_leaves

        return load_leaves(source, alphabet)

    def value(self, tiles: str) -> float:
        """What keeping these tiles is worth."""
        kept = _group(tiles, 0)
        if self._longest == WHOLE_LEAVES:
            return group_value(self._table, _key(kept)) / EQUITY_UNIT
        vowels = sum(map(is_vowel, kept))
        units = int(self._balance[vowels, len(kept) - vowels - kept.count("?")])
        for size in range(1, self._longest + 1):
            units += sum(group_value(self._table, _key(each)) for each in combinations(kept, size))
        return units / EQUITY_UNIT


def whole_leaves(keys: Array, points: Array) -> Leaves:
    """From a table that has each leave's own value. One that it lacks is worth nothing."""
    if not (np.abs(points) <= _MAX_POINTS).all():
        raise InputError(f"a value is not a number within ±{_MAX_POINTS:,}.")
    leaves = Leaves({})
    leaves._longest = WHOLE_LEAVES
    if (twice := leaves._fill(keys, np.round(points * EQUITY_UNIT).astype(np.int64), 2)) >= 0:
        raise InputError(f"leave number {twice + 1:,} is given twice.")
    return leaves


def _group(text: object, fewest: int) -> list[str]:
    tiles = tiles_in(upper(text)) if isinstance(text, str) else [""]
    if not (
        fewest <= len(tiles) <= RACK_SIZE and all(t == "?" or is_letter(bare(t)) for t in tiles)
    ):
        what = "1 to 7 tiles, such as 'S' or '?ER'" if fewest else "a rack, such as 'EQU?'"
        raise InputError(f"leaves: {text!r} is not {what}.")
    return [bracketed(bare(tile)) for tile in tiles]


def _key(tiles: Sequence[str]) -> int:
    """The sum as kernels make it, which wraps."""
    return (sum(map(tile_key, tiles)) + 2**63) % 2**64 - 2**63


LeaveTerms: TypeAlias = Leaves | Mapping[str, float]
LeaveValues: TypeAlias = LeaveTerms | Callable[[str], float]


def _units(points: float, what: str) -> int:
    try:
        if abs(points) <= _MAX_POINTS:
            return round(float(points) * EQUITY_UNIT)
    except TypeError:
        pass
    raise InputError(f"leaves: {what!r} needs a number within ±{_MAX_POINTS:,}, not {points!r}.")


@lru_cache(maxsize=16)
def _compiled(groups: tuple[tuple[str, float], ...]) -> Leaves:
    return Leaves(dict(groups))


def as_leaves(given: LeaveTerms) -> Leaves:
    if isinstance(given, Leaves):
        return given
    expect(given, Mapping, "a Leaves, or a mapping such as {'S': 8}")
    try:
        return _compiled(tuple(given.items()))
    except TypeError:  # a value that cannot be hashed: `Leaves` names it
        return Leaves(given)


def subset_values(
    leaves: LeaveValues, state: Array, seat: int, alphabet: Alphabet
) -> NDArray[np.int64]:
    """The value, in equity units, of keeping each subset of the positions on a seat's rack."""
    if not isinstance(leaves, Leaves):
        if callable(leaves):
            rack = tiles_in(alphabet._unpack(state["racks"].item(seat)))
            ask, values = cache(leaves), np.zeros(SUBSETS, np.int64)
            for subset in range(1 << len(rack)):
                kept = kept_tiles(rack, subset)
                values[subset] = _units(ask(kept), kept)
            return values
        if not isinstance(leaves, Mapping):
            raise InputError("leaves must be a Leaves, a mapping such as {'S': 8}, or a function.")
        leaves = as_leaves(leaves)
    values = np.empty(SUBSETS, np.int64)
    value_leaves(state, seat, leaves._table, leaves._longest, leaves._balance, values)
    return values


def kept_tiles(rack: Sequence[str], subset: int) -> str:
    return "".join([tile for position, tile in enumerate(rack) if (subset >> position) & 1])
