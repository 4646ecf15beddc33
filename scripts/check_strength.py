"""The strength figures of docs/figures.md: python scripts/check_strength.py PART... [--magpie DIR]

keeper: the bots that think, against Keeper. magpie: against MAGPIE's static player.
ladder: every built-in bot.
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import arena

SEED = 7201  # used for neither training nor tuning
ADAPTER = Path(__file__).parents[1] / "configs" / "example_magpie.py"
QUICK = ["random", "basic", "better", "sharp", "keeper"]

Entry = dict[str, Any]


def thinker(name: str, budget: int) -> Entry:
    return {"name": name, "use": name, "params": {"budget": budget}}


def play(folder: Path, bots: list[Any], games: int, **keys: Any) -> arena.Run:
    config = {"rules": "classic", "seed": SEED, "bots": bots, "games": games} | keys
    return arena.run(config, tempfile.mkdtemp(dir=folder), backend="local", workers=1)


def match(folder: Path, bot: Entry, rival: Entry, games: int, effort: int) -> None:
    run = play(folder, [bot, rival], games, luck={"effort": effort})
    (pair,), times = run.ratings["head_to_head"], {bot["name"]: 0.0, rival["name"]: 0.0}
    seats = {row["game"]: row["bots"] for row in run.games.select(["game", "bots"]).to_pylist()}
    for move in run.moves.select(["game", "seat", "think_us"]).to_pylist():
        times[seats[move["game"]][move["seat"]]] += move["think_us"] / 1000 / games
    wins = "{value:.1%} ({low:.1%} to {high:.1%})".format(**pair["win_rate"])
    spent = ", ".join(f"{name} {ms:.1f} ms a game" for name, ms in times.items())
    lost = sum(row["forfeits"] for row in run.ratings["ratings"])
    print(f"{bot} v {rival['name']}, {games:,} games: {pair['first']} {wins}")
    print(f"  spread {pair['spread']['value']:+.1f}, {spent}, {lost} forfeits", flush=True)
    print(f"  luck's factor {run.ratings['luck']['factor']:.2f}")


def keeper(folder: Path) -> None:
    rival = {"name": "keeper", "use": "keeper"}
    match(folder, thinker("champion", 0), rival, 4000, 1)
    match(folder, {"name": "champion", "use": "champion", "game_time": 0.2}, rival, 1600, 3)


def magpie(folder: Path, checkout: str) -> None:
    rival = {"name": "magpie", "use": f"{ADAPTER}:Magpie", "params": {"folder": checkout}}
    match(folder, {"name": "champion", "use": "champion", "game_time": 0.2}, rival, 800, 3)


def ladder(folder: Path) -> None:
    runs = [play(folder, QUICK, 200)]
    runs += [play(folder, [thinker(name, 1000), "keeper"], 100) for name in ("master", "champion")]
    for row in arena.rate(runs, anchor="sharp", luck=True)["ratings"]:
        elo, low, high = (row[key] and round(row[key]) for key in ("elo", "low", "high"))
        print(f"{row['name']}: {elo} ({low} to {high})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=["keeper", "magpie", "ladder"])
    parser.add_argument("--magpie", default="~/MAGPIE")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.parts:
            if part == "magpie":
                magpie(Path(scratch), options.magpie)
            else:
                {"keeper": keeper, "ladder": ladder}[part](Path(scratch))
