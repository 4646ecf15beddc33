"""One pass over a run's `games` shards, keeping some twenty bytes a game."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from arena.ratings.columns import by_seat, deal_numbers, seated, unit_numbers, with_positions
from arena.ratings.notable import NOTABLE_COLUMNS, Notable, Picker
from arena.ratings.totals import scored_games
from arena.ratings.without import Games
from arena.stats import Flags, Floats, Integers


@dataclass(frozen=True)
class Overview:
    """Bots are numbered by their place in `bots`. Arrays have a row a game, a column a seat."""

    bots: list[str]
    deals: Integers
    units: Integers  # that are independent: the deals, or their start positions
    seating: Integers
    scores: Integers
    places: Integers
    finished: Flags  # not forfeited
    scored: Flags  # counted in the averages, as the ratings count them
    swaps_per_game: Floats  # by bot
    shard_bots: dict[str, Integers]  # how many seats each bot has in each shard
    notable: list[Notable]

    @property
    def alone(self) -> bool:
        """In self-play the charts compare seats, since there are no bots to compare."""
        return len(self.bots) == 1

    def sides(self, seating: Integers) -> Integers:
        """What a chart files each seat under: its bot, or in self-play the seat."""
        return (
            np.broadcast_to(np.arange(seating.shape[1]), seating.shape) if self.alone else seating
        )


def overview_of(run: Games, bots: list[str], count: int, players: int) -> Overview:
    """Read the `count` games of a run, at least one."""
    shape, (deals, units) = (count, players), _deals_and_units(run)
    forfeiter = np.empty(count, np.int8)
    seating, places = np.empty(shape, np.int16), np.empty(shape, np.int8)
    scores, swaps = np.empty(shape, np.int32), np.zeros(len(bots))
    shard_bots: dict[str, Integers] = {}
    picker, end = Picker(bots), 0
    for shard in run.shards:
        if not len(games := run.shard("games", shard, [*NOTABLE_COLUMNS, "swaps"])):
            continue
        rows = slice(end, end := end + len(games))
        seating[rows] = seated(games, bots)
        scores[rows], places[rows] = by_seat(games, "scores"), by_seat(games, "places")
        forfeiter[rows] = games["forfeit_seat"].fill_null(-1).to_numpy()
        swaps += np.bincount(seating[rows].ravel(), by_seat(games, "swaps").ravel(), len(bots))
        shard_bots[shard] = np.bincount(seating[rows].ravel(), minlength=len(bots))
        picker.add(shard, games, seating[rows])
    finished = forfeiter < 0
    forfeits = pa.table({"forfeit_seat": pa.array(forfeiter, mask=finished)})
    seats = np.sum(list(shard_bots.values()), axis=0)
    return Overview(
        bots=bots,
        deals=deals,
        units=units,
        seating=seating,
        scores=scores,
        places=places,
        finished=finished,
        scored=scored_games(forfeits, deals, seating),
        swaps_per_game=swaps / np.maximum(seats, 1),
        shard_bots=shard_bots,
        notable=picker.picks(),
    )


def _deals_and_units(run: Games) -> tuple[Integers, Integers]:
    games = with_positions(run.read("games", ["seed", "deal"]), len(run.book))
    return (deals := deal_numbers(games)), unit_numbers(games, deals)
