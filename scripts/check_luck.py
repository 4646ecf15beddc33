"""What taking out the luck gains, and whether its intervals and tests are right, on real games.

python scripts/check_luck.py FOLDER [factors] [long]

The runs are kept in FOLDER, so a second call plays nothing.
"""

import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

import arena
from arena.luck import LuckMeter
from arena.ratings.columns import COLUMNS, LUCK_COLUMNS, by_seat
from arena.ratings.fitting import rate
from arena.ratings.sequential import pair_luck, pair_points
from arena.stats import Sprt
from arena.store import StoredRun
from engine import usual_evaluation

SEED = 7001  # not among those that the constants were fitted on
LONG = 10_000
SMALL_MATCH = 100
TESTS, TEST_WIDTH = 500, 30
USUAL: dict[str, Any] = {
    "rules": "classic",
    "bots": ["keeper", "sharp"],
    "seed": SEED,
}
MATCHES: dict[str, dict[str, Any]] = {
    "effort 30": {"games": 1000, "luck": {"effort": 30}},
    "effort 1": {"games": 1000},
    "lexeme": {"rules": "lexeme", "games": 1000},
    "four seats": {"players": 4, "bots": ["keeper", "sharp", "better", "basic"], "games": 1000},
}


def play(folder: Path, name: str, **keys: Any) -> arena.Run:
    config = USUAL | keys
    run = arena.run(config, folder / name, backend="local", workers=1, luck=True)
    luck = run.ratings["luck"]
    print(
        f"{name}: {len(run.games):,} games, wins {luck['factor']:.2f}, "
        f"spread {luck['spread_factor']:.2f}, luck's share {luck['luck_share']:.0%}",
        flush=True,
    )
    return run


def factors(folder: Path) -> None:
    for name, keys in MATCHES.items():
        play(folder, name, **keys)


def long(folder: Path) -> None:
    run = play(folder, "keeper v sharp", games=LONG)._stored
    cost(run)
    games = run.read("games", COLUMNS + LUCK_COLUMNS).sort_by("deal").combine_chunks()
    for column in LUCK_COLUMNS:
        by_deal = by_seat(games, column).reshape(LONG // 2, 2, -1).mean(axis=1)
        errors = 1.96 * by_deal.std(axis=0) / np.sqrt(len(by_deal))
        print(f"mean {column}: {by_deal.mean(axis=0).round(4)} ± {errors.round(4)}")
    coverage(games)
    sequential_tests(games)


def cost(run: StoredRun) -> None:
    meter = LuckMeter(
        run.rules, run.lexicon, usual_evaluation(run.rules, run.lexicon, 2), run.book, 1
    )
    name = max(run.shards, key=lambda shard: len(run.shard("games", shard, ["game"])))
    games, moves = run.shard("games", name), run.shard("moves", name)
    started = time.process_time()
    meter.measure(games, moves)
    print(f"{(time.process_time() - started) / len(games) * 1e3:.1f} ms of CPU a game")


def coverage(games: pa.Table) -> None:
    def figures(table: pa.Table) -> list[Any]:
        standings = rate(table)
        (pair,), sign = standings.head_to_head, 1 if standings.ratings[0].name == "keeper" else -1
        keeper = next(row for row in standings.ratings if row.name == "keeper")
        return [(1, keeper.estimate), (sign, pair.elo), (sign, pair.spread)]

    truths = [sign * each.value for sign, each in figures(games.drop_columns(LUCK_COLUMNS))]
    held = [
        [
            (each.low or -np.inf) <= sign * truth <= (each.high or np.inf)
            for (sign, each), truth in zip(
                figures(games.slice(at, SMALL_MATCH)), truths, strict=True
            )
        ]
        for at in range(0, len(games), SMALL_MATCH)
    ]
    shares = ", ".join(f"{share:.1%}" for share in np.mean(held, axis=0))
    print(f"{len(held)} matches hold the plain rating, head-to-head Elo and spread in {shares}")


def sequential_tests(games: pa.Table) -> None:
    """Each test draws its deals at random from the long match, whose plain result is the truth."""
    truth = rate(games.drop_columns(LUCK_COLUMNS)).head_to_head[0].elo.value
    points, luck = pair_points(games, "keeper")[1].tolist(), pair_luck(games, "keeper")
    for kind in ("plain", "adjusted"):
        rng, lengths, wrong = np.random.default_rng(1), [], []
        for true, elo0 in (("H0", truth), ("H1", truth - TEST_WIDTH)):
            verdicts: list[str] = []
            for _ in range(TESTS):
                test = Sprt(elo0, elo0 + TEST_WIDTH, 0.05, 0.05)
                while test.verdict == "undecided":
                    deal = int(rng.integers(len(points)))
                    test.add(points[deal], luck[deal] if kind == "adjusted" else None)
                verdicts.append(test.verdict)
                lengths.append(2 * test.pairs)
            wrong.append(f"{1 - verdicts.count(true) / TESTS:.1%} wrong under {true}")
        print(f"{kind} SPRT: {np.mean(lengths):.0f} games, {', '.join(wrong)}", flush=True)


if __name__ == "__main__":
    (home := Path(sys.argv[1]).absolute()).mkdir(parents=True, exist_ok=True)
    for check in sys.argv[2:] or ["factors", "long"]:
        {"factors": factors, "long": long}[check](home)
