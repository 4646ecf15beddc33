"""For docs/figures.md: python scripts/check_tuning.py [pool|tiles|levels|vocabulary]..."""

import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import arena
from arena.plan import load_config
from arena.studies import tune

CONFIGS = Path(__file__).parents[1] / "configs"
TILES = f"{CONFIGS}/example_tiles.py:Tiles"
FRESH = 7015  # a seed that nothing is tuned on


def tuned(config: str, target: Sequence[float] = (), **options: int) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        loaded = load_config(CONFIGS / config, {"backend": "local", **options})
        tuning = tune(loaded, Path(folder), target).tuning
    assert tuning
    return [level.params or {} for level in tuning.levels]


def elo(bot: dict[str, Any], other: dict[str, Any], rules: str, games: int) -> str:
    bots = [other | {"name": "other"}, bot | {"name": "bot"}]
    with arena.Pool(backend="local") as workers:
        run = workers.run({"bots": bots}, rules=rules, games=games, seed=FRESH)
    row = next(row for row in run.ratings["ratings"] if row["name"] == "bot")
    return f"{row['elo']:+.1f} ({row['low']:+.1f} to {row['high']:+.1f})"


def pool() -> None:
    """A short match and its ratings, over a thirtieth of a match thirty times as long."""
    for backend in ("local", "ray"):
        with arena.Pool(backend=backend) as workers:

            def seconds(games: int, seed: int) -> float:
                started = time.perf_counter()
                _ = workers.run({"bots": ["sharp", "better"]}, games=games, seed=seed).ratings
                return time.perf_counter() - started

            seconds(4000, 0)
            ratios = [
                30
                * statistics.fmean(seconds(200, 10 * n + k) for k in range(10))
                / seconds(6000, n)
                for n in range(7)
            ]
        print(
            f"{backend}: {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        )


def tiles() -> None:
    best = {"use": TILES, "params": tuned("tune.yaml", games=400_000, seed=100)[0]}
    print("best known:", best["params"], elo(best, {"use": "sharp"}, "classic", 40_000), flush=True)
    for seed in (1, 2, 3):
        found = {"use": TILES, "params": tuned("tune.yaml", seed=seed)[0]}
        print(found["params"], elo(found, best, "classic", 40_000), flush=True)


def levels() -> None:
    targets = [-100, -250, -500]
    for target, params in zip(targets, tuned("level.yaml", targets), strict=True):
        found = {"use": "better", "params": params}
        print(target, found["params"], elo(found, {"use": "sharp"}, "lexeme", 80_000), flush=True)


def vocabulary() -> None:
    """Sharp's moves a second with one word in three, and with all but one, over its usual."""
    words = list(arena.Lexicon.load())
    with tempfile.TemporaryDirectory() as folder, arena.Pool(backend="local", workers=1) as workers:

        def pace(**keys: str) -> float:
            bots = [{"name": "a", "use": "sharp", **keys}, "sharp"]
            games = workers.run({"bots": bots}, games=1000).games.to_pylist()
            seats = [(game, game["bots"].index("a")) for game in games]
            return float(
                sum(g["turns"][n] for g, n in seats) / sum(g["think_us"][n] for g, n in seats)
            )

        for name, known in (("a third", words[::3]), ("all but one", words[1:])):
            (path := Path(folder, name)).write_text("\n".join(known))
            ratios = [pace(vocabulary=str(path)) / pace() for _ in range(7)]
            print(
                f"{name}: {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
            )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (pool, vocabulary, levels, tiles)}
    for name in sys.argv[1:] or parts:
        parts[name]()
