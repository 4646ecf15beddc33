"""Each bot's Elo, on the scale that the anchors fix, and its place."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from arena.stats.bradley_terry import BradleyTerry
from arena.stats.finishes import Finishes
from arena.stats.intervals import Estimate, Integers
from arena.stats.match import judge, meetings, opposite

# What a seat is expected to be worth before any game, as a standard deviation in Elo. In a few
# games one seat may win all its close ones, and a free seat term then inflates every gap.
_SEAT_DOUBT = 50


class RatedField(NamedTuple):
    elos: list[Estimate]
    groups: Integers  # for each bot, the lowest-numbered one that games connect it to


def rate_field(finishes: Finishes, anchors: Mapping[int, float]) -> RatedField:
    """Two bots need no model of a field, so their rating is their head-to-head result."""
    (first, base), *others = anchors.items()
    if finishes.bot_count == 2 and not others and (meeting := meetings(finishes).get((0, 1))):
        lead = judge(meeting.points if first else opposite(meeting.points, 1)).elo
        leads, groups = [lead, lead], np.zeros(2, np.int64)
        return RatedField(_on_scale(leads, base, anchors), groups)
    fit = BradleyTerry(finishes, seat_doubt=_SEAT_DOUBT, fixed=anchors)
    return RatedField(_on_scale(fit.against(first), base, anchors), fit.groups)


def _on_scale(leads: list[Estimate], base: float, anchors: Mapping[int, float]) -> list[Estimate]:
    return [
        Estimate.exactly(float(anchors[bot])) if bot in anchors else lead.plus(base)
        for bot, lead in enumerate(leads)
    ]


def place_ranges(finishes: Finishes, anchors: Mapping[int, float]) -> list[tuple[int, int]]:
    """Each bot's best and worst place, from 1: it could pass any bot that is not clearly ahead."""
    if finishes.bot_count == 2 and len(anchors) == 1:
        lead = rate_field(finishes, {1: 0}).elos[0]
        ahead = np.array([[False, (lead.low or 0) > 0], [(lead.high or 0) < 0, False]])
    else:
        ahead = BradleyTerry(finishes, seat_doubt=_SEAT_DOUBT, fixed=anchors).clearly_ahead()
    best, worst = 1 + ahead.sum(axis=0), finishes.bot_count - ahead.sum(axis=1)
    return list(zip(best.tolist(), worst.tolist(), strict=True))
