"""What a seat in another process costs in a contest, and gains in batches, and what checking a bot
costs before a run.

    python scripts/measure_seats.py [ROUNDS]

Each pair of runs is played in turn, on one worker. Speeds are from the first game's end to the
last's, so they leave out starting the processes.
"""

import os
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from arena.backends import Workers
from arena.plan import load_config, place_of
from arena.tournament import Manner, checked, play_run

ROUNDS = int(sys.argv[1]) if sys.argv[1:] else 3
ENTRY = """
import time
from arena import Bot

class Entry(Bot):
    def __init__(self, seconds):
        self.seconds = seconds

    def choose(self, view):
        until = time.thread_time() + self.seconds
        move = (view.top() or ["-"])[0]
        while time.thread_time() < until:
            pass
        return move
"""
MODEL = """
import time
from arena import Bot

class Model(Bot):
    def __init__(self, batch):
        self.batch = batch

    def choose_many(self, views):
        best = views.best_moves(16)
        time.sleep(0.002)
        return best.mask.argmax(axis=1)
"""


def speed(**keys: Any) -> float:
    marks: list[tuple[float, int]] = []

    def progress(games: int) -> None:
        marks.extend([(time.monotonic(), games)] * bool(games))

    config = load_config({"rules": "classic", "backend": "local", "workers": 1} | keys)
    play_run(config, tempfile.mkdtemp(dir="."), Manner(progress=progress))
    return sum(games for _, games in marks[1:]) / (marks[-1][0] - marks[0][0])


def compare(title: str, base: dict[str, Any], other: dict[str, Any]) -> None:
    pairs = [(speed(**base), speed(**other)) for _ in range(ROUNDS)]
    first, second = map(statistics.median, zip(*pairs, strict=True))
    ratios = ", ".join(f"{b / a:.2f}" for a, b in pairs)
    print(f"{title}: {first:,.0f} and {second:,.0f} games a second. Ratios {ratios}", flush=True)


def checks() -> None:
    config = load_config({"bots": [{"use": "entry.py:Entry", "params": {"seconds": 0}}, "sharp"]})
    with closing(Workers(place_of({}))) as workers:
        marks = []
        for _ in range(6):  # the first also loads the engine
            checked(config, workers)
            marks.append(time.monotonic())
    print(f"Checking a quick bot: {np.median(np.diff(marks)):.2f} s", flush=True)


def kilobytes_in_flight(few: int = 16, many: int = 1024) -> float:
    """By how much the workers' peak memory grows with the batch."""

    def peak(batch: int) -> int:
        sizes = [0]

        def progress(games: int) -> None:
            if games:
                family = psutil.Process().children(recursive=True)
                sizes.append(sum(each.memory_full_info().pss for each in family))

        bots = [{"use": "model.py:Model", "params": {"batch": batch}}, "sharp"]
        config = load_config({"games": 3000, "bots": bots, "backend": "local", "workers": 1})
        play_run(config, tempfile.mkdtemp(dir="."), Manner(progress=progress))
        return max(sizes)

    return (peak(many) - peak(few)) / (many - few) / 1000


def main() -> None:
    Path("entry.py").write_text(ENTRY)
    Path("model.py").write_text(MODEL)
    checks()
    for seconds, games in ((0.001, 200), (0, 3000)):
        entry = {"use": "entry.py:Entry", "params": {"seconds": seconds}}
        match = {"games": games, "bots": [entry | {"name": name} for name in "ab"]}
        title = f"Open and in a contest, thinking for {seconds * 1000:g} ms"
        compare(title, match, match | {"contest": True})
    one, many = (
        {"games": games, "bots": [{"use": "model.py:Model", "params": {"batch": batch}}, "sharp"]}
        for batch, games in ((1, 150), (256, 5000))
    )
    compare("A model of 2 ms a call, alone and in batches of 256", one, many)
    print(f"A game in flight: {kilobytes_in_flight():.0f} kB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
