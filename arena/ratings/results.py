"""What one or more stored runs add up to."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from arena.plan import Played
from arena.ratings.columns import COLUMNS, LUCK_COLUMNS, with_positions
from arena.ratings.fitting import rate
from arena.ratings.identity import digest
from arena.ratings.pooling import Games, PooledRuns
from arena.ratings.self_play import SelfPlaySummary, summarise_self_play
from arena.ratings.sequential import SequentialTest
from arena.ratings.standings import Standings
from arena.ratings.versions import Version
from arena.stats import Estimate
from arena.store import StoredRun, Tuning, read_tuning

_RATED = [column for column in COLUMNS if column not in ("game", "hash")]


@dataclass(frozen=True)
class Results:
    runs: Sequence[StoredRun]
    source: Games
    versions: Sequence[Version]  # of pooled runs
    games: int
    digest: str
    standings: Standings
    sequence: SequentialTest | None
    self_play: SelfPlaySummary | None
    tuning: Tuning | None

    @classmethod
    def of(
        cls, runs: Sequence[StoredRun], anchor: str | None = None, luck: bool = False
    ) -> "Results":
        """Luck is taken out if that is asked for here or by every run, and it has been measured."""
        first, pooled = runs[0], PooledRuns(runs) if len(runs) > 1 else None
        names = (
            [each.label for each in pooled.versions] if pooled else [*first.manifest.fingerprints]
        )
        source = pooled or first
        if not pooled and (test := first.manifest.test) and test.against:
            anchor = anchor or f"{test.bot} v{test.against}"
        games_digest = digest(source.read("games", ["hash"]))
        games = with_positions(source.read("games", rated_columns(runs, luck)), len(first.book))
        by_seat = first.manifest.config.tournament().compares_seats and len(names) == 1
        return cls(
            runs=runs,
            source=source,
            versions=pooled.versions if pooled else [],
            games=len(games),
            digest=games_digest,
            standings=rate(
                games, anchor=pooled.label(anchor) if pooled and anchor else anchor, bots=names
            ),
            sequence=sequence_of(first, games) if len(runs) == 1 else None,
            self_play=summarise_self_play(games, first.rules.squares)
            if by_seat and games
            else None,
            tuning=read_tuning(first.folder) if first.has_folder and not pooled else None,
        )

    @property
    def remarks(self) -> list[str]:
        """On how several runs were joined."""
        return [*self.source.remarks()] if isinstance(self.source, PooledRuns) else []

    @property
    def missing(self) -> int:
        """How many games one run has yet to play."""
        if len(self.runs) > 1 or (self.sequence and self.sequence.decided):
            return 0
        return max(0, len(self.runs[0].manifest.schedule()) - self.games)

    def tuned_elo(self, bot: str) -> Estimate | None:
        """The Elo of a tuned bot above its one opponent, in the last match."""
        for pair in self.standings.head_to_head:
            if bot == pair.first:
                return pair.elo
            if bot == pair.second:
                low, high = (None if end is None else -end for end in (pair.elo.high, pair.elo.low))
                return Estimate(-pair.elo.value, low, high)
        return None

    @property
    def played(self) -> Played:
        return sum((run.manifest.played for run in self.runs), Played())

    @property
    def games_per_second(self) -> float:
        played = self.played
        return round(played.games / played.seconds, 2) if played.seconds else 0.0


def sequence_of(run: StoredRun, games: pa.Table | None = None) -> SequentialTest | None:
    """The state of a run's sequential test, if its format has one."""
    tournament = run.manifest.config.tournament()
    if not (test := tournament.stopping_rule()):
        return None
    games = run.read("games", rated_columns([run], False)) if games is None else games
    return SequentialTest(test, tournament.bots, games)


def wants_luck(runs: Sequence[StoredRun], asked: bool) -> bool:
    return asked or all(run.manifest.config.luck for run in runs)


def rated_columns(runs: Sequence[StoredRun], luck: bool) -> list[str]:
    measured = wants_luck(runs, luck) and not any(run.without_luck() for run in runs)
    return _RATED + LUCK_COLUMNS * measured
