"""The Python edge of judging and simulating moves."""

from collections.abc import Sequence
from functools import cache
from math import fsum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import IllegalMove, InputError
from engine.game.move import Move
from engine.game.position import Position
from engine.game.search import blank_heavy_play
from engine.kernels.ahead import judging, rollouts
from engine.kernels.ahead.judging import CHANCE, CHANCE_UNIT
from engine.kernels.ahead.model import FEATURE_COUNT, PER_LETTER, chance_of_lead
from engine.kernels.layout import EQUITY_UNIT, Array
from engine.limits import MAX_LETTERS, MAX_PLAYERS, RACK_SIZE
from engine.lookahead.endgame import NEVER, Memory, new_solver
from engine.lookahead.evaluation import Evaluation
from engine.lookahead.hidden import Hidden
from engine.rules.rules import Rules

MAX_CANDIDATES = 200
MAX_PLIES = 10_000
MAX_SAMPLES = 100_000
MAX_ROLLOUTS = 10_000_000  # in one call, at 24 bytes each
MAX_EXHAUSTED_BAG = 4

_DESK = judging.new_desk(MAX_CANDIDATES + 4)


class Candidate(NamedTuple):
    """A move as an `Evaluation` sees it."""

    move: Move
    """Its `equity` includes all that the evaluation knows."""
    chance: float
    """Of winning, after the move. A tie counts half."""


class Estimate(NamedTuple):
    """What `view.simulate` found for one move."""

    move: Move
    """The move that was tried."""
    chance: float
    """Of winning, after the move. A tie counts half."""
    chance_error: float
    """The standard error that sampling leaves in `chance`."""
    spread: float
    """The lead over the best other seat that is expected at the end."""
    spread_error: float
    """The standard error that sampling leaves in `spread`."""
    positions: int
    """How many were looked at."""
    chances: NDArray[np.float64]
    """One for each sample. Moves share their samples, so compare two by their differences."""
    spreads: NDArray[np.float64]
    """One for each sample."""

    def __repr__(self) -> str:
        chance = f"{self.chance:.1%} ± {self.chance_error:.1%}"
        return (
            f"<Estimate {self.move}: {chance}, spread {self.spread:+.1f} ± {self.spread_error:.1f}>"
        )


def judged(
    position: Position,
    seat: int,
    k: int,
    margin: float,
    evaluation: Evaluation,
    also: Move | None = None,
) -> list[Candidate]:
    """In the order of `features`, and then `also`.

    That move fits the board and the rack, and has its score. Its words need not be in the list.
    """
    more = blank_heavy_play(position._state, position.lexicon, seat, evaluation.leaves)
    more += [also] if also else []
    given = np.array([(m._code, m._span, m.score) for m in more], np.int64).reshape(-1, 3)
    rows = np.empty((k + 2 + len(given), CHANCE + 1), np.int64)
    models = evaluation._models(position.rules, position.players)
    found = judging.judge_moves(
        position._state,
        position._tables,
        seat,
        evaluation.leaves._arrays,
        models,
        *Memory.searchers,
        _DESK,
        int(min(margin, 1e6) * EQUITY_UNIT),
        given,
        rows,
    )
    return [
        Candidate(Move(code, span, score, equity, position._alphabet), chance / CHANCE_UNIT)
        for code, span, score, equity, chance in rows[:found].tolist()
    ]


def features(count: int, letters: int) -> NDArray[np.float64]:
    """A row for each move that was last `judged`, if there were several."""
    rows: NDArray[np.float64] = _DESK.numbers[:count].copy()
    rows[:, FEATURE_COUNT - PER_LETTER * (MAX_LETTERS - letters) :] = 0  # of a longer alphabet
    return rows


def final_chance(evaluation: Evaluation, rules: Rules, lead: int) -> float:
    return chance_of_lead(evaluation._models(rules, 2), _DESK.seats, lead)


def usual_plies(position: Position) -> int:
    """Until the mover has moved again, or to the end if the bag could run out by then."""
    is_late = position.bag_size <= RACK_SIZE * position.players
    return MAX_PLIES if is_late else position.players


def bench_for(
    position: Position, evaluation: Evaluation, endgame: int = 0, deadline: int = NEVER
) -> rollouts.Bench:
    models, solver = (
        evaluation._models(position.rules, position.players),
        new_solver(endgame, deadline),
    )
    return rollouts.Bench(
        evaluation.leaves._arrays,
        models,
        solver,
        Memory.lister,
        *Memory.searchers,
        np.full(MAX_PLAYERS, rollouts.SEARCHING),
    )


class Trial(NamedTuple):
    """How moves are played on from one position."""

    position: Position
    evaluation: Evaluation
    plies: int
    endgame: int = 0
    deadline: int = NEVER  # for the endgame searches

    def sampled(self, moves: Sequence[Move], deals: Array) -> list[Estimate]:
        outcomes = self._outcomes(moves, deals)
        chances, spreads = outcomes["chance"], outcomes["spread"]
        figures = (
            *_mean_and_error(chances),
            *_mean_and_error(spreads),
            outcomes["positions"].sum(1).tolist(),
        )
        return list(map(Estimate, moves, *figures, chances, spreads))

    def exhausted(self, moves: Sequence[Move], hidden: Hidden) -> list[Estimate]:
        """Over every draw, so with no error from sampling."""
        bag = self.position.bag_size
        if self.position.players != 2 or bag > MAX_EXHAUSTED_BAG:
            raise InputError(
                f'samples="all" is for 2 seats and at most {MAX_EXHAUSTED_BAG} tiles in the bag, '
                f"not {self.position.players} and {bag}."
            )
        every_deal, found = cache(hidden.every_deal), []
        for move in moves:
            deals, weights = every_deal(len(move.placements) >= bag)
            (outcomes,) = self._outcomes([move], deals)
            chances, spreads = outcomes["chance"], outcomes["spread"]
            chance, spread = (fsum((each * weights).tolist()) for each in (chances, spreads))
            positions = int(outcomes["positions"].sum())
            found.append(Estimate(move, chance, 0.0, spread, 0.0, positions, chances, spreads))
        return found

    def _outcomes(self, moves: Sequence[Move], deals: Array) -> Array:
        position = self.position
        rows = np.array([(move._code, move._span) for move in moves], np.int64).reshape(-1, 2)
        if len(rows) * len(deals) > MAX_ROLLOUTS:
            raise InputError(f"moves times samples is limited to {MAX_ROLLOUTS:,} in one call.")
        outcomes = np.empty((len(rows), len(deals)), rollouts.OUTCOME)
        while True:
            bench = bench_for(position, self.evaluation, self.endgame, self.deadline)
            refused = rollouts.roll_out(
                position._state, position._tables, bench, self.plies, rows, deals, outcomes
            )
            if refused >= 0:
                position.parse(moves[refused])  # says why
                raise IllegalMove(f"{moves[refused]} is not in its standard form.")
            if not Memory.had_to_grow():
                return outcomes


def _mean_and_error(rows: Array) -> tuple[list[float], list[float]]:
    count = rows.shape[1]
    means = rows.sum(1) / count
    variances = np.maximum((rows * rows).sum(1) / count - means * means, 0)
    errors = np.sqrt(variances / (count - 1)) if count > 1 else np.full(len(rows), np.inf)
    return means.tolist(), errors.tolist()
