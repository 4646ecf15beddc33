"""The figures of docs/figures.md: python scripts/check_analysis.py [PART]...

ladder: the default analyst's losses against the real spreads. close: the same for Champion with no
budget and Keeper, and its speed. seats: its chances with four seats. itself: what a simulating
analyst charges Champion, which searches as it does, and Keeper.
"""

import json
import subprocess
import sys
import tempfile
import time
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq

import arena

LADDER = ["keeper", "sharp", "better", "basic"]
FOUR = [{"name": f"{use} {n}", "use": use} for use in ("keeper", "sharp") for n in (1, 2)]
BUDGET = 1000


def analysed(folder: Path, config: dict[str, Any], *options: str) -> tuple[arena.Run, Any, float]:
    run = arena.run({"rules": "classic", "seed": 7019} | config, folder, backend="local", workers=1)
    command = [
        sys.executable,
        "-m",
        "arena",
        "analyze",
        str(folder),
        "--json",
        "--workers=1",
        *options,
    ]
    started = time.perf_counter()
    found = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    seconds = time.perf_counter() - started
    for bot in found["bots"]:
        print("{}: {value:.1f} ({low:.1f} to {high:.1f})".format(bot["name"], **bot["loss"]))
    return run, {bot["name"]: bot["loss"]["value"] for bot in found["bots"]}, seconds


def against_spreads(run: arena.Run, losses: dict[str, float]) -> None:
    games = [dict(zip(row["bots"], row["scores"], strict=True)) for row in run.games.to_pylist()]
    for better, worse in combinations(sorted(losses, key=losses.__getitem__), 2):
        spread = np.mean([g[better] - g[worse] for g in games if {better, worse} == set(g)])
        print(f"{better} v {worse}: by loss {losses[worse] - losses[better]:+.0f}, {spread:+.0f}")


def ladder(folder: Path) -> None:
    run, losses, _ = analysed(folder, {"bots": LADDER, "games": 40})
    against_spreads(run, losses)


def close(folder: Path) -> None:
    champion = {"use": "champion", "params": {"budget": 0}}
    run, losses, seconds = analysed(folder, {"bots": [champion, "keeper"], "games": 300})
    against_spreads(run, losses)
    print(f"300 games in {seconds:.0f} s")


def seats(folder: Path) -> None:
    run, _, _ = analysed(folder, {"bots": FOUR, "players": 4, "games": 48})
    games = run.games.to_pylist()
    firsts = {row["game"]: np.equal(row["places"], 1) for row in games}
    grades = pq.read_table(folder / "grades", columns=["game", "seat", "win"]).to_pylist()
    said = np.array([row["win"] for row in grades])
    won = np.array([firsts[row["game"]][row["seat"]] / firsts[row["game"]].sum() for row in grades])
    print(f"four seats: {said.mean():.1%} said, {won.mean():.1%} won")
    for fifth in range(5):
        inside = np.minimum(said * 5, 4).astype(int) == fifth
        print(f"  {said[inside].mean():.1%} said, {won[inside].mean():.1%} won")


def itself(folder: Path) -> None:
    champion = {"use": "champion", "params": {"budget": BUDGET}}
    analysed(folder, {"bots": [champion, "keeper"], "games": 60}, "--budget", str(BUDGET))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (ladder, close, seats, itself)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch, "run"))
