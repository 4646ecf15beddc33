"""What a run's stored grades say."""

from collections import defaultdict
from statistics import fmean

import pyarrow as pa
import pyarrow.compute as pc

from arena import analysis
from arena.entrants import BUILT_IN_BOTS
from arena.store import StoredRun


def verdict_of(run: StoredRun, grades: pa.Table, bot: str | None = None) -> "analysis.Verdict":
    games = run.read("games", ["game", "deal", "bots", "penalties"]).filter(
        pc.field("game").isin(pc.unique(grades["game"]))
    )
    deals = zip(games["game"].to_pylist(), games["deal"].to_pylist(), strict=True)
    units = {game: deal % len(run.book) if run.book else deal for game, deal in deals}
    users = [
        each.name for each in run.manifest.config.bots if each.use.lower() not in BUILT_IN_BOTS
    ]
    kept = grades.filter(pc.field("game").isin(games["game"].combine_chunks()))
    paid: dict[str, list[int]] = defaultdict(list)
    for row in games.filter(pc.field("penalties").is_valid()).to_pylist():
        for name, points in zip(row["bots"], row["penalties"], strict=True):
            paid[name].append(points)
    penalties = {name: fmean(points) for name, points in paid.items() if any(points)}
    return analysis.summarise(kept, units, bot, users)._replace(penalties=penalties)
