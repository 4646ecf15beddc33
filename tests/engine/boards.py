"""Small games and positions for the engine's tests."""

import json
import os
import re
from pathlib import Path

from hypothesis import HealthCheck, settings

import engine.game.state
from engine import LATIN, Game, Lexicon, Position, Rules

RECORDS = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "data" / "positions.jsonl").read_text().splitlines()
]
WORDS = Lexicon(
    ["at", "ta", "as", "cat", "cats", "act", "acts", "scat", "tat", "tact", "attacks"], "few"
)
TILES = {"A": [10, 1], "C": [6, 3], "K": [2, 5], "S": [6, 1], "T": [10, 2], "Q": [4, 10]}


def examples(usual):
    """Hypothesis settings. ARENA_TEST_ROUNDS=N tries N times as many examples, and fresh ones."""
    rounds = int(os.environ.get("ARENA_TEST_ROUNDS", "1"))
    return settings(
        max_examples=usual * rounds,
        derandomize=rounds == 1,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )


def small_rules(board="......... ......... ....*.... ......... .........", **keys):
    return Rules.from_dict({"board": board.split(), "tiles": TILES, "players": [2, 4]} | keys)


def position(rules, rows, racks, scores=None, stalled=0):
    """`rows` maps a row's number, from 1, to its first squares, with dots for empty ones."""
    board = "/".join(rows.get(row + 1, "").ljust(rules.columns, ".") for row in range(rules.rows))
    board = re.sub(r"\.+", lambda run: str(len(run[0])), board)
    scores = scores or "/".join("0" for _ in racks.split("/"))
    return Position.from_cgp(f"{board} {racks} {scores} {stalled}", rules, WORDS)


def game(*args, **kwargs):
    return Game.from_position(position(*args, **kwargs))


def bag(game):
    return read_bag(game._state, game.rules.alphabet)


def listed(moves):
    return [(str(move), move.score) for move in moves]


pack, unpack = LATIN._pack, LATIN._unpack


def fill_bag(state, tiles):
    engine.game.state.fill_bag(state, tiles, LATIN)


def read_bag(state, alphabet=LATIN):
    return "".join(alphabet._texts[tile] for tile in state["bag"][0, : state["bag_size"][0]])
