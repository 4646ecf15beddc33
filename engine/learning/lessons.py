"""Fitting the weights of moves' features, to what rollouts make of the moves.

In each position of a game, the best few moves by equity are rolled out on the same few samples. How
their results differ, beyond their equities, is regressed on how their features differ. A result is
mostly the chance of winning, so a position counts for less the nearer it is to being decided.
"""

from collections.abc import Iterator

import numpy as np

from engine.game.game import Game
from engine.hashing import hash_to_int
from engine.kernels.ahead.model import FEATURE_COUNT, PER_POINT
from engine.kernels.layout import Array
from engine.learning.self_play import SelfPlay
from engine.limits import RACK_SIZE
from engine.lookahead.evaluation import FEATURE_SIZES, Evaluation, Learnt
from engine.lookahead.hidden import Hidden
from engine.lookahead.simulation import Trial, features, judged, usual_plies

_FIELD, _FIELD_AT_THE_END = (6, 8), (12, 25)  # how many plays, within how many points
_SAMPLES = 4
_ENDGAME = 40  # positions, where one sample is all there is
_SPREAD_WEIGHT = 0.1  # of a point, beside what it adds to the chance in a level game
_RIDGE = 50.0
_DECIMALS = 2  # coarse enough that the last bits of a linear algebra library do not show


def take_lessons(games: SelfPlay, learnt: Learnt, deals: range) -> Array:
    """The products of all pairs of columns: the features, and then what they should explain."""
    evaluation = Evaluation(games.leaves, learnt)
    found = [lesson for deal in deals for lesson in _lessons(games.game(deal), evaluation)]
    rows = np.concatenate([np.empty((0, FEATURE_COUNT + 1)), *found])
    used, products = np.flatnonzero(rows.any(0)), np.zeros((FEATURE_COUNT + 1,) * 2)
    rows = rows[:, used]
    products[np.ix_(used, used)] = rows.T @ rows
    return products


def _lessons(game: Game, evaluation: Evaluation) -> Iterator[Array]:
    per_point = evaluation._models(game.rules, game.players)["wins"][0, :, PER_POINT]
    while not game.over:
        field = _FIELD if game.bag_size > RACK_SIZE else _FIELD_AT_THE_END
        moves, (chance, *_) = zip(*judged(game, game.mover, *field, evaluation), strict=True)
        if len(moves) > 1 and game.stalled + game.players < game.rules.stall_limit(game.players):
            described = features(len(moves), len(game.rules.alphabet))
            samples, endgame = (_SAMPLES, 0) if game.bag_size else (1, _ENDGAME)
            seed = hash_to_int(*game._identity, game._turn)
            trial = Trial(game, evaluation, usual_plies(game), endgame)
            found = trial.sampled(moves, Hidden(game, game.mover).deals(samples, seed))
            level = per_point[game.bag_size] / 4  # what a point adds to the chance in a level game
            weight = 4 * chance * (1 - chance) + _SPREAD_WEIGHT
            surprises = [
                each.chance / level + _SPREAD_WEIGHT * each.spread - weight * each.move.equity
                for each in found
            ]
            rows = np.column_stack([weight * described, surprises])
            yield rows - rows.mean(0)
        game.play(max(moves, key=lambda move: move.equity))


def fit_weights(products: Array) -> dict[str, list[float]]:
    weights = np.linalg.solve(
        products[:-1, :-1] + _RIDGE * np.eye(FEATURE_COUNT), products[:-1, -1]
    )
    parts = np.split(weights.round(_DECIMALS) + 0.0, np.cumsum(list(FEATURE_SIZES.values()))[:-1])
    return {
        name: np.trim_zeros(part, "b").tolist()
        for name, part in zip(FEATURE_SIZES, parts, strict=True)
    }
