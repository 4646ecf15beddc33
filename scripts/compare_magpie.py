"""Games a second against MAGPIE, in alternating runs pinned to one core.

    python scripts/compare_magpie.py PATH_TO_MAGPIE [--bot keeper] [--cpu-time]

The path is a checkout with `bin/magpie` built for release. Its data folder must hold ENABLE as
the lexicon named by --lexicon, with a word map. Against Sharp, that lexicon's leaves must be zeros,
so that both sides take the highest score. Against Keeper they are MAGPIE's own, with a rack table
(`convert klvwmp2rit`).

Arena plays through its public bot API and writes its full log, all on that one core. Its clock
runs from its worker being ready until the last shard is on disk. MAGPIE is charged only its user
CPU time, less that of a run of two games: reading the rack table takes the system anything from
1 to 12 s, which no subtraction would remove. On a busy machine give --cpu-time, which charges
Arena the user and system time of all its processes in that stretch, in place of the clock.

Both games of a pair are played, but the second may find caches warm. So Arena is also timed with
each deal played once, as MAGPIE plays them, and like that with a user's bot that has a `choose`.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any
from unittest.mock import patch

import psutil

import arena
from arena.plan import load_config
from arena.tournament import Manner, play_run
from arena.tournament.driver import Driver

ASKED = """
from arena import Bot

class Sharp(Bot):
    def choose(self, view):
        plays = view.top(1)
        return plays[0] if plays else self.swap_or_pass(view)

class Keeper(Bot):
    def run_start(self, view):
        self.leaves = view.leaves

    def choose(self, view):
        return view.best_move(self.leaves)
"""


def magpie_seconds(folder: Path, lexicon: str, bot: str, games: int, seed: int) -> float:
    command = ["bin/magpie", "autoplay", "games", str(games), "-lex", lexicon, "-seed", str(seed)]
    command += ["-threads", "1", "-wmp", "true", "-savesettings", "false"]
    command += ["-rit", "true"] * (bot == "keeper")
    started = os.times().children_user
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    if f"Games Played: {games}\n" not in done.stdout:
        raise SystemExit(f"MAGPIE did not play {games} games:\n{done.stdout}{done.stderr}")
    return os.times().children_user - started


def cpu_seconds() -> float:
    """Of this process and all that it started, living or ended."""
    own = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in [own, *own.children(recursive=True)])


def arena_speed(config: dict[str, object], cpu_time: bool) -> float:
    marks: list[float] = []
    play = Driver.play

    def on_reply(games: int) -> None:
        if not marks:  # the worker is ready
            marks.append(cpu_seconds())

    def play_and_mark(*arguments: Any) -> None:
        play(*arguments)
        marks.append(cpu_seconds())

    with tempfile.TemporaryDirectory() as folder, patch.object(Driver, "play", play_and_mark):
        place = {"backend": "local", "workers": 1}
        play_run(load_config(config | place), folder, Manner(progress=on_reply))
        run = arena.open_run(folder)
        by_clock = float(run.ratings["games_per_second"])
        return len(run.games) / (marks[1] - marks[0]) if cpu_time else by_clock


def compare(options: argparse.Namespace, asked: str) -> None:
    bot, games = options.bot, options.games
    ways: dict[str, dict[str, object]] = {
        "Paired": {"bots": [bot, {"name": "copy", "use": bot}]},
        "Unpaired": {"format": "self_play", "bots": [bot]},
        "With choose": {"format": "self_play", "bots": [asked]},
    }
    ratios: dict[str, list[float]] = {name: [] for name in ways}
    print(*(f"{name:>12}" for name in ["MAGPIE", *ways]))
    for seed in range(1, options.rounds + 1):
        common = {"rules": "classic", "games": games, "seed": seed}
        start_up = magpie_seconds(options.magpie, options.lexicon, bot, 2, seed)
        seconds = magpie_seconds(options.magpie, options.lexicon, bot, games + 2, seed)
        theirs = games / (seconds - start_up)
        ours = {name: arena_speed(common | way, options.cpu_time) for name, way in ways.items()}
        for name, speed in ours.items():
            ratios[name].append(speed / theirs)
        print(*(f"{speed:12.0f}" for speed in [theirs, *ours.values()]), flush=True)
    for name, found in ratios.items():
        spread = f"{min(found):.2f} to {max(found):.2f}"
        print(f"{name}: median {statistics.median(found):.2f} times MAGPIE, from {spread}.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("magpie", type=Path)
    parser.add_argument("--lexicon", default="CSW21", help="MAGPIE takes only names that it knows")
    parser.add_argument("--bot", choices=["sharp", "keeper"], default="sharp")
    parser.add_argument("--games", type=int, default=5000)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--cpu-time", action="store_true")
    options = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "asked.py")).write_text(ASKED)
        compare(options, f"{file}:{options.bot.title()}")


if __name__ == "__main__":
    main()
