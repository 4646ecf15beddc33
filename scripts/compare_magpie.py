"""Games a second against MAGPIE, in alternating runs pinned to one core.

    python scripts/compare_magpie.py PATH_TO_MAGPIE [--bot keeper]

The path is a checkout with `bin/magpie` built for release. Its data folder must hold ENABLE as
the lexicon named by --lexicon, with a word map. Against Sharp, that lexicon's leaves must be zeros,
so that both sides take the highest score. Against Keeper they are MAGPIE's own, with a rack table
(`convert klvwmp2rit`).

Arena plays through its ordinary bot API and writes its full log, all on that one core. Its clock
runs from its worker being ready until the last shard is on disk. MAGPIE is charged only its user
CPU time, less that of a run of two games: reading the rack table takes the system anything from
1 to 12 s, which no subtraction would remove.

Both games of a pair are played, but the second may find caches warm. So Arena is also timed with
each deal played once, as MAGPIE plays them.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

import arena


def magpie_seconds(folder: Path, lexicon: str, bot: str, games: int, seed: int) -> float:
    command = ["bin/magpie", "autoplay", "games", str(games), "-lex", lexicon, "-seed", str(seed)]
    command += ["-threads", "1", "-wmp", "true", "-savesettings", "false"]
    command += ["-rit", "true"] * (bot == "keeper")
    started = os.times().children_user
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    if f"Games Played: {games}\n" not in done.stdout:
        raise SystemExit(f"MAGPIE did not play {games} games:\n{done.stdout}{done.stderr}")
    return os.times().children_user - started


def arena_speed(bot: str, games: int, seed: int, paired: bool) -> float:
    bots = [bot, {"name": "copy", "use": bot}]
    config = {"rules": "classic", "games": games, "seed": seed, "bots": bots}
    if not paired:
        config |= {"format": "self_play", "bots": [bot]}
    with tempfile.TemporaryDirectory() as folder:
        run = arena.run(config, folder, backend="local", workers=1)
        return float(run.ratings["games_per_second"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("magpie", type=Path)
    parser.add_argument("--lexicon", default="CSW21", help="MAGPIE takes only names that it knows")
    parser.add_argument("--bot", choices=["sharp", "keeper"], default="sharp")
    parser.add_argument("--games", type=int, default=5000)
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    ratios: dict[bool, list[float]] = {True: [], False: []}
    print("MAGPIE  Paired  Unpaired")
    for seed in range(1, options.rounds + 1):
        ours = {True: arena_speed(options.bot, options.games, seed, paired=True)}
        start_up = magpie_seconds(options.magpie, options.lexicon, options.bot, 2, seed)
        seconds = magpie_seconds(
            options.magpie, options.lexicon, options.bot, options.games + 2, seed
        )
        ours[False] = arena_speed(options.bot, options.games, seed, paired=False)
        theirs = options.games / (seconds - start_up)
        for paired, speed in ours.items():
            ratios[paired].append(speed / theirs)
        print(f"{theirs:6.0f} {ours[True]:7.0f} {ours[False]:9.0f}", flush=True)
    for paired, found in ratios.items():
        kind, spread = "Paired" if paired else "Unpaired", f"{min(found):.2f} to {max(found):.2f}"
        print(f"{kind}: median {statistics.median(found):.2f} times MAGPIE, from {spread}.")


if __name__ == "__main__":
    main()
