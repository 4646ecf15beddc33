"""Each bot's Elo above the anchor."""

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


def rate_field(finishes: Finishes, anchor: int) -> RatedField:
    """Two bots need no model of a field, so their rating is their head-to-head result."""
    if finishes.bot_count == 2 and (meeting := meetings(finishes).get((0, 1))):
        other = judge(meeting.points if anchor else opposite(meeting.points, 1)).elo
        zero = Estimate(0.0, 0.0, 0.0)
        return RatedField([other, zero] if anchor else [zero, other], np.zeros(2, np.int64))
    fit = BradleyTerry(finishes, seat_doubt=_SEAT_DOUBT)
    return RatedField(fit.against(anchor), fit.groups)
