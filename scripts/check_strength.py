"""The strength figures of docs/figures.md, and their chart.

python scripts/check_strength.py FOLDER [champion] [magpie] [duel] [ladder] [chart] [--magpie DIR]

The runs are kept in FOLDER, so a second call plays nothing. `chart` draws those of `champion` and
`magpie`.
"""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib import pyplot, ticker

import arena

SEED = 7301  # used for neither training nor tuning
ROOT = Path(__file__).parents[1]
QUICK = ["random", "basic", "better", "sharp", "keeper"]

Entry = dict[str, Any]
KEEPER = {"name": "keeper", "use": "keeper"}


class Match(NamedTuple):
    bot: Entry
    rival: Entry
    games: int
    effort: int


class Found(NamedTuple):
    ms_a_move: float
    wins: dict[str, float]


def champion(game_time: float | None = None, **params: Any) -> Entry:
    return {"name": "champion", "use": "champion", "params": params, "game_time": game_time}


def magpie(game_time: float | None = None) -> Entry:
    params = {"folder": options.magpie, "options": "-rit true"}
    entry = {"name": "magpie", "use": f"{ROOT}/configs/example_magpie.py:Magpie", "params": params}
    # Its searches overrun a short clock, which here costs it nothing.
    clock = {"game_time": game_time, "overtime": {"points": 0, "per": 60}}
    return entry | clock if game_time else entry


def matches(part: str) -> dict[str, Match]:
    return {
        "champion": {
            "Champion, budget 0": Match(champion(budget=0), KEEPER, 20_000, 1),
            "Champion, 0.1 s": Match(champion(0.1), KEEPER, 4000, 1),
            "Champion, 1.5 s": Match(champion(1.5), KEEPER, 600, 15),
        },
        "magpie": {
            "MAGPIE, static": Match(magpie(), KEEPER, 2000, 1),
            "MAGPIE, 1.5 s": Match(magpie(1.5), KEEPER, 200, 30),
        },
        "duel": {"Both 1.5 s": Match(champion(1.5), magpie(1.5), 300, 30)},
    }[part]


def play(name: str, bots: list[Any], games: int, **keys: Any) -> arena.Run:
    config = {"rules": "classic", "seed": SEED, "bots": bots, "games": games} | keys
    return arena.run(config, options.folder / name, backend="local", workers=options.workers)


def measure(name: str, match: Match) -> Found:
    run = arena.open_run(options.folder / name)
    rows = {row["name"]: row for row in run.ratings["ratings"]}
    times: dict[str, list[float]] = {each: [] for each in rows}
    seats = {row["game"]: row["bots"] for row in run.games.select(["game", "bots"]).to_pylist()}
    for move in run.moves.select(["game", "seat", "think_us"]).to_pylist():
        times[seats[move["game"]][move["seat"]]].append(move["think_us"] / 1000)
    (pair,), own = run.ratings["head_to_head"], times[match.bot["name"]]
    wins, spread = pair["win_rate"], pair["spread"]["value"]
    if pair["first"] != match.bot["name"]:
        wins = {"value": 1 - wins["value"], "low": 1 - wins["high"], "high": 1 - wins["low"]}
        spread = -spread
    print(
        f"{name} v {match.rival['name']}, {match.games:,} games:",
        "{value:.1%} ({low:.1%} to {high:.1%}),".format(**wins),
        f"spread {spread:+.1f},",
        *(f"{each} {sum(ms) / match.games:.2f} ms a game," for each, ms in times.items()),
        f"{sum(row['forfeits'] for row in rows.values())} forfeits",
        flush=True,
    )
    return Found(sum(own) / len(own), wins)


def play_matches(part: str) -> None:
    for name, match in matches(part).items():
        keys = {"luck": {"effort": match.effort}, "memory_mb": 6000}
        play(name, [match.bot, match.rival], match.games, **keys)
        measure(name, match)


def ladder() -> None:
    runs = [play("quick bots", QUICK, 1000)]
    runs += [play("Champion v Keeper", ["champion", "keeper"], 200)]
    runs += [thinkers := play("Champion v Master", ["champion", "master"], 300, luck=True)]
    print(f"Champion v Master: luck's factor {thinkers.ratings['luck']['factor']:.2f}")
    for row in arena.rate(runs, anchor="sharp", luck=True)["ratings"]:
        elo, low, high = (row[key] and round(row[key]) for key in ("elo", "low", "high"))
        print(f"{row['name']}: {elo} ({low} to {high})")


def chart() -> None:
    figure, axes = pyplot.subplots(figsize=(7.5, 4), layout="constrained")
    for part, colour in (("champion", "#1f63b5"), ("magpie", "#b5541f")):
        for name, match in matches(part).items():
            ms, wins = measure(name, match)
            bars = [[wins["value"] - wins["low"]], [wins["high"] - wins["value"]]]
            axes.errorbar(ms, wins["value"], bars, fmt="o", color=colour, capsize=3)
            label = name.replace(", ", "\n", 1)
            axes.annotate(label, (ms, wins["value"]), (8, -8), textcoords="offset points", size=8)
    axes.axhline(0.5, color="grey", linewidth=0.8)
    axes.set(xscale="log", xlabel="Milliseconds used a move", ylabel="Wins against Keeper")
    axes.margins(x=0.2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1, 0))
    figure.savefig(ROOT / "docs" / "strength.png", dpi=110)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "parts", nargs="+", choices=["champion", "magpie", "duel", "ladder", "chart"]
    )
    parser.add_argument("--magpie", default="~/MAGPIE")
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    for chosen in options.parts:
        if chosen in ("ladder", "chart"):
            {"ladder": ladder, "chart": chart}[chosen]()
        else:
            play_matches(chosen)
