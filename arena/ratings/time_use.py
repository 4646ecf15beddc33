"""How bots used their game clocks."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from arena.entrants import LOST_ON_TIME, TimeControl
from arena.ratings.columns import by_seat, seated
from arena.ratings.without import Games


class TimeUse(NamedTuple):
    clock: TimeControl | None
    seconds_per_game: float
    most_seconds: float
    overtime_games: int  # in which it paid for some, or ended with some that was free
    penalty_per_game: float
    time_losses: int


def time_use(source: Games, clocks: Mapping[str, TimeControl | None]) -> dict[str, TimeUse]:
    """For these bots, over the games in which a clock ran."""
    if not any(clocks.values()):
        return {}
    columns = ["bots", "think_us", "turns", "penalties", "forfeit_seat", "forfeit_reason"]
    if not (games := source.read("games", columns).filter(pc.field("penalties").is_valid())):
        return {}
    seating, used = seated(games, list(clocks)), by_seat(games, "think_us")
    turns, penalties = by_seat(games, "turns"), by_seat(games, "penalties")
    on_time = pc.starts_with(games["forfeit_reason"], LOST_ON_TIME).fill_null(False)
    loser = np.where(on_time.to_numpy(), games["forfeit_seat"].fill_null(-1).to_numpy(), -1)
    lost, found = loser[:, None] == np.arange(seating.shape[1]), {}
    for number, (name, clock) in enumerate(clocks.items()):
        if not (own := seating == number).any():
            continue
        seconds, paid = used[own] / 1e6, penalties[own]
        is_over = paid > 0
        if clock:
            is_over |= seconds > clock.game_time + clock.increment * np.maximum(turns[own] - 1, 0)
            # The move that it lost on has no row, and took all that was left.
            whole = clock.most_us([]) / 1e6 + clock.increment * turns[own]
            seconds = np.where(lost[own], whole, seconds)
        figures = float(seconds.mean()), float(seconds.max()), int(is_over.sum())
        found[name] = TimeUse(clock, *figures, float(paid.mean()), int(lost[own].sum()))
    return found
