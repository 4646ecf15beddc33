"""Reading a stored run."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from arena.errors import RunError
from arena.plan import MANIFEST, read_manifest
from arena.store.pulse import read_pulse
from arena.store.schema import GAMES, LUCK
from arena.store.shards import (
    SCHEMAS,
    DamagedShard,
    has_luck,
    read_rejected,
    read_shard,
    repeated_games,
    shard_names,
    without_games,
)
from engine import Book, InputError, Lexicon, Rules, restore_words

if TYPE_CHECKING:
    from engine import RefereedGame

WORDS, POSITIONS = "words.txt.gz", "positions.cgp"

Row = dict[str, Any]


class StoredRun:
    """A run's folder as it was when it was opened. `path` is how the user wrote it."""

    has_folder = True

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser()
        self.manifest = read_manifest(self.path)
        self.folder = self.path.absolute()
        self.pulse = read_pulse(self.folder)  # first: if it has just ended, its games are all there
        # Listed once, so that the two tables agree while another process is adding to the run.
        self._listed = shard_names(self.folder)

    @cached_property
    def shards(self) -> list[str]:
        """Their names, without any that is a copy of others."""
        return [name for name in self._listed if self._repeated.get(name, []) is not None]

    @cached_property
    def _repeated(self) -> dict[str, list[str] | None]:
        return repeated_games(self.folder, self._listed)

    def repeats_in(self, shard: str) -> list[str]:
        """Its games that an earlier shard has too."""
        return self._repeated.get(shard) or []

    def path_of(self, shard: str) -> Path:
        return self.path

    @cached_property
    def rules(self) -> Rules:
        with suppress(InputError):
            if (rules := Rules.from_dict(self.manifest.rules)).hash == self.manifest.rules_hash:
                return rules
        raise RunError(f"the rules in {self.path / MANIFEST} do not match their hash.")

    @cached_property
    def lexicon(self) -> Lexicon:
        described = self.manifest.lexicon
        lexicon = restore_words(
            self.folder / WORDS, described.name, described.hash, self.rules.alphabet
        )
        if lexicon.hash != described.hash:
            raise RunError(f"{self.path / WORDS} is damaged: it does not match its hash.")
        return lexicon

    @cached_property
    def book(self) -> Book:
        if not self.manifest.positions_hash:
            return Book()
        with suppress(OSError, ValueError):
            book = Book(tuple((self.folder / POSITIONS).read_text("utf-8").splitlines()))
            if book.hash == self.manifest.positions_hash:
                return book
        raise RunError(f"{self.path / POSITIONS} is damaged: it does not match its hash.")

    @cached_property
    def rejected(self) -> dict[str, list[str]]:
        """The games that failed verification, by shard."""
        return read_rejected(self.folder)

    def deal(self, row: Row) -> RefereedGame:
        """The game of a `games` row, before its first move."""
        from engine import RefereedGame

        dealt = row["seed"], row["deal"], self.book.start(row["deal"])
        return RefereedGame(self.rules, self.lexicon, len(row["bots"]), *dealt)

    def raw_shard(self, table: str, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        return read_shard(self.folder, table, name, columns)

    def shard(self, table: str, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        """One shard, less the games that failed verification or that an earlier one has."""
        if not (left_out := self.rejected.get(name, []) + self.repeats_in(name)):
            return self.raw_shard(table, name, columns)
        whole = self.raw_shard(table, name, columns and list(dict.fromkeys(["game", *columns])))
        return without_games(whole, left_out).select(columns or whole.schema.names)

    def read(self, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        parts = [self.shard(table, name, columns) for name in self.shards]
        nothing = pa.unify_schemas([SCHEMAS[table], LUCK]).empty_table()
        return pa.concat_tables(parts or [nothing.select(columns or SCHEMAS[table].names)])

    def without_luck(self) -> list[str]:
        """The shards whose luck has yet to be measured."""
        return [name for name in self.shards if not has_luck(self.folder, name)]

    def find(self, prefix: str) -> tuple[Row, list[Row]]:
        """The `games` row and the `moves` rows of the one game whose id starts like this."""
        game, name = self.locate(prefix)
        columns = [*GAMES.names, *LUCK.names[1:]] if has_luck(self.folder, name) else None
        games, moves = self.raw_shard("games", name, columns), self.raw_shard("moves", name)
        chosen = pc.field("game") == game
        return games.filter(chosen).to_pylist()[0], moves.filter(chosen).to_pylist()

    def locate(self, prefix: str) -> tuple[str, str]:
        """That game's whole id, and its shard."""
        found: dict[str, str] = {}
        for name in self.shards:
            ids = self.raw_shard("games", name, ["game"])["game"]
            matches = ids.filter(pc.starts_with(ids, prefix.lower()))[:3]
            found = dict.fromkeys(matches.to_pylist(), name) | found
        if len(found) != 1:
            some = ", ".join(sorted(found)[:3])
            problem = (
                f"is the start of several games' ids, such as {some}"
                if found
                else "is no game's id"
            )
            raise InputError(f'"{prefix}" {problem} in {self.path}.')
        return found.popitem()

    def proven_bots(self) -> set[str]:
        """The bots that have played a stored game to its end."""
        names: set[str] = set()
        everyone = set(self.manifest.fingerprints)
        for name in self.shards:
            try:
                games = self.shard("games", name, ["bots", "forfeit_seat"])
            except DamagedShard:
                return everyone  # any of them may have
            finished = games["bots"].filter(pc.is_null(games["forfeit_seat"]))
            names.update(pc.unique(pc.list_flatten(finished)).to_pylist())
            if names >= everyone:
                break
        return names
