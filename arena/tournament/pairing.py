"""The next round of an adaptive run. It depends on the games so far, and not on their order."""

from dataclasses import replace

import numpy as np

from arena.plan import Manifest, Schedule
from arena.ratings import points_taken
from arena.stats import next_round
from arena.store import StoredRun
from engine import hash_to_int


def add_round(manifest: Manifest, run: StoredRun) -> Schedule | None:
    """Once `run` has all that the manifest sets out, add a round to that, if one is left.

    Returns the schedule of this round alone.
    """
    settings, before = manifest.config, manifest.schedule()
    dealt, budget = len(before) // before.rotations, manifest.games // before.rotations
    if before.dealt is None or dealt >= budget:
        return None
    names = sorted(bot.name for bot in settings.bots)
    rng = np.random.default_rng(hash_to_int("pairing", settings.seed, dealt) % 2**63)
    seeks_best = settings.find == "best"
    chosen, is_final = next_round(
        points_taken(run, names), settings.players, dealt, budget, seeks_best, rng
    )
    tables = {tuple(names[bot] for bot in table): deals for table, deals in chosen.items()}
    manifest.rounds = manifest.rounds.after(tables, budget, is_final)
    after = manifest.schedule()
    assert after.dealt
    done = {table: len(deals) for table, deals in before.dealt.items()}
    return replace(after, dealt={n: deals[done.get(n, 0) :] for n, deals in after.dealt.items()})
