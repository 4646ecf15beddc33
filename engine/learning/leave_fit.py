"""Fitting leave values to steps, by least-squares temporal differences.

A leave is worth what it adds to its owner's lead, so on average

    value(kept) = next score - the opponent's reply + value(kept next) + a constant.

The value is a sum over the groups of up to three tiles in the leave, plus a term for its vowels
and consonants, as `Leaves` takes them. Ridge regression on the right-hand side is repeated until
the values stop moving. The ridge pulls the groups that were rarely seen toward zero.
"""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from engine.alphabet import is_vowel, tiles_in
from engine.learning.self_play import Steps
from engine.rules.rules import Rules

# By a group's size, the variance of a step's score over the variance expected of such a value.
_RIDGE = {1: 5.0, 2: 60.0, 3: 600.0}
_BALANCE_RIDGE = 30.0
_RARE = 150  # a triple seen in fewer steps is left out, which keeps the file small
_SWEEPS = 30  # each about halves the error
_DECIMALS = 2  # coarse enough that the last bits of a linear algebra library do not show


class Values(NamedTuple):
    """The arguments of `Leaves`."""

    groups: dict[str, float]
    balance: list[list[float]]


def fit(steps: Steps) -> Values:
    # Numbered in sorted order, so that the order of the games leaves no trace.
    texts, numbers = np.unique(np.concatenate([steps.kept, steps.then]), return_inverse=True)
    kept, then = np.split(numbers, 2)
    leaves, steps = texts.tolist(), steps._replace(kept=kept, then=then)
    seen = np.bincount(steps.kept, minlength=len(leaves))
    names, features = _features(leaves)
    common = features.T @ seen >= _RARE
    chosen = [i for i, name in enumerate(names) if _size(name) < 3 or common[i]]
    names, features = [names[i] for i in chosen], features[:, chosen]
    ridge = [_RIDGE[_size(name)] if isinstance(name, str) else _BALANCE_RIDGE for name in names]
    solved: list[float] = _solve(leaves, steps, features, np.array(ridge)).tolist()
    weights = dict(zip(names, solved, strict=True))

    def rounded(name: _Feature) -> float:
        return round(weights.get(name, 0.0), _DECIMALS) + 0.0  # adding 0 turns -0.0 into 0.0

    groups = sorted((name for name in names if isinstance(name, str)), key=lambda g: (_size(g), g))
    sizes = range(Rules.rack_size + 1)
    return Values(
        {group: rounded(group) for group in groups if rounded(group)},
        [
            [rounded((vowels, others)) for others in sizes[: len(sizes) - vowels]]
            for vowels in sizes
        ],
    )


_Feature = str | tuple[int, int]  # a group, or a count of vowels and of consonants


def _size(feature: _Feature) -> int:
    return len(tiles_in(feature)) if isinstance(feature, str) else 0


def _features(leaves: list[str]) -> tuple[list[_Feature], sparse.csr_array]:
    """The features, and how often each leave holds each. The empty leave holds none."""
    columns: dict[_Feature, int] = {}
    indices: list[int] = []
    counts: list[int] = []
    starts = [0]
    for leave in map(tiles_in, leaves):
        found: Counter[_Feature] = Counter(
            "".join(group) for size in _RIDGE for group in combinations(leave, size)
        )
        vowels = sum(map(is_vowel, leave))
        if len(leave) > leave.count("?"):
            found[vowels, len(leave) - vowels - leave.count("?")] = 1
        indices += [columns.setdefault(name, len(columns)) for name in found]
        counts += found.values()
        starts.append(len(indices))
    shape = len(leaves), len(columns)
    return list(columns), sparse.csr_array((counts, indices, starts), shape, np.float64)


def _usual_replies(leaves: list[str], steps: Steps) -> NDArray[np.float64]:
    """For each leave, the opponent's mean score after leaves of its size.

    A long play opens the board to both sides. Beyond that, the reply would only add noise.
    """
    sizes = np.array(list(map(_size, leaves)))
    bins = Rules.rack_size + 1
    totals = np.bincount(sizes[steps.kept], steps.reply, bins)
    means = totals / np.maximum(np.bincount(sizes[steps.kept], minlength=bins), 1)
    return np.asarray(means[sizes], np.float64)


def _solve(
    leaves: list[str], steps: Steps, features: sparse.csr_array, ridge: NDArray[np.float64]
) -> NDArray[np.float64]:
    count = len(leaves)
    # Sums of whole numbers, which come out the same in any order.
    seen = np.bincount(steps.kept, minlength=count).astype(np.float64)
    scores = np.bincount(steps.kept, steps.score, count) - seen * _usual_replies(leaves, steps)
    follows = sparse.csr_array((np.ones(len(steps.kept)), (steps.kept, steps.then)), (count, count))

    design = sparse.hstack([features, np.ones((count, 1))], format="csr")  # with the constant
    normal = (design.T @ design.multiply(seen[:, None]).tocsr()).toarray()
    factor = linalg.cho_factor(normal + np.diag([*ridge, 0.0]))
    weights: NDArray[np.float64] = np.zeros(len(ridge))
    for _ in range(_SWEEPS):
        targets = scores + follows @ (features @ weights)
        weights = linalg.cho_solve(factor, design.T @ targets, check_finite=False)[:-1]
    return weights
