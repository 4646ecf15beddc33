"""Run the load test, and report its memory and speed over time, its size, and the time to rate it.

python scripts/watch_load_test.py OUT [GAMES]
"""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pyarrow.parquet as pq

CONFIG = Path(__file__).parents[1] / "configs" / "load_test.yaml"
PARTS = 10


def watch(*arguments: str | Path) -> tuple[float, list[tuple[int, int]]]:
    """The command's seconds, and samples of its own MB and of its largest descendant's."""
    started = time.perf_counter()
    samples: list[tuple[int, int]] = []
    process = psutil.Popen([sys.executable, "-m", "arena", *map(str, arguments)])
    others = [0]
    while process.poll() is None:
        with suppress(psutil.Error):
            if len(samples) % 20 == 0:  # listing processes takes time from the run
                others = [child.memory_info().rss for child in process.children(recursive=True)]
            samples.append((process.memory_info().rss >> 20, max(others, default=0) >> 20))
        time.sleep(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, "arena")
    return time.perf_counter() - started, samples


def main(out: Path, games: str = "100000") -> None:
    seconds, samples = watch("run", CONFIG, "--out", out, "--games", games)
    peaks = [part.max(axis=0) for part in np.array_split(np.array(samples), PARTS)]
    shards = sorted(out.glob("games/*.parquet"))
    written = np.array([shard.stat().st_mtime for shard in shards])
    stored = np.cumsum([pq.read_metadata(shard).num_rows for shard in shards])
    edges = np.linspace(written[0], written[-1], PARTS + 1)
    rates = np.diff(np.interp(edges, written, stored)) / np.diff(edges)
    print(f"\n{seconds:.0f} s in all. By tenths of the run:")
    print("  games a second ", *(f"{rate:5.0f}" for rate in rates))
    print("  driver MB      ", *(f"{peak[0]:5}" for peak in peaks))
    print("  largest other  ", *(f"{peak[1]:5}" for peak in peaks))
    size = sum(file.stat().st_size for file in out.glob("*/*.parquet"))
    print(f"{size / stored[-1]:.0f} bytes a game", flush=True)
    seconds, samples = watch("rate", out, "--json")
    print(f"arena rate: {seconds:.1f} s, {max(samples)[0]} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:3])
