"""Fitting the chance of winning to self-play: a conditional logit for each band of bag sizes."""

from collections.abc import Iterator

import numpy as np

from engine.kernels.layout import Array
from engine.learning.self_play import BAG, HELD, SCORE, WON

_BAND = 4000  # positions, at least
_RIDGE = 1.0
_STEPS = 12  # of Newton's method
_SCALES = 50.0, 20.0  # of a score and a holding, so that one ridge suits all the weights
_LEAST_PER_POINT = 1e-4


def fit_wins(seen: Array) -> tuple[list[list[float]], float]:
    """The rows of `Learnt.wins`, and the mean value of a leave."""
    # Until somebody has scored, a position says nothing of a point's worth, and would hide it.
    if (has_score := seen[..., SCORE].any(1)).any():
        seen = seen[has_score]
    bags = seen[:, 0, BAG].astype(int)
    rows = []
    for low, high in _bands(np.bincount(bags)):
        band = seen[(low <= bags) & (bags <= high)].astype(float)
        rows.append([round(band[:, 0, BAG].mean(), 1), *_logit(band)])
    leaves = seen[bags > 0, -1, HELD]
    return rows, round(float(leaves.sum(dtype=float)) / max(len(leaves), 1), 2)


def _bands(counts: Array) -> Iterator[tuple[int, int]]:
    """An empty bag stands alone. The fuller the bag, the less one more tile matters."""
    low = 0
    for high in range(len(counts)):
        inside, beyond = counts[low : high + 1].sum(), counts[high + 1 :].sum()
        is_wide = min(high - low, len(counts) - 2 - high) >= (low - 12) // 5  # and so is the rest
        is_enough = min(inside, beyond) >= _BAND and is_wide
        if inside and (is_enough or not high or not beyond):
            yield low, high
            low = high + 1


def _logit(band: Array) -> list[float]:
    count, players, _ = band.shape
    order = np.broadcast_to(np.eye(players), (count, players, players))
    design = np.concatenate([band[..., SCORE:] / _SCALES, order], axis=2)
    flat, weights = design.reshape(count * players, -1), np.zeros(design.shape[2])
    for _ in range(_STEPS):
        standing = design @ weights
        chance = np.exp(standing - standing.max(1, keepdims=True))
        chance /= chance.sum(1, keepdims=True)
        centred = (design - (chance[..., None] * design).sum(1, keepdims=True)).reshape(flat.shape)
        curvature = centred.T @ (centred * chance.reshape(-1, 1)) + _RIDGE * np.eye(len(weights))
        slope = flat.T @ (band[..., WON] - chance).ravel() - _RIDGE * weights
        weights += np.linalg.solve(curvature, slope)
    per_point, per_held = weights[:2] / _SCALES
    found = [max(per_point, _LEAST_PER_POINT), per_held, *weights[2:]]
    return [round(float(weight), 5) + 0.0 for weight in found]
