"""The pairs of games of a two-bot match, as a sequential test takes them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arena.ratings._columns import by_seat, deal_numbers
from arena.stats._intervals import Integers


def pair_points(games: pa.Table, first: str) -> tuple[Integers, Integers]:
    """The deals that were played both ways round, in order, and `first`'s half points in each.

    A deal with a game missing is left out, so the deals may have gaps.
    """
    if not games.num_rows:
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    sits = pc.equal(pc.list_flatten(games["bots"]), first).to_numpy().reshape(games.num_rows, 2)
    places = by_seat(games, "places")
    opener_points = 1 + np.sign(places[:, 1] - places[:, 0])
    number = deal_numbers(games)
    deals = np.empty(int(number.max()) + 1, np.int64)
    deals[number] = games["deal"].to_numpy()
    points = np.full((2, len(deals)), -1, np.int64)
    points[0, number[sits[:, 0]]] = opener_points[sits[:, 0]]
    points[1, number[sits[:, 1]]] = 2 - opener_points[sits[:, 1]]
    complete = (points >= 0).all(axis=0)
    return deals[complete], points.sum(axis=0)[complete]
