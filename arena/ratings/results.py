"""What one or more stored runs add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from arena.plan import Played
from arena.ratings.columns import COLUMNS, LUCK_COLUMNS, with_positions
from arena.ratings.final import Final, final_of
from arena.ratings.fitting import Anchors, anchors_of, check_known, rate
from arena.ratings.identity import digest
from arena.ratings.pooling import PooledRuns
from arena.ratings.self_play import SelfPlaySummary, summarise_self_play
from arena.ratings.sequential import SequentialTest
from arena.ratings.standings import Standings
from arena.ratings.time_use import TimeUse, time_use
from arena.ratings.versions import Version
from arena.ratings.without import Games, Without
from arena.stats import Estimate
from arena.store import Pulse, StoredRun, Tuning, read_tuning
from engine import InputError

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
    final: Final | None
    without: Sequence[str]  # the bots whose games are left out
    stored: int  # games, with those of the bots that were left out on request
    remarks: Sequence[str]  # on how several runs were joined

    @classmethod
    def of(
        cls,
        runs: Sequence[StoredRun],
        anchor: Anchors = None,
        luck: bool = False,
        without: Sequence[str] = (),
    ) -> "Results":
        """Luck is taken out if that is asked for here or by every run, and it has been measured."""
        first, pooled = runs[0], PooledRuns(runs) if len(runs) > 1 else None
        manifest, whole = first.manifest, pooled or first
        names = [each.label for each in pooled.versions] if pooled else [*manifest.fingerprints]
        withdrawn = pooled.withdrawn() if pooled else manifest.withdrawn
        left_out = _left_out([*without, *withdrawn], names, pooled)
        source = Without(whole, left_out) if left_out else whole
        names = [name for name in names if name not in left_out]
        games = with_positions(source.read("games", rated_columns(runs, luck)), len(first.book))
        tournament, is_as_played = manifest.config.tournament(), source is first
        standings = rate(
            games,
            anchor=_anchors(anchor, first, pooled, left_out),
            bots=names,
            with_places=tournament.has_rounds and not pooled,
        )
        counted = Without(whole, withdrawn) if withdrawn else whole
        by_seat = tournament.compares_seats and len(names) == 1 and games
        return cls(
            runs=runs,
            source=source,
            versions=[v for v in pooled.versions if v.label in names] if pooled else [],
            games=len(games),
            digest=digest(source.read("games", ["hash"])),
            standings=standings,
            sequence=sequence_of(first, games) if is_as_played else None,
            self_play=summarise_self_play(games, first.rules.squares) if by_seat else None,
            tuning=read_tuning(first.folder) if first.has_folder and is_as_played else None,
            final=None if pooled else final_of(manifest, games, standings),
            without=left_out,
            stored=len(counted.read("games", ["deal"]) if without else games),
            remarks=[*pooled.remarks()] if pooled else [],
        )

    @cached_property
    def missing(self) -> int:
        """How many games one run has yet to play."""
        if len(self.runs) > 1 or (self.sequence and self.sequence.decided):
            return 0
        return max(0, self.runs[0].manifest.games - self.stored)

    @property
    def set_aside(self) -> dict[str, str]:
        return {name: why for run in self.runs for name, why in run.manifest.set_aside.items()}

    @property
    def is_contest(self) -> bool:
        return any(run.manifest.config.contest for run in self.runs)

    @cached_property
    def time_use(self) -> dict[str, TimeUse]:
        """In the order of the standings. It is empty unless some bot has a game clock."""
        entries = {v.label: next(iter(v.members.values())) for v in self.versions}
        entries = entries or self.runs[0].manifest.entries
        return time_use(
            self.source, {r.name: entries[r.name].clock for r in self.standings.ratings}
        )

    @property
    def pulse(self) -> Pulse | None:
        """Of one run, while it is being played."""
        return self.runs[0].pulse if len(self.runs) == 1 else None

    @property
    def seconds_left(self) -> float | None:
        return self.pulse.seconds_left if self.pulse else None

    @property
    def seeks_best(self) -> bool:
        return bool(self.standings.places) and self.runs[0].manifest.config.find == "best"

    @property
    def is_unconfirmed_sweep(self) -> bool:
        return any(run.manifest.swept for run in self.runs) and not (self.tuning or self.seeks_best)

    def tuned_elo(self, bot: str) -> Estimate | None:
        """The Elo of a tuned bot above its one opponent, in the last match."""
        for pair in self.standings.head_to_head:
            if bot in (pair.first, pair.second):
                return pair.elo if bot == pair.first else pair.elo.opposite()
        return None

    @property
    def played(self) -> Played:
        return sum((run.manifest.played for run in self.runs), Played())

    @property
    def games_per_second(self) -> float:
        played = self.played
        return round(played.games / played.seconds, 2) if played.seconds else 0.0


def _left_out(asked: Sequence[str], names: list[str], pooled: PooledRuns | None) -> list[str]:
    """Among several runs, a bot's name stands for all its versions."""
    left_out: list[str] = []
    for name in asked:
        versions = pooled.versions if pooled and name not in names else ()
        if not (meant := [each.label for each in versions if each.answers_to(name)]):
            check_known(name, names, "bot")
        left_out += meant or [name]
    return list(dict.fromkeys(left_out))


def _anchors(
    asked: Anchors, first: StoredRun, pooled: PooledRuns | None, left_out: list[str]
) -> dict[str, float]:
    """Those that were asked for, or else the config's."""
    anchors = {pooled.label(n) if pooled else n: elo for n, elo in anchors_of(asked).items()}
    if gone := anchors.keys() & left_out:
        raise InputError(f'"{min(gone)}" is left out, and so cannot be an anchor.')
    if anchors:
        return anchors
    manifest = first.manifest
    own = {name: elo for name, elo in manifest.config.anchors.items() if name in manifest.entries}
    if not own and manifest.test and manifest.test.against:
        own = {f"{manifest.test.bot} v{manifest.test.against}": 0}
    found = pooled.anchors() if pooled else own
    return {name: elo for name, elo in found.items() if name not in left_out}


def sequence_of(run: StoredRun, games: pa.Table | None = None) -> SequentialTest | None:
    """The state of a run's sequential test, if its format has one."""
    tournament = run.manifest.config.tournament()
    if not (test := tournament.stopping_rule()):
        return None
    games = run.read("games", rated_columns([run], False)) if games is None else games
    return SequentialTest(test, tournament.bots, games, 2 if run.manifest.config.contest else 1)


def wants_luck(runs: Sequence[StoredRun], asked: bool) -> bool:
    return asked or all(run.manifest.config.luck for run in runs)


def rated_columns(runs: Sequence[StoredRun], luck: bool) -> list[str]:
    measured = wants_luck(runs, luck) and not any(run.without_luck() for run in runs)
    return _RATED + LUCK_COLUMNS * measured
