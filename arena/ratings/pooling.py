"""Several runs, read as one."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arena.ratings.clashes import HASH, Located, contradictions
from arena.ratings.columns import seated
from arena.ratings.identity import hex_numbers
from arena.ratings.versions import Member, find_versions
from arena.stats import Flags
from arena.store import StoredRun
from arena.system import command_line
from engine import Book, InputError, Rules

_SHORT_HASH = 6


class PooledRuns:
    """Reads like a `StoredRun`. Bots go by their versions' labels, and no game comes twice."""

    def __init__(self, runs: Sequence[StoredRun]) -> None:
        for run in runs[1:]:
            _check_alike(runs[0], run)
        self.runs = runs
        self._homes = {
            f"{n}/{name}": (n, name) for n, run in enumerate(runs) for name in run.shards
        }
        self.shards = list(self._homes)
        apart: dict[frozenset[Member], str] = {}
        while True:
            self.versions, self._named = find_versions(runs, apart)
            games = self._located()
            users = [n for n, version in enumerate(self.versions) if not version.built_in]
            if (found := contradictions(runs, games, users)).keys() <= apart.keys():
                break
            apart |= found
        self._labels = [{n: version.label for n, version in each.items()} for each in self._named]
        self._kept, self.replayed = self._distinct(games)

    @property
    def rules(self) -> Rules:
        return self.runs[0].rules

    @property
    def book(self) -> Book:
        return self.runs[0].book

    def path_of(self, shard: str) -> Path:
        return self.runs[self._homes[shard][0]].path

    def shard(self, table: str, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        """A `moves` shard is whole: find its games by the `games` one."""
        number, own_name = self._homes[name]
        found = self.runs[number].shard(table, own_name, columns)
        if table != "games":
            return found
        found = found.filter(self._kept[name]) if name in self._kept else found
        return _rename(found, self._labels[number]) if "bots" in found.schema.names else found

    def read(self, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        parts = [self.shard(table, name, columns) for name in self.shards]
        return pa.concat_tables(parts) if parts else self.runs[0].read(table, columns)

    def label(self, name: str) -> str:
        """The label of the one version that a name means. An unknown name stays as it is."""
        labels = [version.label for version in self.versions]
        meant = [version.label for version in self.versions if version.answers_to(name)]
        if name in labels or not meant:
            return name
        if len(meant) > 1:
            raise InputError(f'"{name}" has several versions. Anchor on {" or ".join(meant)}.')
        return meant[0]

    def anchors(self) -> dict[str, float]:
        """Those of the latest run that has any."""
        latest = sorted(enumerate(self.runs), key=lambda each: each[1].manifest.created)[::-1]
        for number, run in latest:
            labels, fixed = self._labels[number], run.manifest.config.anchors
            if found := {labels[name]: elo for name, elo in fixed.items() if name in labels}:
                return found
        return {}

    def _located(self) -> Located:
        numbers = {id(version): number for number, version in enumerate(self.versions)}
        parts = [np.zeros((0, self.runs[0].manifest.config.players + 6), np.int64)]
        for home, (run, named) in enumerate(zip(self.runs, self._named, strict=True)):
            versions = np.array([numbers[id(version)] for version in named.values()])
            for shard, name in enumerate(run.shards):
                if size := len(games := run.shard("games", name, ["seed", "deal", "bots", "hash"])):
                    key = games["seed"], games["deal"], hex_numbers(games, "hash").view(np.int64)
                    place = np.full(size, home), np.full(size, shard), np.arange(size)
                    parts.append(np.column_stack([versions[seated(games, [*named])], *key, *place]))
        every = np.concatenate(parts)
        return Located(every[:, :-3], *every[:, -3:].T)

    def _distinct(self, games: Located) -> tuple[dict[str, Flags], int]:
        """The rows to keep of each shard that has a game which is also elsewhere, and how many
        that are left out went differently. So the choice is by hash and not by order."""
        order = np.lexsort(games.keys.T[::-1])
        steps = np.diff(games.keys[order], axis=0) != 0
        keep = np.ones(len(order), bool)
        keep[order[1:]] = steps[:, :HASH].any(axis=1)
        kept = {}
        firsts = np.flatnonzero(games.rows == 0)
        for first, part in zip(firsts, np.split(keep, firsts)[1:], strict=True):
            if not part.all():
                run = games.runs[first]
                kept[f"{run}/{self.runs[run].shards[games.shards[first]]}"] = part
        return kept, int((steps[:, HASH] & ~keep[order[1:]]).sum())

    def withdrawn(self) -> list[str]:
        """The versions that every run of theirs has withdrawn."""
        gone = [set(run.manifest.withdrawn) for run in self.runs]
        return [v.label for v in self.versions if all(name in gone[run] for run, name in v.members)]

    def remarks(self) -> Iterator[str]:
        """What a reader of the ladder could not tell from the bots' names and files."""
        for version in self.versions:
            if version.parted:
                other, why = version.parted
                yield f"{version.label} is kept apart from {other.label}: {why}."
            if len(version.runs) > 1 and not all(
                entry.repeats for entry in version.members.values()
            ):
                yield f"{version.label} never repeats itself, so it is joined by its files alone."
            untried = [
                self.runs[n].path for (n, _), bot in version.members.items() if not bot.tried
            ]
            if untried and len(version.runs) > 1 and not version.built_in:
                yield (
                    f"{version.label} is joined by its files alone, since {untried[0]} has no test "
                    f"games of it. `{command_line('resume', untried[0])}` checks it and adds them."
                )
        if self.replayed:
            yield (
                f"Left out: {self.replayed:,} second tries at a game, which went differently "
                "through a fault or a bot's own chance."
            )


def _check_alike(one: StoredRun, other: StoredRun) -> None:
    def refuse(
        what: str, first: object, second: object, advice: str = "Rate them separately."
    ) -> InputError:
        return InputError(
            f"cannot pool runs with different {what}: {one.path} has {first} and {other.path} "
            f"has {second}. {advice}"
        )

    def named(name: str, content_hash: str) -> str:
        return f"{name} ({content_hash[:_SHORT_HASH]})"  # an edited file keeps its name

    a, b = both = one.manifest, other.manifest
    if a.rules_hash != b.rules_hash:
        rules = [named(each.rules_name, each.rules_hash) for each in both]
        raise refuse("rule sets", rules[0], rules[1], "--rules picks the runs of one.")
    if a.lexicon.hash != b.lexicon.hash:
        raise refuse("word lists", *(named(each.lexicon.name, each.lexicon.hash) for each in both))
    if a.positions_hash != b.positions_hash:
        books = (
            named(m.config.positions, m.positions_hash) if m.positions_hash else "none"
            for m in both
        )
        raise refuse("start positions", *books)
    if a.config.players != b.config.players:
        raise refuse("table sizes", f"{a.config.players} players", b.config.players)


def _rename(games: pa.Table, renamed: Mapping[str, str]) -> pa.Table:
    if all(old == new for old, new in renamed.items()):
        return games
    field = games.schema.field("bots")
    chunks = []
    for chunk in games["bots"].chunks:
        coded = pc.dictionary_encode(chunk.values)
        names = [renamed.get(name, name) for name in coded.dictionary.to_pylist()]
        values = pa.array(names, pa.string()).take(coded.indices)
        chunks.append(pa.ListArray.from_arrays(chunk.offsets, values, type=field.type))
    column = pa.chunked_array(chunks, field.type)
    return games.set_column(games.schema.get_field_index("bots"), field, column)
