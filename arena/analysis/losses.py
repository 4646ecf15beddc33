"""What each bot's grades add up to."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arena.analysis.analyst import KINDS, PHASES
from arena.stats import ByUnit, Estimate, difference, mean_estimate
from arena.store import ANALYST, Row

_MISTAKES = 10


class Losses(NamedTuple):
    """One bot's, for each game that it sat in."""

    bot: str
    games: int
    points: Estimate
    wins: Estimate
    phases: dict[str, Estimate]
    kinds: dict[str, Estimate]


class Verdict(NamedTuple):
    analyst: int  # its version
    budget: int
    games: int
    bots: list[Losses]  # the least first
    mistakes: list[Row]  # of the bot in question, or of any; the worst first
    subject: Losses | None
    rival: Losses | None  # the best of the others
    gap: Estimate | None  # how much more the subject loses
    penalties: Mapping[str, float] = {}  # the points a game that bots paid for overtime as well


def summarise(
    grades: pa.Table, units: Mapping[str, int], bot: str | None, users: Collection[str] = ()
) -> Verdict:
    """`units` numbers what each game shares its luck with.

    The verdict is about `bot`, or else the one that loses most, of the `users`' bots if any.
    """
    grades = grades.sort_by([("game", "ascending"), ("turn", "ascending")])
    names = sorted(pc.unique(grades["bot"]).to_pylist())
    found = {name: _losses(name, grades.filter(pc.field("bot") == name), units) for name in names}
    ranked = sorted((losses for losses, _ in found.values()), key=lambda each: each.points.value)
    meant = [each for each in ranked if each.bot in ([bot] if bot else users)]
    subject = (meant or ranked)[-1] if ranked else None
    rival = next((each for each in ranked if each is not subject), None)
    gap = subject and rival and difference(found[rival.bot][1], found[subject.bot][1], False)
    own = grades.filter(pc.field("bot") == subject.bot) if subject and meant else grades
    mistakes = own.filter(pc.field("loss") >= 1).sort_by([("loss", "descending")])[:_MISTAKES]
    budget, games = pc.max(grades["budget"]).as_py() or 0, pc.count_distinct(grades["game"]).as_py()
    analyst = pc.max(grades["analyst"]).as_py() or ANALYST
    return Verdict(analyst, budget, games, ranked, mistakes.to_pylist(), subject, rival, gap)


def _losses(bot: str, grades: pa.Table, units: Mapping[str, int]) -> tuple[Losses, ByUnit]:
    seats = grades.group_by(["game", "seat"]).aggregate([])["game"].to_pylist()
    keys, counts = np.unique([units[game] for game in seats], return_counts=True)
    unit = keys.searchsorted([units[game] for game in grades["game"].to_pylist()])

    def sums(column: str, where: str = "bot", wanted: str = bot) -> ByUnit:
        values = (
            grades[column].to_numpy() * pc.equal(grades[where], wanted).fill_null(False).to_numpy()
        )
        return ByUnit(keys, counts.astype(np.float64), np.bincount(unit, values).astype(np.float64))

    points, wins = (mean_estimate(sums(column).moments) for column in ("loss", "win_loss"))
    phases, kinds = (
        {name: mean_estimate(sums("loss", column, name).moments) for name in names}
        for column, names in (("phase", PHASES), ("kind", KINDS))
    )
    return Losses(bot, len(seats), points, wins, phases, kinds), sums("loss")
