"""Seeding the generators that a bot may use without asking: `random` and `numpy.random`."""

import random

import numpy as np

from engine import hash_to_int

latest = 0  # for a bot in another process. It is far too short to give the run's seed away


def seed_for_start(seed: int) -> None:
    seed_globals(hash_to_int("start", seed) % 2**32)


def seed_for_game(seed: int, deal: int) -> None:
    seed_globals(hash_to_int("global", seed, deal) % 2**32)


def seed_globals(number: int) -> None:
    global latest
    random.seed(latest := number)
    np.random.seed(number)
