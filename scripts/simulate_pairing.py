"""Set adaptive pairing against a round robin, on simulated games between 40 bots.

    OMP_NUM_THREADS=1 python scripts/simulate_pairing.py [--runs 200] [--seed 1]

Prints the table of docs/figures.md. Every table has deals of its own, in both formats.
"""

import argparse
from collections import Counter
from itertools import combinations
from typing import NamedTuple

import numpy as np
from simulate_statistics import Field, covers

from arena.stats import Finishes, Floats, Integers, next_round, points_between, rate_field

BOTS, SEATS = 40, 2
PAIRS = list(combinations(range(BOTS), SEATS))

Games = tuple[Integers, Integers, Integers]  # deals, bots and places


class Case(NamedTuple):
    spread: float  # the standard deviation of the true ratings
    find: str  # `order`, `best`, or nothing for a round robin
    games: int


CASES = [
    Case(500, "", 15_600),
    Case(500, "", 31_200),
    Case(500, "order", 15_600),
    Case(30, "", 15_600),
    Case(30, "", 46_800),
    Case(30, "best", 15_600),
]


def play(
    elos: Floats, tables: Counter[tuple[int, ...]], first: int, rng: np.random.Generator
) -> Games:
    each = np.repeat(list(tables), list(tables.values()), axis=0)
    deals = np.tile(np.arange(len(each)), SEATS)
    bots = np.concatenate([np.roll(each, turn, axis=1) for turn in range(SEATS)])
    return first + deals, bots, Field(elos.tolist(), 0).places(deals, bots, rng)


def tournament(case: Case, elos: Floats, rng: np.random.Generator) -> Finishes:
    budget, dealt, rounds = case.games // SEATS, 0, []
    points = np.zeros((BOTS, BOTS))
    while dealt < budget:
        if case.find:
            tables, _ = next_round(points, SEATS, dealt, budget, case.find == "best", rng)
        else:
            tables = Counter(dict.fromkeys(PAIRS, budget // len(PAIRS)))
        rounds.append(play(elos, tables, dealt, rng))
        points += points_between(Finishes(*rounds[-1], BOTS))
        dealt += tables.total()
    deals, bots, places = map(np.concatenate, zip(*rounds, strict=True))
    return Finishes(deals, bots, places, BOTS)


def measure(case: Case, seed: int, run: int) -> tuple[float, float, float]:
    """The percent of pairs in the wrong order, the winner's Elo below the best, and the percent of
    intervals that hold the truth. The cases of one spread share their fields."""
    rng = np.random.default_rng([seed, run])
    elos, anchor = rng.normal(0, case.spread, BOTS), run % BOTS
    rated = rate_field(tournament(case, elos, rng), {anchor: elos[anchor]}).elos
    found = np.array([each.value for each in rated])
    wrong = np.mean([(found[a] - found[b]) * (elos[a] - elos[b]) < 0 for a, b in PAIRS])
    covered = [covers(rated[bot], elos[bot]) for bot in range(BOTS) if bot != anchor]
    return 100 * float(wrong), elos.max() - elos[found.argmax()], 100 * float(np.mean(covered))


def main() -> None:
    parser = argparse.ArgumentParser(description="Check adaptive pairing on simulated games.")
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print(
        "| Spread | Format | Games | Pairs in the wrong order, % | Winner below the best, Elo "
        "| Coverage, % |"
    )
    print("|--:|---|--:|--:|--:|--:|")
    for case in CASES:
        runs = np.array([measure(case, options.seed, run) for run in range(options.runs)])
        errors = 1.96 * runs.std(axis=0, ddof=1) / np.sqrt(len(runs))
        cells = (
            f"{mean:.2f} ±{error:.2f}"
            for mean, error in zip(runs.mean(axis=0), errors, strict=True)
        )
        name = f"`find: {case.find}`" if case.find else "Round robin"
        print(f"| {case.spread} | {name} | {case.games:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
