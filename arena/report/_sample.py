"""Figures that need the `moves` table, from a sample of games whose size has a ceiling."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arena.ratings._columns import seated
from arena.report._tally import Tally
from arena.stats._intervals import Floats, Integers
from arena.store._run import Run

MAX_TURNS = 40  # of one seat
_GAMES_A_SHARD = 4000
_SEATS = 24_000  # in the whole sample, shared among the bots
_GOLDEN_RATIO = 0.6180339887
_STEPS_A_DOUBLING = 16  # of the histogram of think times
_TIME_BINS = 40 * _STEPS_A_DOUBLING


class MoveSample:
    """Sums over the sampled moves, by bot, by side and turn, and by square."""

    def __init__(self, run: Run, tally: Tally) -> None:
        self._tally, self._rules = tally, run.rules
        bots, squares = len(tally.bots), run.rules.rows * run.rules.columns
        sides = tally.seating.shape[1] if tally.alone else bots
        self.games = 0
        self.moves, self.plays, self.passes, self.tiles, self.points = np.zeros((5, bots))
        self.turn_counts, self.turn_points = np.zeros((2, sides, MAX_TURNS))
        self.square_counts, self.square_points = np.zeros((2, squares))
        self._times = np.zeros((bots, _TIME_BINS))
        for shard in _chosen_shards(tally):
            games = run._shard("games", shard, ["game", "bots"])
            # At random, because the schedule's order would favour some bots and seats.
            games = games.take(np.random.default_rng(0).permutation(len(games))[:_GAMES_A_SHARD])
            moves = run._shard("moves", shard, ["game", "turn", "move", "score", "think_us"])
            game = pc.index_in(moves["game"], games["game"].combine_chunks())
            moves = moves.set_column(0, "game", game).filter(pc.is_valid(game))
            self.games += len(games)
            if len(moves):
                self._add(seated(games, tally.bots), moves)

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
        side = self._tally.sides(seating)[game, seat].astype(np.int64)
        is_play = ~pc.starts_with(moves["move"], "-").to_numpy()
        _add_up(self.moves, bot)
        _add_up(self.plays, bot[is_play])
        _add_up(self.passes, bot[pc.equal(moves["move"], "-").to_numpy()])
        _add_up(self.points, bot, score)

        steps = np.rint(np.log2(np.maximum(moves["think_us"].to_numpy(), 1)) * _STEPS_A_DOUBLING)
        _add_up(self._times, bot * _TIME_BINS + np.minimum(steps, _TIME_BINS - 1).astype(np.int64))
        early = own_turn < MAX_TURNS
        _add_up(self.turn_counts, (side * MAX_TURNS + own_turn)[early])
        _add_up(self.turn_points, (side * MAX_TURNS + own_turn)[early], score[early])

        if is_play.any():
            play, row, column = _placed_tiles(moves["move"].filter(is_play).combine_chunks())
            on_board = (row >= 0) & (row < self._rules.rows) & (column < self._rules.columns)
            play, square = play[on_board], (row * self._rules.columns + column)[on_board]
            _add_up(self.tiles, bot[is_play][play])
            _add_up(self.square_counts, square)
            _add_up(self.square_points, square, score[is_play][play])


def _add_up(sums: Floats, cells: Integers, weights: Integers | None = None) -> None:
    sums += np.bincount(cells, weights, sums.size).reshape(sums.shape)


def _chosen_shards(tally: Tally) -> Iterator[str]:
    """Shards from all through the run, until each bot has its share of the sample."""
    shards, seats = list(tally.shard_bots), tally.seating.shape[1]
    wanted = np.full(len(tally.bots), _SEATS / len(tally.bots))
    for number in np.argsort(np.arange(len(shards)) * _GOLDEN_RATIO % 1):
        held = tally.shard_bots[shards[number]]
        if (wanted[held > 0] > 0).any():
            wanted -= held * min(1, _GAMES_A_SHARD * seats / held.sum())
            yield shards[number]


def _placed_tiles(plays: pa.Array) -> tuple[Integers, Integers, Integers]:
    """Each new tile's play, row and column. It reads the notation of all the plays at once."""
    lengths = pc.binary_length(plays).to_numpy()
    joined = pc.binary_join(pa.ListArray.from_arrays([0, len(plays)], plays), "")[0]
    text = np.frombuffer(joined.as_buffer(), np.uint8)
    starts = np.cumsum(lengths, dtype=np.int32) - lengths
    first, second, third = (
        text.take(starts + offset, mode="clip").astype(np.int32) for offset in range(3)
    )
    # The four forms are `8D `, `12D `, `D8 ` and `D12 `.
    down, two_digits = first >= ord("A"), third != ord(" ")
    letter = np.where(down, first, np.where(two_digits, third, second))
    lead, follow = np.where(down, second, first), np.where(down, third, second)
    number = np.where(two_digits, 10 * (lead - ord("0")) + follow - ord("0"), lead - ord("0"))

    play = np.repeat(np.arange(len(plays), dtype=np.int32), lengths)
    offset = np.arange(len(text), dtype=np.int32) - np.repeat(starts + 3 + two_digits, lengths)
    new = (offset >= 0) & (text != ord("."))
    play, offset = play[new], offset[new]
    row = number[play] - 1 + offset * down[play]
    return play, row, np.abs(letter[play] - ord("A")) + offset * ~down[play]
