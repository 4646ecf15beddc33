"""What one seat may know of a game."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf
from operator import attrgetter, index
from time import perf_counter_ns
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.alphabet import tiles_in
from engine.errors import InputError, expect, whole_number
from engine.game.best_moves import BestMoves, best_moves
from engine.game.game import Game, Turn, deal_to_others, dealt
from engine.game.move import Move
from engine.game.plays import Plays
from engine.game.position import LexiconSource, Position, RulesSource
from engine.game.search import best_move, every_play, top_plays
from engine.game.state import bag_size_of, racks_of, unseen_by
from engine.kernels.layout import SEAT
from engine.leaves.leaves import Leaves, LeaveTerms, LeaveValues, as_leaves
from engine.lookahead.endgame import MAX_POSITIONS, deadline_in
from engine.lookahead.evaluation import Evaluation
from engine.lookahead.hidden import Hidden, Racks
from engine.lookahead.simulation import (
    MAX_CANDIDATES,
    MAX_PLIES,
    MAX_SAMPLES,
    Candidate,
    Estimate,
    Trial,
    judged,
    usual_plies,
)
from engine.lookahead.usual import usual_evaluation, usual_leaves
from engine.notation import as_others_see
from engine.rules.lexicon import Lexicon
from engine.rules.rules import Rules

_EQUITY = attrgetter("move._equity")


class Clocks(NamedTuple):
    """A table's game clocks, as a referee shows them to one seat."""

    left: Sequence[float]  # each seat's seconds
    increment: float
    patience: float  # the seconds for which this seat's answer is awaited


class View:
    """One seat's knowledge at one turn. It stays as it was when the game moves on.

    Everything it hands out is a copy, so writing into it harms nothing. `print(view)` draws it.
    """

    refusal: str | None = None
    """Why this turn's last attempt was refused, or None."""

    _notes: dict[str, Any] | None = None
    _clocks: Clocks | None = None
    _started: int | None = None  # since when this seat's has been running

    def __init__(self, _game: Game, _seat: int, _deadline: float = inf, /) -> None:
        self._deadline = _deadline  # on the clock of `perf_counter_ns`
        self._live = _game
        self._seat = _seat
        self._turn = _game._turn

    @staticmethod
    def from_cgp(
        cgp: str, rules: RulesSource = "lexeme", lexicon: LexiconSource = "enable", seed: int = 0
    ) -> View:
        """The mover's view of a position, for testing a bot. `seed` sets `rng`."""
        position = Position.from_cgp(cgp, rules, lexicon)
        if not position.rack:
            raise InputError("the mover's rack is empty. It comes first, as in `AEINRST/`.")
        return deal_to_others(position, seed).view()

    @property
    def _game(self) -> Game:
        # Copying the game for every view would cost more than rebuilding the rare one that is kept.
        if self._live._turn != self._turn:
            self._live = self._live._rewound(self._turn)
        return self._live

    @property
    def rules(self) -> Rules:
        """The rule set."""
        return self._live.rules

    @property
    def lexicon(self) -> Lexicon:
        """The word list."""
        return self._live.lexicon

    @property
    def vocabulary(self) -> Lexicon:
        """The words that this bot knows: the whole list, unless its config limits them."""
        return self._as_known().lexicon

    @property
    def leaves(self) -> Leaves:
        """What kept tiles are usually worth under these rules, for `top` and `best_move`."""
        return usual_leaves(self.rules, self.lexicon)

    @property
    def evaluation(self) -> Evaluation:
        """The usual one for these rules, which `candidates`, `simulate` and `infer` default to."""
        return usual_evaluation(self.rules, self.lexicon, self._live.players)

    @property
    def seat(self) -> int:
        """This seat, from 0. Seat 0 moves first."""
        return self._seat

    @property
    def board(self) -> NDArray[np.str_]:
        """`board[row, column]` is a tile (lower case for a blank), `.` if empty, or `#`."""
        return self._game.board

    @property
    def rack(self) -> str:
        """This seat's tiles, sorted, with `?` for a blank."""
        return self._live._alphabet._unpack(racks_of(self._game._state)[self._seat])

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's points."""
        return self._game.scores

    @property
    def rack_sizes(self) -> tuple[int, ...]:
        """How many tiles each seat holds."""
        return tuple([len(tiles_in(rack)) for rack in self._game.racks])

    @property
    def bag_size(self) -> int:
        """How many tiles are in the bag."""
        game = self._live if self._live._turn == self._turn else self._game  # spares a call
        return bag_size_of(game._state)[0]

    @property
    def stalled(self) -> int:
        """How many turns in a row count toward a stalled ending."""
        return self._game.stalled

    @property
    def unseen(self) -> str:
        """The tiles in the bag and on the other racks, together and sorted."""
        game = self._game
        return "".join(map(game._alphabet._texts.__getitem__, unseen_by(game._state, self._seat)))

    @property
    def history(self) -> tuple[Turn, ...]:
        """The moves so far. Another seat's swap shows only its size, as in `-3`."""
        return tuple(
            turn if turn.seat == self._seat else turn._replace(move=as_others_see(turn.move))
            for turn in self._game.history
        )

    @property
    def time_left(self) -> float:
        """Seconds that this move may still take at no cost, or infinity when there is no limit."""
        return max(0.0, (self._deadline - perf_counter_ns()) / 1e9)

    @property
    def game_time_left(self) -> tuple[float, ...]:
        """Each seat's seconds for the game: below 0 in overtime, and infinity with no clock."""
        clocks = list(self._clocks.left) if self._clocks else [inf] * self._live.players
        if self._started is not None:
            clocks[self._seat] -= (perf_counter_ns() - self._started) / 1e9
        return tuple(clocks)

    @property
    def increment(self) -> float:
        """The seconds that this seat's clock gains after each of its moves."""
        return self._clocks.increment if self._clocks else 0.0

    @property
    def rng(self) -> np.random.Generator:
        """This seat's random stream for this game, set by the seed, the deal and the seat."""
        return self._live._stream(self._seat)

    def plays(self) -> Plays:
        """Every legal play, best first, with NumPy columns to rank on."""
        game = self._game
        return every_play(game._state, game.lexicon, self._seat)

    def top(self, k: int = 1, leaves: LeaveValues | None = None) -> list[Move]:
        """The best `k` plays by score, or by score plus the value of the tiles kept.

        `leaves` is a `Leaves`, the mapping to make one from, or a function of the kept tiles.
        """
        game = self._live if self._live._turn == self._turn else self._game  # spares a call
        return top_plays(game._state, game.lexicon, self._seat, k, leaves)

    def best_swap(self, leaves: LeaveValues) -> Move | None:
        """The legal swap that keeps the most value (its `equity`), or None if none is legal."""
        return self._game._best_swap(leaves, self._seat)

    def best_move(self, leaves: LeaveTerms | None = None) -> Move:
        """Keeper's move: the play or swap with the most equity, or else a pass.

        Once the bag is empty kept tiles only cost points, and it does not stall into a loss.
        """
        game = self._live if self._live._turn == self._turn else self._game  # spares a call
        if type(leaves) is not Leaves:
            leaves = self._leaves(leaves)
        return best_move(game._state, game.lexicon, self._seat, leaves)

    def best_moves(self, k: int, leaves: LeaveTerms | None = None) -> BestMoves:
        """The best `k` moves by equity, swaps included, as the arrays of `Views.best_moves`."""
        return best_moves_of([self], k, leaves, alone=True)

    def _leaves(self, given: LeaveTerms | None) -> Leaves:
        return self.leaves if given is None else as_leaves(given)

    def boards_after(self, moves: Sequence[Move]) -> NDArray[np.int8]:
        """The board after each of these moves, as numbers. See `Position.boards_after`."""
        return self._game.boards_after(moves)

    def parse(self, move: Move | str) -> Move:
        """Return a move in its standard form with its score, or raise `IllegalMove`."""
        return self._game._parse(move, self._seat)

    def words(self, move: Move | str) -> list[str]:
        """The words that a move would form, the main word first."""
        return self._game.words(move)

    def sample(self, seed: int | None = None, racks: Racks | None = None) -> Game:
        """A game that fits this view, with the unseen tiles dealt at random, to play ahead in.

        The same seed gives the same deal. Without one, the seed is drawn from `rng`. `racks` fixes
        some of another seat's tiles, as in `{1: "QU"}`, or weights them: `{1: {"S": 3, "": 1}}`.
        """
        known, seed = self._as_known(), self._seed(seed)
        return dealt(known, Hidden(known, self._seat, racks).sample(seed), seed)

    def _seed(self, given: int | None) -> int:
        return int(self.rng.bit_generator.random_raw()) if given is None else index(given)

    def candidates(
        self, k: int = 6, margin: float = 8, evaluation: Evaluation | None = None
    ) -> list[Candidate]:
        """The moves worth a thought, best first by the learnt evaluation. There is always one.

        They are the best `k` plays and the best swap, if within `margin` points of the best equity.
        """
        k, evaluation = whole_number(k, "k", 1, MAX_CANDIDATES), self._evaluation(evaluation)
        if not expect(margin, int | float, "a margin in points") >= 0:
            raise InputError(f"margin must be 0 or more, not {margin!r}.")
        found = judged(self._as_known(), self._seat, k, margin, evaluation)
        found.sort(key=_EQUITY, reverse=True)
        return found

    def simulate(
        self,
        moves: Iterable[Move | str],
        samples: int | Literal["all"] = 100,
        *,
        plies: int | None = None,
        racks: Racks | None = None,
        endgame: int = 0,
        seconds: float = inf,
        seed: int | None = None,
        evaluation: Evaluation | None = None,
    ) -> list[Estimate]:
        """Try each move on the same samples, with every seat playing on by equity.

        `plies` is how many more moves are made: one round by default, or all if the bag could run
        out in it. `endgame` is how many positions each two-player endgame is searched for, until
        `seconds` have passed in all. With a nearly empty bag, `samples="all"` tries every draw.
        `racks` is as for `sample`.
        """
        known = self._as_known()
        if self._game.over or known.mover != self._seat:
            raise InputError("only the seat whose turn it is can simulate moves.")
        listed = (
            [moves] if isinstance(moves, Move | str) else expect(moves, Iterable, "a list of moves")
        )
        tried = [
            m if type(m) is Move and m._alphabet is known._alphabet else self.parse(m)
            for m in listed
        ]
        plies = usual_plies(known) if plies is None else whole_number(plies, "plies", 0, MAX_PLIES)
        endgame = whole_number(endgame, "endgame", 0, MAX_POSITIONS)
        trial = Trial(known, self._evaluation(evaluation), plies, endgame, deadline_in(seconds))
        hidden = Hidden(known, self._seat, racks)
        if samples == "all":
            return trial.exhausted(tried, hidden)
        count = whole_number(samples, "samples", 1, MAX_SAMPLES)
        return trial.sampled(tried, hidden.deals(count, self._seed(seed)))

    def infer(
        self, samples: int = 300, *, seed: int | None = None, evaluation: Evaluation | None = None
    ) -> dict[int, Mapping[str, float]]:
        """By seat, the leaves that may explain its last move, each with its probability.

        Give it to `sample` or `simulate` as `racks`. A seat that has not moved is left out.
        """
        game, leaves, seed = self._game, self._evaluation(evaluation).leaves, self._seed(seed)
        samples, hidden = whole_number(samples, "samples", 1, MAX_SAMPLES), Hidden(game, self._seat)
        turns = range(max(self._turn - game.players, 0), self._turn)
        return {
            seat: hidden.infer(game, turn, leaves, samples, seed)
            for turn in turns
            if (seat := game._log.item(turn, SEAT)) != self._seat
        }

    def _evaluation(self, given: Evaluation | None) -> Evaluation:
        return self.evaluation if given is None else expect(given, Evaluation, "an Evaluation")

    def _as_known(self) -> Position:
        return self._game

    def note(self, /, **values: Any) -> None:
        """Add values to this move's row in the log, where they are stored as JSON."""
        self._notes = (self._notes or {}) | values

    def cgp(self) -> str:
        """The position as CGP, with this seat first and no other rack."""
        return self._game._cgp(self._known_racks(), self._seat)

    def _known_racks(self) -> list[str]:
        return [self.rack if seat == self._seat else "" for seat in range(self._live.players)]

    def __str__(self) -> str:
        return self._game._draw(self._known_racks())

    def _repr_html_(self) -> str:
        """For Jupyter."""
        return self._game._repr_html_(self._known_racks())

    def __repr__(self) -> str:
        return f"<View {self.rules.name} {self.cgp()}>"


def best_moves_of(views: list[View], k: int, leaves: LeaveTerms | None, alone: bool) -> BestMoves:
    seats = [(view._as_known(), view._seat) for view in views]
    k = whole_number(k, "k", 1, BestMoves.MOST)
    return best_moves(seats, k, views[0]._leaves(leaves), alone)


notes_of: Callable[[View], dict[str, Any] | None] = attrgetter("_notes")


def show_clocks(view: View, clocks: Clocks, started: int | None = None) -> View:
    """For a referee. If the seat is to move, its clock has been running since `started`."""
    view._clocks, view._started = clocks, started
    if started is not None:
        view._deadline = min(view._deadline, started + 1e9 * clocks.left[view._seat])
    return view


def clocks_of(view: View) -> Clocks | None:
    """As they stand now."""
    return view._clocks and view._clocks._replace(left=view.game_time_left)
