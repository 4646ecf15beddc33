"""What the arrays of the best moves cost beside the search, and the environments' speed.

    python scripts/measure_arrays.py

The same positions go through each way in turn, 256 at a time and each from another game, as a
batched bot meets them. Every array is made. Times are this process's CPU time.
"""

import statistics
import time
from collections.abc import Callable

import numpy as np

from arena import Game, Leaves, Views, rl
from engine.game.search import SEARCHER
from engine.kernels.layout import PLAY_COLUMNS
from engine.kernels.search.best_plays import find_best_plays
from engine.leaves.leaves import subset_values

BATCH, K, ROUNDS = 256, 16, 9
LEAVES = Leaves.load("classic")


def batches() -> list[Views]:
    games, found = [Game("classic", deal=deal) for deal in range(BATCH)], []
    while games := [game for game in games if not game.over]:
        found.append(Views([game.copy().view() for game in games]))
        for game in games:
            game.play(game.view().best_move(LEAVES))
    return found


def search_alone(views: Views) -> None:
    """The two kernels, with nothing made of what they find."""
    rows = np.empty((K, PLAY_COLUMNS), np.int64)
    for view in views:
        game = view._live
        values = subset_values(LEAVES, game._state, view._seat, game._alphabet)
        find_best_plays(game._state, game._tables, view._seat, values, *SEARCHER[:3], rows)


WAYS: dict[str, Callable[[Views], object]] = {
    "the search alone": search_alone,
    "views.best_moves": lambda views: views.best_moves(K, LEAVES).boards,
    "view.best_moves": lambda views: [view.best_moves(K, LEAVES).boards for view in views],
    "view.top": lambda views: [view.top(K, LEAVES) for view in views],
}


def vector_steps(opponent: str, steps: int = 60) -> float:
    envs = rl.VectorEnv("classic", BATCH, opponent, K)
    envs.reset(seed=0)
    started = time.process_time()
    for _ in range(steps):
        envs.step(np.zeros(BATCH, int))
    return steps * BATCH / (time.process_time() - started)


def turn_steps(games: int = 200) -> float:
    env, steps, started = rl.env("classic", 2, K), 0, time.process_time()
    for seed in range(games):
        env.reset(seed=seed)
        while not env.last()[2]:
            env.step(0)
            steps += 1
    return steps / (time.process_time() - started)


def main() -> None:
    work = batches()
    seconds: dict[str, list[float]] = {name: [] for name in WAYS}
    for _ in range(ROUNDS):
        for name, way in WAYS.items():
            started = time.process_time()
            for views in work:
                way(views)
            seconds[name].append(time.process_time() - started)
    for name, taken in seconds.items():
        each = statistics.median(taken) / sum(map(len, work)) * 1e6
        ratio = np.median(np.divide(taken, seconds["the search alone"]))
        print(f"{name:18} {each:6.1f} µs a position, {ratio:.2f} times the search")
    for opponent in ("keeper", "better"):
        print(f"VectorEnv against {opponent}: {vector_steps(opponent):,.0f} steps a second")
    print(f"PettingZoo: {turn_steps():,.0f} steps a second")


if __name__ == "__main__":
    main()
