"""What one or more stored runs add up to, as JSON and as text."""

from __future__ import annotations

from collections.abc import Sequence as List
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from arena import ratings
from arena.store._manifest import write_json
from arena.store._run import Run
from arena.tournament._schedule import Schedule
from arena.tournament._sequential import Sequence

if TYPE_CHECKING:
    from rich.console import Console

_RATED = [column for column in ratings.COLUMNS if column not in ("game", "hash")]
_SWEEP_ADVICE = (
    "The best of many looks better than it is. Confirm the winner of a sweep on another seed."
)


@dataclass(frozen=True)
class Results:
    runs: List[Run]
    games: int
    digest: str
    standings: ratings.Standings
    sequence: Sequence | None
    self_play: ratings.SelfPlaySummary | None

    @classmethod
    def of(cls, runs: List[Run], anchor: str | None = None) -> Results:
        first = runs[0]
        if len(runs) > 1:
            games, names = ratings.pool([_source(run) for run in runs])
            digest = ratings.digest(games)
        else:
            digest, names = first.digest, list(first.manifest["fingerprints"])
            games = first._read("games", _RATED)
        alone = len(names) == 1 and len(games) > 0
        return cls(
            runs=runs,
            games=len(games),
            digest=digest,
            standings=ratings.rate(games, anchor=anchor, bots=names),
            sequence=sequence_of(first, games) if len(runs) == 1 else None,
            self_play=ratings.summarise_self_play(games, first.rules.squares) if alone else None,
        )

    @property
    def missing(self) -> int:
        """How many games one run has yet to play."""
        if len(self.runs) > 1 or (self.sequence and self.sequence.decided):
            return 0
        return max(0, len(Schedule.of(self.runs[0].manifest)) - self.games)

    def _played(self, key: str) -> float:
        return float(sum(run.manifest.get("played", {}).get(key, 0) for run in self.runs))

    @property
    def games_per_second(self) -> float:
        seconds = self._played("seconds")
        return round(self._played("games") / seconds, 2) if seconds else 0.0

    def to_json(self) -> dict[str, Any]:
        found: dict[str, Any] = {
            "games": self.games,
            "digest": self.digest,
            "games_per_second": self.games_per_second,
            "missing": self.missing,
            "restarts": int(self._played("restarts")),
        }
        if len(self.runs) == 1:
            found["path"] = str(self.runs[0].path)
        if checked := self._played("checked"):
            found["positions_checked"] = int(checked)
        found |= self.standings.to_json()
        if self.sequence:
            sentence = self.sequence.test.sentence(*self.sequence.names)
            found["sprt"] = self.sequence.test.to_json() | {"sentence": sentence}
        if self.self_play:
            found["self_play"] = self.self_play.to_json()
        return found

    def store(self, with_report: bool) -> None:
        """Write `ratings.json`, and `report.html` if asked, into the one run."""
        run = self.runs[0]
        write_json(run._folder / "ratings.json", self.to_json())
        if with_report:
            from arena.report import write_report

            write_report(self)

    def show(self, console: Console) -> None:
        if self.self_play:
            ratings.print_self_play(self.self_play, console)
        else:
            ratings.print_standings(self.standings, console)
        console.print()
        for line in self._remarks():
            console.print(line, soft_wrap=True)

    def _remarks(self) -> list[str]:
        manifest = self.runs[0].manifest
        lines = [_SWEEP_ADVICE] if any(run.manifest.get("swept") for run in self.runs) else []
        for run in self.runs:
            if rejected := sum(map(len, run._rejected.values())):
                lines.append(f"Left out of {run.path}: {rejected:,} that failed verification.")
        if checked := self._played("checked"):
            lines.append(f"The two move generators agreed on all {checked:,.0f} sampled positions.")
        if restarts := self._played("restarts"):
            lines.append(f"Game processes died and were restarted: {restarts:,.0f}. See run.log.")
        speed = self.games_per_second
        pace = f", {speed:,.{0 if speed >= 100 else 2}f} a second" if speed else ""
        missing = f" ({self.missing:,} not yet played)" if self.missing else ""
        lines.append(
            f"{self.games:,} games of {manifest['rules']['name']}{missing}{pace}. "
            f"Digest {self.digest}."
        )
        lines += [f"Run: {run.path}" for run in self.runs]
        if self.sequence:
            lines.append(self.sequence.test.sentence(*self.sequence.names))
        return lines


def sequence_of(run: Run, games: pa.Table | None = None) -> Sequence | None:
    """The state of a run's sequential test, if it is one."""
    config = run.manifest["config"]
    if not config["sprt"]:
        return None
    return Sequence(config, run._read("games", _RATED) if games is None else games)


def _source(run: Run) -> ratings.Source:
    manifest = run.manifest
    return ratings.Source(
        path=str(run.path),
        games=run._read("games", ratings.COLUMNS),
        rules_name=manifest["rules"]["name"],
        rules_hash=manifest["rules_hash"],
        lexicon_name=manifest["lexicon"]["name"],
        lexicon_hash=manifest["lexicon"]["hash"],
        players=manifest["config"]["players"],
        fingerprints=manifest["fingerprints"],
    )
