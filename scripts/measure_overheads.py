"""What everything around the move search costs. Each ratio comes from alternating runs.

python scripts/measure_overheads.py [backends] [keeper] [numpy] [commands]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

import arena
from arena.entrants import Site
from arena.plan import Manifest, load_config
from arena.runner import Games, Referee, build_tables

MATCH: dict[str, Any] = {"rules": "classic", "bots": ["sharp", {"name": "copy", "use": "sharp"}]}


def job_for(settings: Mapping[str, Any]) -> tuple[Games, Manifest]:
    config = load_config(settings)
    manifest = config.manifest(Path())
    return Games.of(config, manifest.schedule()), manifest


def referee_for(job: Games) -> Referee:
    return Referee(job, {name: Site(entry) for name, entry in job.entries.items()})


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def backends() -> None:
    def speed(backend: str, workers: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            run = arena.run(MATCH, folder, games=10_000 * workers, backend=backend, workers=workers)
            return float(run.ratings["games_per_second"])

    def pinned() -> float:
        """Left free, one worker has its log written on the idle core, which two cannot."""
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {max(cores)})
        try:
            return speed("local", 1)
        finally:
            os.sched_setaffinity(0, cores)

    rounds = [(pinned(), speed("local", 1), speed("local", 2), speed("ray", 2)) for _ in range(9)]
    print("games a second: one core, one worker, two workers, two on Ray")
    print(np.array(rounds).round())
    core, one, two, ray = np.array(rounds).T
    ratios = {
        "two workers over one": two / one,
        "two cores over one": two / core,
        "Ray over local": ray / two,
    }
    for name, found in ratios.items():
        print(f"{name}: {np.median(found):.2f}, from {found.min():.2f} to {found.max():.2f}")


def speed_over(bot: object, base: object) -> float:
    """One bot's games a second over another's, in self-play through the referee."""
    jobs = [job_for(MATCH | {"format": "self_play", "bots": [b]})[0] for b in (base, bot)]
    referees = [referee_for(job) for job in jobs]

    def seconds(referee: Referee, first: int) -> float:
        tickets = range(first, first + 100)
        return cpu_seconds(
            lambda: build_tables(list(map(referee.play, tickets)), 1, referee.job.rules.alphabet)
        )

    ratios = [seconds(referees[0], n) / seconds(referees[1], n) for n in range(0, 5000, 100)]
    return statistics.median(ratios)


def keeper() -> None:
    print(f"keeper over sharp: {speed_over('keeper', 'sharp'):.2f}")
    static = {"use": "champion", "params": {"budget": 0}}
    print(f"champion with budget 0 over keeper: {speed_over(static, 'keeper'):.2f}")


def numpy() -> None:
    """Plays a second for the example bot, which ranks every play."""
    path = Path(__file__).parents[1] / "configs" / "example_bot.py"
    job, _ = job_for(MATCH | {"format": "self_play", "bots": [f"{path}:Hoarder"]})
    bot = referee_for(job).sites["Hoarder"].build(job.rules, job.lexicon, 2)
    plays, listing, ranking = 0, 0.0, 0.0
    for deal in range(200):
        game = arena.Game(job.rules, job.lexicon, deal=deal)
        while not game.over:
            started = time.process_time()
            plays += len(game.plays())
            listed = time.process_time()
            move = bot.choose(game.view())
            listing, ranking = listing + listed - started, ranking + time.process_time() - listed
            game.play(move)
    print(
        f"plays a second: {plays / listing:,.0f} listed, {plays / ranking:,.0f} listed and ranked"
    )


def commands() -> None:
    def seconds(arguments: list[str]) -> float:
        started = time.perf_counter()
        command = [str(Path(sys.executable).with_name("arena")), *arguments]
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - started

    for arguments in (["--help"], ["moves", "/".join(["13"] * 13) + " AEINRST/ 0/0 0"]):
        print(
            f"arena {arguments[0]}: {statistics.median(seconds(arguments) for _ in range(9)):.2f} s"
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (backends, keeper, numpy, commands)}
    for name in sys.argv[1:] or parts:
        parts[name]()
