"""What the engine's work costs, in a unit that moves with the machine.

A shared machine's speed wanders by far more than a regression, so each piece of work is timed
against a fixed **yardstick** just before it. Where a process's tables happen to lie in memory
matters too, so each round has a process of its own.
"""

import os
from collections.abc import Callable
from contextlib import closing
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median
from time import process_time

import numpy as np

from arena.entrants import Site
from arena.plan import Config
from arena.runner import Games, Referee, build_tables
from arena.system import Fork, Helper, Janitor
from engine import Game

ROUNDS = 12
_SLICES = 5
_MOST_GAMES = 30  # in a slice


def measure_costs(config: Config) -> dict[str, list[float]]:
    """For a config of self-play: each kind of work's cost in each round."""
    job = Games.of(config, config.manifest(Path()).schedule())
    with closing(Helper(__name__, os.environ)) as helper:
        helper.link.send(job)
        rounds = [helper.link.recv() for _ in range(ROUNDS)]
    return {name: [each[name] for each in rounds] for name in rounds[0]}


def serve(link: Connection, janitor: Janitor) -> None:
    job, answer = link.recv(), os.dup(link.fileno())  # a fork closes the link itself
    for _ in range(ROUNDS):
        Fork(lambda: Connection(answer).send(_round(job))).end(patience=600)


def _round(job: Games) -> dict[str, float]:
    referee = Referee(job, {name: Site(entry) for name, entry in job.entries.items()})
    size, yardstick = min(_MOST_GAMES, max(1, len(job.schedule) // 100)), _yardstick()
    ratios: dict[str, list[float]] = {"a logged game": [], "listing plays": []}

    def play(first: int) -> None:
        records = [referee.play(first + number) for number in range(size)]
        build_tables(records, job.schedule.seed, job.rules.alphabet)

    def list_plays(first: int) -> None:
        for deal in range(first, first + -(-size // 6)):
            game = Game(job.rules, job.lexicon, job.rules.players[0], deal=deal)
            while not game.over:
                game.play((game.plays() or ["-"])[0])

    for first in range(0, (1 + _SLICES) * size, size):
        for found, work in zip(ratios.values(), (play, list_plays), strict=True):
            before, taken = _seconds(yardstick), _seconds(partial(work, first))
            after = _seconds(yardstick)
            found.append(2 * taken / (before + after))
    # The first slice warms up. Its games are the same in every round, and so are each later one's.
    return {name: round(median(found[1:]) / size, 5) for name, found in ratios.items()}


def _yardstick() -> Callable[[], object]:
    """Like the engine, it interprets, mispredicts branches, and misses the cache."""
    table = np.random.default_rng(0).integers(1 << 21, size=1 << 21)
    places = [table[:100_000]]

    def work() -> object:
        places[0] = table[places[0]] ^ table[:100_000]
        return sorted({str(number): number for number in places[0][:12_000].tolist()})

    return work


def _seconds(work: Callable[[], object]) -> float:
    started = process_time()
    work()
    return process_time() - started
