"""Figures that need the `moves` table, from a sample of games whose size has a ceiling."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arena.ratings.columns import seated
from arena.ratings.overview import Overview
from arena.ratings.without import Games
from arena.stats import Floats, Integers
from arena.store import parsed_moves
from engine import passes

MAX_TURNS = 40  # of one seat
_GAMES_A_SHARD = 4000
_SEATS = 24_000  # in the whole sample, shared among the bots
_GOLDEN_RATIO = 0.6180339887
_STEPS_A_DOUBLING = 16  # of the histogram of think times
_TIME_BINS = 40 * _STEPS_A_DOUBLING


class MoveSample:
    """Sums over the sampled moves, by bot, by side and turn, and by square."""

    def __init__(self, run: Games, overview: Overview) -> None:
        self._overview, self._rules = overview, run.rules
        bots, squares = len(overview.bots), run.rules.rows * run.rules.columns
        sides = overview.seating.shape[1] if overview.alone else bots
        self.games = 0
        self.moves, self.plays, self.passes, self.tiles, self.points = np.zeros((5, bots))
        self.turn_counts, self.turn_points = np.zeros((2, sides, MAX_TURNS))
        self.square_counts, self.square_points = np.zeros((2, squares))
        self._times = np.zeros((bots, _TIME_BINS))
        for shard in _chosen_shards(overview):
            games = run.shard("games", shard, ["game", "bots"])
            # At random, because the schedule's order would favour some bots and seats.
            games = games.take(np.random.default_rng(0).permutation(len(games))[:_GAMES_A_SHARD])
            moves = run.shard("moves", shard, ["game", "turn", "move", "score", "think_us"])
            game = pc.index_in(moves["game"], games["game"].combine_chunks())
            moves = moves.set_column(0, "game", game).filter(pc.is_valid(game))
            self.games += len(games)
            if len(moves):
                self._add(seated(games, overview.bots), moves)

    def slow_seconds(self, bot: int) -> float | None:
        """The time that 99 moves in 100 stay under, to within about 2%."""
        if not self.moves[bot]:
            return None
        step = np.searchsorted(np.cumsum(self._times[bot]), 0.99 * self.moves[bot])
        return float(2 ** (step / _STEPS_A_DOUBLING) / 1e6)

    def _add(self, seating: Integers, moves: pa.Table) -> None:
        game, score = moves["game"].to_numpy(), moves["score"].to_numpy()
        own_turn, seat = np.divmod(moves["turn"].to_numpy(), seating.shape[1])
        bot = seating[game, seat].astype(np.int64)
        side = self._overview.sides(seating)[game, seat].astype(np.int64)
        made = parsed_moves(moves, self._rules.alphabet)
        _add_up(self.moves, bot)
        _add_up(self.plays, bot[made.placed > 0])
        _add_up(self.passes, bot[passes(made)])
        _add_up(self.points, bot, score)

        steps = np.rint(np.log2(np.maximum(moves["think_us"].to_numpy(), 1)) * _STEPS_A_DOUBLING)
        _add_up(self._times, bot * _TIME_BINS + np.minimum(steps, _TIME_BINS - 1).astype(np.int64))
        early = own_turn < MAX_TURNS
        _add_up(self.turn_counts, (side * MAX_TURNS + own_turn)[early])
        _add_up(self.turn_points, (side * MAX_TURNS + own_turn)[early], score[early])

        play, row, column, _ = made.placements
        on_board = (row < self._rules.rows) & (column < self._rules.columns)
        play, square = play[on_board], (row * self._rules.columns + column)[on_board]
        _add_up(self.tiles, bot[play])
        _add_up(self.square_counts, square)
        _add_up(self.square_points, square, score[play])


def _add_up(sums: Floats, cells: Integers, weights: Integers | None = None) -> None:
    sums += np.bincount(cells, weights, sums.size).reshape(sums.shape)


def _chosen_shards(overview: Overview) -> Iterator[str]:
    """Shards from all through the run, until each bot has its share of the sample."""
    shards, seats = list(overview.shard_bots), overview.seating.shape[1]
    wanted = np.full(len(overview.bots), _SEATS / len(overview.bots))
    for number in np.argsort(np.arange(len(shards)) * _GOLDEN_RATIO % 1):
        held = overview.shard_bots[shards[number]]
        if (wanted[held > 0] > 0).any():
            wanted -= held * min(1, _GAMES_A_SHARD * seats / held.sum())
            yield shards[number]
