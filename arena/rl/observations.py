"""The arrays of `BestMoves` as an observation, and the space that holds it."""

from typing import Any

import numpy as np
from gymnasium import spaces

from engine import RACK_SIZE, BestMoves, Rules

Observation = dict[str, Any]

_SAME = ("score", "equity", "placed", "kept", "boards", "board", "rack", "unseen", "scores")
_MOST = 2**30  # points: a rule file may give a tile any value


def observation(best: BestMoves) -> Observation:
    """These arrays as an environment shows them, so that a model can play on as a bot."""
    return {name: getattr(best, name) for name in _SAME} | {
        "action_mask": best.mask.astype(np.int8),
        "bag_size": best.bag_size.astype(np.int64),
        "stalled": best.stalled.astype(np.int64),
    }


def observation_space(rules: Rules, players: int, k: int) -> spaces.Dict:
    """For one game."""
    letters, board = len(rules.alphabet), (rules.rows, rules.columns)
    kinds, tiles = letters + 1, sum(rules.counts.values())
    return spaces.Dict(
        {
            "action_mask": spaces.MultiBinary(k),
            "score": spaces.Box(0, _MOST, (k,), np.int32),
            "equity": spaces.Box(-_MOST, _MOST, (k,), np.float32),
            "placed": spaces.Box(0, RACK_SIZE, (k,), np.int8),
            "kept": spaces.Box(0, RACK_SIZE, (k, kinds), np.int8),
            "boards": spaces.Box(-letters, letters, (k, *board), np.int8),
            "board": spaces.Box(-letters, letters, board, np.int8),
            "rack": spaces.Box(0, RACK_SIZE, (kinds,), np.int8),
            "unseen": spaces.Box(0, tiles, (kinds,), np.int16),
            "scores": spaces.Box(-_MOST, _MOST, (players,), np.int32),
            "bag_size": spaces.Discrete(tiles + 1),
            "stalled": spaces.Discrete(rules.stall_limit(players) + 1),
        }
    )
