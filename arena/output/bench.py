"""A measurement as text."""

from typing import Any

from arena.output.terminal import aligned

_GENERATORS = {"best": "best play", "all": "all plays"}


def bench_text(result: dict[str, Any]) -> str:
    first, memory = result["scaling"][0], result["peak_memory_mb"]
    scaling = [("Workers", "Games/s", "Moves/s", "Speed-up")]
    for row in result["scaling"]:
        games, moves = row["games_per_second"], row["moves_per_second"]
        speed_up = games / first["games_per_second"]
        scaling.append((str(row["workers"]), f"{games:,.0f}", f"{moves:,}", f"{speed_up:.2f}x"))
    moving = [["µs a move", "Median", "p99", "Worst", "Plays/s"]]
    for name, times in result["generators"].items():
        micros = (f"{times[key]:,.1f}" for key in ("median_us", "p99_us", "worst_us"))
        moving.append([_GENERATORS[name], *micros, f"{times['plays_per_second']:,}"])
    lines = [result["rules"], *aligned(scaling, ">>>>"), *aligned(moving, "<>>>>")]
    lines.append(f"Peak memory: driver {memory['driver']} MB, worker {memory['worker']} MB")
    for name, times in result["generators"].items():
        lines.append(f"Slowest for {_GENERATORS[name]}:")
        lines += aligned(((f"{s['us']:,.0f} µs", s["cgp"]) for s in times["slowest"]), "><")
    return "\n  ".join(lines)
