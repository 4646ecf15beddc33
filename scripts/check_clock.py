"""Champion against Keeper on a real clock, for docs/figures.md: python scripts/check_clock.py"""

import argparse
import tempfile
from collections import defaultdict

import arena
from arena.entrants import TimeControl

CLOCKS = [(0.05, 0.0, 2000), (0.1, 0.005, 500), (0.5, 0.0, 300)]  # with the games of each


def least_left(run: arena.Run, clock: TimeControl) -> float:
    """The seconds that Champion had to spare in its closest call."""
    games = run.games.select(["game", "bots"]).to_pylist()
    seats = {row["game"]: row["bots"].index("champion") for row in games}
    times: dict[str, list[int]] = defaultdict(list)
    for move in run.moves.select(["game", "seat", "think_us"]).to_pylist():
        if move["seat"] == seats[move["game"]]:
            times[move["game"]].append(move["think_us"])
    left = (clock.left_us(own[:n]) - own[n] for own in times.values() for n in range(len(own)))
    return min(left) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2901)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    print("| Clock | Games | Lost on time | Used a game | Least left | Wins |")
    print("|---|--:|--:|--:|--:|--:|")
    for seconds, increment, games in CLOCKS:
        champion = {"use": "champion", "game_time": seconds, "increment": increment}
        config = {"rules": "classic", "games": games, "bots": [champion, "keeper"]}
        with tempfile.TemporaryDirectory() as folder:
            run = arena.run(config, folder, backend="local", **vars(options))
            use, clock = run.ratings["time_use"]["champion"], TimeControl(seconds, increment)
            (wins,) = (r["win_rate"] for r in run.ratings["ratings"] if r["name"] == "champion")
            times = (use["seconds_per_game"], least_left(run, clock))
            cells = " | ".join(f"{1000 * each:.0f} ms" for each in times)
            print(
                f"| {clock} | {games:,} | {use['time_losses']} | {cells} | {wins:.1%} |", flush=True
            )


if __name__ == "__main__":
    main()
