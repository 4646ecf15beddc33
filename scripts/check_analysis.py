"""The analyst's figures in docs/figures.md: python scripts/check_analysis.py [close] [seats]"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq

import arena

FOUR = [{"name": f"{use} {n}", "use": use} for use in ("keeper", "sharp") for n in (1, 2)]


def analysed(folder: Path, config: dict[str, Any]) -> arena.Run:
    run = arena.run({"rules": "classic", "seed": 7019} | config, folder, backend="local", workers=1)
    command = [sys.executable, "-m", "arena", "analyze", str(folder), "--json", "--workers=1"]
    found = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    for bot in found["bots"]:
        print("{}: {value:.1f} ({low:.1f} to {high:.1f})".format(bot["name"], **bot["loss"]))
    return run


def close(folder: Path) -> None:
    champion = {"use": "champion", "params": {"budget": 0}}
    run = analysed(folder, {"bots": [champion, "keeper"], "games": 300})
    games = [dict(zip(row["bots"], row["scores"], strict=True)) for row in run.games.to_pylist()]
    print(f"Champion's spread: {np.mean([g['champion'] - g['keeper'] for g in games]):+.0f}")


def seats(folder: Path) -> None:
    run = analysed(folder, {"bots": FOUR, "players": 4, "games": 48})
    games = run.games.to_pylist()
    firsts = {row["game"]: np.equal(row["places"], 1) for row in games}
    grades = pq.read_table(folder / "grades", columns=["game", "seat", "win"]).to_pylist()
    said = np.array([row["win"] for row in grades])
    won = np.array([firsts[row["game"]][row["seat"]] / firsts[row["game"]].sum() for row in grades])
    print(f"four seats: {said.mean():.1%} said, {won.mean():.1%} won")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (close, seats)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch, "run"))
