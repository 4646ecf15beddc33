"""From stored games to their luck: each rack's value, less the mean of its samples."""

from collections import deque
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arena.luck.effort import fair_effort, game_seconds, spending
from arena.stats import Floats, exactly_summable
from arena.store import LUCK, parsed_moves
from engine import Book, Draws, Evaluation, Lexicon, RefereedGame, Rules, weigh_draws

_BATCH = 2304  # games times samples
_RECALLED = 32  # games, whose times set the effort
_WEIGHT = 0.9  # some of a measured luck is the noise of its samples


class LuckMeter:
    """With no `effort`, it spends in proportion to the games that it has already measured."""

    def __init__(
        self, rules: Rules, lexicon: Lexicon, evaluation: Evaluation, book: Book, effort: int | None
    ) -> None:
        self._rules, self._lexicon, self._evaluation, self._book = rules, lexicon, evaluation, book
        self._effort, self._seconds = effort, deque[float](maxlen=_RECALLED)

    def measure(self, games: pa.Table, moves: pa.Table) -> pa.Table:
        """`games` with the columns of `LUCK`. `moves` has these games' moves, in their order."""
        turns = pc.list_flatten(games["turns"]).to_numpy().reshape(len(games), -1)
        players, lengths, parts = turns.shape[1], turns.sum(axis=1).tolist(), []
        deals = list(zip(games["seed"].to_pylist(), games["deal"].to_pylist(), strict=True))
        samples, rollouts = spending(self._effort or fair_effort(self._seconds))
        if not self._effort:
            self._seconds += game_seconds(moves)
        made, size = 0, _BATCH // samples
        for first in range(0, len(games), size):
            batch = slice(first, first + size)
            new = [
                RefereedGame(
                    self._rules, self._lexicon, players, seed, deal, self._book.start(deal)
                )
                for seed, deal in deals[batch]
            ]
            own = moves[made : (made := made + sum(lengths[batch]))]
            played = parsed_moves(own, self._rules.alphabet)
            found = weigh_draws(new, played, lengths[batch], self._evaluation, samples, rollouts)
            parts.append(_table(found, players))
        luck = pa.concat_tables(parts)
        for name in luck.column_names:
            games = games.append_column(LUCK.field(name), luck[name])
        return games


def _table(found: Draws, players: int) -> pa.Table:
    luck, wins = (
        _surplus(found.racks["points"]),
        [_surplus(found.racks["chances"][..., other]) for other in range(players)],
    )
    starts, mine = found.starts[:-1], found.seats == np.arange(players)[:, None]
    ahead = [mine[a] * wins[b] - mine[b] * wins[a] for a, b in combinations(range(players), 2)]
    deals = (starts[:, None] + np.arange(players)).ravel()
    turn_starts = found.starts - players * np.arange(len(found.starts))
    columns = {
        "luck_points": _lists(np.add.reduceat(mine * luck, starts, axis=1).T),
        "luck_wins": _lists(np.add.reduceat(np.array(ahead), starts, axis=1).T),
        "deal_luck": _lists(luck[deals].reshape(-1, players)),
        "turn_luck": pa.ListArray.from_arrays(turn_starts, np.delete(luck, deals)),
    }
    return pa.table(columns, LUCK.remove(0))


def _surplus(values: Floats) -> Floats:
    return exactly_summable(_WEIGHT * (values[:, :1] - values[:, 1:]).mean(axis=1))


def _lists(rows: Floats) -> pa.Array:
    return pa.ListArray.from_arrays(np.arange(0, rows.size + 1, rows.shape[1]), rows.ravel())
