"""What an adaptive run has set out to play. It is stored, so that nothing is chosen twice."""

from collections.abc import Collection, Mapping
from itertools import chain
from math import ceil

from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from arena.plan.schedule import Seating
from arena.stats import FINAL_SHARE

_BETWEEN = "\t"  # the names of a table; no name holds one


class Rounds(BaseModel):
    """Counted in deals, each of which a table plays in every rotation."""

    model_config = ConfigDict(strict=True, frozen=True, defer_build=True)

    budget: int = 0
    tables: dict[str, PositiveInt] = Field(default_factory=dict)
    finalists: list[str] = Field(default_factory=list)  # if the last round was a final
    final_from: int = 0  # the deals that they had before it

    def dealt(self, bots: Collection[str]) -> dict[Seating, int]:
        """At the tables of these bots alone."""
        tables = {tuple(key.split(_BETWEEN)): deals for key, deals in self.tables.items()}
        known = set(bots)
        return {table: deals for table, deals in tables.items() if known.issuperset(table)}

    def budget_for(self, bots: Collection[str], wanted: int, has_final: bool) -> int:
        """The `wanted` deals, or more if that would leave a newcomer short of its share."""
        dealt, needed = self.dealt(bots), 0.0
        if dealt and (newcomers := set(bots).difference(chain(*dealt))):
            seats = len(next(iter(dealt)))
            share = max(wanted * min(seats * len(newcomers) / len(bots), 1), len(newcomers))
            needed = (sum(dealt.values()) + share) / (1 - FINAL_SHARE * has_final)
        return max(wanted, self.budget, ceil(needed))

    def after(self, added: Mapping[Seating, int], budget: int, is_final: bool) -> "Rounds":
        keys = {_BETWEEN.join(table): deals for table, deals in added.items()}
        tables = self.tables | {key: self.tables.get(key, 0) + n for key, n in keys.items()}
        final = next(iter(keys)) if is_final else ""
        return Rounds(
            budget=budget,
            tables=tables,
            finalists=final.split(_BETWEEN) if final else [],
            final_from=self.tables.get(final, 0),
        )
