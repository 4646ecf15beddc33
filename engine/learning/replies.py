"""Training the network on the replies of self-play: one pass of Adam, a few games to a step.

Each float is rounded on its own, and nothing is summed by a library, so any machine finds the same.
"""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from engine.game.search import SEARCHER
from engine.kernels.ahead import teaching
from engine.kernels.ahead.network import BIASES, BY_SCORE, OUTPUTS
from engine.kernels.layout import SCORE, Array
from engine.kernels.vectors import WIDTH
from engine.learning.self_play import SelfPlay
from engine.limits import MAX_TILES
from engine.lookahead.evaluation import Evaluation, Learnt

_MOST_TURNS = 200
_STEPS, _MOST_GAMES_A_STEP = 2000, 4
_RATE = 0.02  # for the first half. Then it falls to nothing
_MOMENTUM, _MEMORY, _QUIET = 0.1, 0.005, 0.1  # Adam's 1 - beta1, 1 - beta2 and epsilon
_FIRST_RATE = -7  # as a logarithm
_DECIMALS = 3
# The share of replies below each band. High scores matter most, so their bands are the narrowest.
_BELOW = 1 - np.square(np.arange(WIDTH - 1, 0, -1) / WIDTH)


def watch_replies(games: SelfPlay, deals: range) -> list[Array]:
    unseen, found = np.zeros(MAX_TILES, np.int8), []
    replies = np.zeros((_MOST_TURNS, teaching.RACKS, SCORE + 1), np.int64)
    for game in map(games.game, deals):
        turns = teaching.sample_replies(
            game._state, game._tables, games.leaves._arrays, SEARCHER, unseen, replies
        )
        found.append(replies[:turns].copy())
    return found


def fit_network(
    games: SelfPlay, learnt: Learnt, count: int, parcels: Iterable[list[Array]]
) -> list[list[float]]:
    """`parcels` are from `watch_replies`, for the first `count` deals."""
    models = Evaluation(games.leaves, learnt)._models(games.rules, games.players)
    weights, slate = _first_weights(models["network"][0]), teaching.new_slate()
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    first = next(parcels := iter(parcels))
    edges = np.quantile(np.concatenate(first)[..., SCORE], _BELOW, method="lower")
    batch = min(count // _STEPS + 1, _MOST_GAMES_A_STEP)
    for deal, replies in enumerate(chain(first, chain.from_iterable(parcels))):
        game, slate.backward[:] = games.game(deal), weights[OUTPUTS].T
        teaching.add_slopes(game._state, game._tables, models, SEARCHER, slate, edges, replies)
        if (deal + 1) % batch == 0:
            mean += (slate.slopes - mean) * _MOMENTUM
            square += (np.square(slate.slopes) - square) * max(batch / (deal + 1), _MEMORY)
            weights -= _RATE * min(1, 2 * (1 - deal / count)) * mean / (np.sqrt(square) + _QUIET)
            slate.slopes[:] = 0
    rows: list[list[float]] = (weights.astype(float).round(_DECIMALS) + 0.0).tolist()
    return [row if any(row) else [] for row in rows]


def _first_weights(weights: Array) -> Array:
    """A cue that never comes keeps its zeros."""
    dice = np.random.RandomState(0)  # whose stream no release of NumPy changes
    weights[BIASES] = _FIRST_RATE
    weights[OUTPUTS] = dice.uniform(-0.3, 0.3, weights[OUTPUTS].shape)
    weights[BY_SCORE] = dice.uniform(-0.2, 0.6, weights[BY_SCORE].shape)
    return weights
