"""The last match of a search for the best bot. No choice rested on its games, so they are fair."""

from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from arena.plan import Manifest
from arena.ratings.fitting import rate
from arena.ratings.standings import Standings
from arena.stats import Estimate


class Final(NamedTuple):
    """Of the two finalists that rank highest."""

    winner: str
    rival: str
    games: int
    elo: Estimate  # of the first above the second, in these games alone

    @property
    def confirms(self) -> bool:
        return self.elo.low is not None and self.elo.low > 0


def final_of(manifest: Manifest, games: pa.Table, standings: Standings) -> Final | None:
    if not (deals := manifest.final_deals()):
        return None
    played = rate(games.filter(pc.field("deal").isin(deals)))
    ranked = [row.name for row in standings.ratings if row.name in manifest.rounds.finalists]
    for pair in played.head_to_head:
        if {pair.first, pair.second} == set(ranked[:2]):
            elo = pair.elo if pair.first == ranked[0] else pair.elo.opposite()
            return Final(ranked[0], ranked[1], pair.games, elo)
    return None
