"""Measure the coverage of the intervals and the SPRT's error rates on simulated games.

    OMP_NUM_THREADS=1 python scripts/simulate_statistics.py [--effort 0.1] [--seed 1]

Prints the tables of docs/figures.md. The tests run a few of the same cases with fewer runs.
"""

import argparse
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import log_ndtr

from arena.stats import (
    BradleyTerry,
    Estimate,
    Finishes,
    Floats,
    Integers,
    Sprt,
    judge,
    meetings,
    rate_field,
)
from arena.stats.intervals import ELO_PER_LOG_ODDS, expected_score

FIRST_MOVE = 35.0


@dataclass(frozen=True)
class Field:
    """A tournament whose true ratings are known.

    A seat's performance is its rating plus Gumbel noise, which makes every pairwise finish
    follow Bradley–Terry exactly. A Gaussian copula ties the noise together within a deal.
    """

    elos: Sequence[float]
    games: int  # for each set of bots that meets
    seats: int = 2
    luck: float = 0.45  # the share of the noise that follows the seat: pairing cancels it
    form: float = 0.05  # the share that follows the bot on that deal: pairing doubles it
    gauntlet: bool = False  # only the tables that seat the last bot

    def play(self, rng: np.random.Generator) -> tuple[Integers, Integers, Integers]:
        """Each game's deal, and its bots and places by seat."""
        count, deal_count = len(self.elos), math.ceil(self.games / self.seats)
        tables = combinations(range(count), self.seats)
        seatings = [
            table[turn:] + table[:turn]
            for table in tables
            if count - 1 in table or not self.gauntlet
            for turn in range(self.seats)
        ]
        deals = np.repeat(np.arange(deal_count), len(seatings))
        bots = np.tile(seatings, (deal_count, 1))
        return deals, bots.astype(np.int16), self.places(deals, bots, rng)

    def places(self, deals: Integers, bots: Integers, rng: np.random.Generator) -> Integers:
        count, deal_count = len(self.elos), int(deals.max()) + 1
        noise = (
            math.sqrt(self.luck) * rng.normal(size=(deal_count, self.seats))[deals]
            + math.sqrt(self.form) * rng.normal(size=(deal_count, count))[deals[:, None], bots]
            + math.sqrt(1 - self.luck - self.form) * rng.normal(size=bots.shape)
        )
        performance = np.asarray(self.elos)[bots] - ELO_PER_LOG_ODDS * np.log(-log_ndtr(noise))
        performance[:, 0] += FIRST_MOVE
        places = 1 + (performance[:, None, :] > performance[:, :, None]).sum(axis=2)
        return np.asarray(places, np.int8)

    def rating(self, bot: int, anchor: int) -> float:
        is_match = len(self.elos) == 2
        return self.direct_elo(bot, anchor) if is_match else self.elos[bot] - self.elos[anchor]

    def direct_elo(self, one: int, other: int) -> float:
        """The true Elo of a head-to-head score, which the first move draws a little toward 0."""
        gap = self.elos[one] - self.elos[other]
        shifts = [FIRST_MOVE, -FIRST_MOVE] + [0.0] * (self.seats - 2)
        score = sum(expected_score(gap + shift) for shift in shifts) / self.seats
        return ELO_PER_LOG_ODDS * math.log(score / (1 - score))


def covers(estimate: Estimate, truth: float) -> bool:
    above = estimate.low is None or estimate.low <= truth
    return above and (estimate.high is None or truth <= estimate.high)


def coverage(field: Field, runs: int, seed: int) -> tuple[float, float, float]:
    """How often the truth is inside the ratings', head-to-head and first-move intervals.

    The anchor changes from run to run, so that every difference of two ratings is tried.
    """
    rng = np.random.default_rng(seed)
    ratings, direct, first_move = [], [], []
    for run in range(runs):
        deals, bots, places = field.play(rng)
        finishes = Finishes(deals, bots, places, len(field.elos))
        anchor = run % len(field.elos)
        for bot, estimate in enumerate(rate_field(finishes, {anchor: 0}).elos):
            if bot != anchor:
                ratings.append(covers(estimate, field.rating(bot, anchor)))
        first_move.append(covers(BradleyTerry(finishes).first_move(), FIRST_MOVE))
        for pair, meeting in meetings(finishes).items():
            direct.append(covers(judge(meeting.points).elo, field.direct_elo(*pair)))
    return float(np.mean(ratings)), float(np.mean(direct)), float(np.mean(first_move))


def pair_chances(elo: float, decisive: float) -> Floats:
    """The five outcomes of a pair when a share `decisive` ends 2–0 or 0–2 and 1% hold a tie."""
    edge = 2 * expected_score(elo) - 1
    return np.array([(decisive - edge) / 2, 0.005, 0.99 - decisive, 0.005, (decisive + edge) / 2])


def sprt_errors(
    settings: tuple[float, float, float, float], decisive: float, runs: int, seed: int
) -> tuple[float, float, float]:
    """The shares of wrong verdicts when H0 and when H1 is true, and the mean games to a verdict."""
    rng = np.random.default_rng(seed)
    wrong, games = {"H0": 0, "H1": 0}, 0
    for truth, elo in zip(wrong, settings[:2], strict=True):
        chances = pair_chances(elo, decisive)
        for _ in range(runs):
            test = Sprt(*settings)
            while test.verdict == "undecided":
                for half_points in rng.choice(5, 128, p=chances).tolist():
                    test.add(half_points)
            wrong[truth] += test.verdict != truth
            games += 2 * test.pairs
    return wrong["H0"] / runs, wrong["H1"] / runs, games / (2 * runs)


SIX, FOUR = (0, 30, 60, 100, 150, 220), (0, 40, 90, 160)
ORDINARY = [
    ("2 equal bots", Field((0, 0), 100), 3000),
    ("2 bots, 64% win rate", Field((0, 100), 100), 3000),
    ("2 bots, 85% win rate", Field((0, 300), 100), 3000),
    ("2 bots, pairs correlated positively", Field((0, 100), 100, luck=0, form=0.6), 3000),
    ("2 bots that seldom differ", Field((0, 5), 1000, luck=0.995, form=0), 2000),
    ("2 bots, 53% win rate", Field((0, 20), 10_000), 2000),
    ("2 bots, 99% win rate", Field((0, 800), 10_000), 2000),
    ("6 bots", Field(SIX, 20), 1000),
    ("6 bots", Field(SIX, 100), 1000),
    ("6 bots, pairings correlated positively", Field(SIX, 100, luck=0.1, form=0.5), 1000),
    ("6 bots", Field(SIX, 10_000), 300),
    ("30 bots", Field(range(0, 900, 30), 100), 1200),
    ("3 seats, 4 bots", Field(FOUR, 100, seats=3), 1000),
    ("4 seats, 4 bots", Field(FOUR, 100, seats=4), 2000),
    ("4 seats, 4 bots", Field(FOUR, 10_000, seats=4), 600),
]
LOPSIDED = [
    ("2 bots, 64% win rate", Field((0, 100), 10), 1000),
    ("2 bots, 92% win rate", Field((0, 425), 100), 1000),
    ("2 bots, 96% win rate", Field((0, 550), 100), 1000),
    ("2 bots, 96%, correlated positively", Field((0, 550), 100, luck=0, form=0.9), 1000),
    ("2 bots, 99% win rate", Field((0, 800), 100), 1000),
    ("2 bots, 99.95% win rate", Field((0, 1320), 10_000), 500),
    ("5 bots, each 99% against the next", Field(range(0, 4000, 800), 100), 500),
    ("4 close bots and 1 far below", Field((-900, *FOUR), 100), 500),
    ("gauntlet of 1 far above 4", Field((*FOUR, 750), 100, gauntlet=True), 500),
    ("4 seats, 1 bot far above 3", Field((0, 40, 90, 800), 100, seats=4), 500),
]
TESTS = [
    ((0, 10, 0.05, 0.05), 0.36, 600),
    ((0, 10, 0.05, 0.05), 0.05, 2000),
    ((0, 30, 0.05, 0.05), 0.36, 2000),
    ((-20, 20, 0.01, 0.1), 0.36, 2000),
    ((0, 100, 0.05, 0.05), 0.36, 4000),
]


def main() -> None:
    parser = argparse.ArgumentParser(description="Check the statistics on simulated games.")
    parser.add_argument("--effort", type=float, default=1.0, help="scales the number of runs")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for cases in (ORDINARY, LOPSIDED):
        print("| Field | Games a table | Runs | Ratings | Head to head | First move |")
        print("|---|--:|--:|--:|--:|--:|")
        for index, (name, field, runs) in enumerate(cases):
            runs = math.ceil(runs * options.effort)
            shares = coverage(field, runs, 100 * options.seed + index)
            cells = " | ".join(f"{share:.1%}" for share in shares)
            print(f"| {name} | {field.games:,} | {runs:,} | {cells} |", flush=True)
        print()
    print("| elo0, elo1 | alpha, beta | Decisive pairs | Runs | False H1 | False H0 | Mean games |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for index, (settings, decisive, runs) in enumerate(TESTS):
        runs = math.ceil(runs * options.effort)
        *errors, games = sprt_errors(settings, decisive, runs, 100 * options.seed + index)
        cells = " | ".join(f"{e:.1%} ±{1.96 * math.sqrt(e * (1 - e) / runs):.1%}" for e in errors)
        label = "{}, {} | {}, {}".format(*settings)
        print(f"| {label} | {decisive:.0%} | {runs:,} | {cells} | {games:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
