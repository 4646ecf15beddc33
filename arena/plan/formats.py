"""Tournament formats: who meets whom, when to stop, and what to report.

To add one, subclass `Format` and list it in `FORMATS`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from arena.plan.schedule import Seating
from arena.stats import Sprt
from engine.files import Misfit, Real, Section

MAX_TABLES = 200_000

_Chance = Annotated[Real, Field(gt=0, lt=0.5)]
_Elo = Annotated[Real, Field(ge=-1000, le=1000)]


class SprtBounds(Section):
    elo0: _Elo = 0
    elo1: _Elo = 10
    alpha: _Chance = 0.05
    beta: _Chance = 0.05

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.elo0 >= self.elo1:
            raise Misfit("elo0", "elo0 must be below elo1.")
        return self


@dataclass(frozen=True)
class Format:
    """A round robin, in which every set of bots meets. Other formats override what differs."""

    title: ClassVar[str] = "Round robin"
    default_games: ClassVar[int] = 2000
    default_sprt: ClassVar[SprtBounds | None] = None
    has_candidates: ClassVar[bool] = False
    compares_seats: ClassVar[bool] = False  # whether it reports on the seats and not on the bots
    has_one_table: ClassVar[bool] = False  # however the run grows
    has_rounds: ClassVar[bool] = False  # whether results choose which tables play

    bots: Sequence[str]  # in the config's order
    players: int
    candidates: Sequence[str] = ()  # the bots that the headline is about
    sprt: SprtBounds | None = None

    @property
    def rotations(self) -> int:
        """How many times a table plays each deal."""
        return self.players

    def tables(self) -> list[Seating]:
        """The sets of bots that meet, each sorted."""
        return list(combinations(sorted(self.bots), self.players))

    def stopping_rule(self) -> Sprt | None:
        """A new test whose verdict finishes the run early, if this format has one."""
        return None

    def check(self) -> None:
        """Raise `Misfit` for the config key that does not suit this format."""
        if self.candidates and not self.has_candidates:
            raise Misfit("candidates", "`candidates` goes with `format: gauntlet`.")
        if self.sprt and not self.default_sprt:
            raise Misfit("sprt", "`sprt` goes with `format: sprt`.")
        if not self.bots:
            raise Misfit("bots", "`bots` is missing or empty. Try `bots: [sharp, better]`.")
        self._check_tables()

    def _check_tables(self) -> None:
        players, bots = self.players, len(self.bots)
        if bots < players:
            hint = (
                "Add one (a bot may appear again under another name), or use `format: self_play`."
            )
            raise Misfit("bots", f"{players} seats need {players} bots, not {bots}. {hint}")
        if self._table_count() > MAX_TABLES:
            raise Misfit("bots", f"more than the limit of {MAX_TABLES:,} sets of bots meet.")

    def _table_count(self) -> int:
        return math.comb(len(self.bots), self.players)


class Gauntlet(Format):
    """Each candidate meets each set of the other bots."""

    title, has_candidates = "Gauntlet", True

    def tables(self) -> list[Seating]:
        field = sorted(set(self.bots) - set(self.candidates))
        others = list(combinations(field, self.players - 1))
        return [tuple(sorted((each, *rest))) for each in self.candidates for rest in others]

    def _check_tables(self) -> None:
        super()._check_tables()
        if not self._table_count():
            problem = f"a gauntlet needs {self.players - 1} or more bots that are not candidates."
            raise Misfit("candidates", problem)

    def _table_count(self) -> int:
        field = len(self.bots) - len(self.candidates)
        return len(self.candidates) * math.comb(field, self.players - 1)


class Adaptive(Format):
    """Any set of bots may meet. Each round goes to those whose games tell most."""

    title, default_games, has_rounds = "Adaptive pairing", 20_000, True


class Sequential(Format):
    """The first bot against the second, until the test has a verdict."""

    title, default_games, default_sprt = "Sequential test", 40_000, SprtBounds()
    has_one_table = True

    def stopping_rule(self) -> Sprt | None:
        return Sprt(**dict(self.sprt or SprtBounds()))

    def _check_tables(self) -> None:
        if len(self.bots) != 2 or self.players != 2:
            where = "bots" if len(self.bots) != 2 else "players"
            raise Misfit(where, "sprt takes exactly two bots at two seats.")


class SelfPlay(Format):
    """One bot in every seat, and so each deal once."""

    title, compares_seats, has_one_table, rotations = "Self-play", True, True, 1

    def tables(self) -> list[Seating]:
        return [(self.bots[0],) * self.players]

    def _check_tables(self) -> None:
        if len(self.bots) != 1:
            raise Misfit("bots", f"self_play takes one bot, not {len(self.bots)}.")


FORMATS = {
    "round_robin": Format,
    "gauntlet": Gauntlet,
    "adaptive": Adaptive,
    "sprt": Sequential,
    "self_play": SelfPlay,
}
