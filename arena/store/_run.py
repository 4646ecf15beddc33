"""Reading a stored run."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from arena.errors import RunError
from arena.store import _shards
from arena.store._manifest import read_manifest
from engine._lexicon import ENABLE_HASH, Lexicon
from engine._reading.text import read_bytes
from engine._reading.word_list import MAX_MEGABYTES
from engine._rules import Rules
from engine.errors import InputError

if TYPE_CHECKING:
    from engine import Game, Move, View

WORDS = "words.txt.gz"


class Outcome(NamedTuple):
    """How a game ended for the seat that made a move."""

    game: str
    """The game's id."""
    bot: str
    """The bot in that seat."""
    win: float
    """The share of the other seats that it beat, a tie counting half: 1, 0.5 or 0 with two."""
    score: int
    """Its final score."""
    spread: int
    """Its final score less the best of the others'."""


class Run:
    """A run's folder, finished or not. Get one from `arena.open_run` or `arena.run`."""

    path: Path
    """The folder."""
    manifest: dict[str, Any]
    """The content of `manifest.json`."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser()
        self.manifest = read_manifest(self.path)
        self._folder = self.path.absolute()
        # Listed once, so that the two tables agree while another process is adding to the run.
        self._shards = _shards.shard_names(self._folder)

    @cached_property
    def games(self) -> pa.Table:
        """A row for each game, in no particular order."""
        return self._read("games")

    @cached_property
    def moves(self) -> pa.Table:
        """A row for each move. A game's moves are together and in order."""
        return self._read("moves")

    @cached_property
    def digest(self) -> str:
        """The same for any two runs that hold the same games."""
        from arena.ratings import digest

        return digest(self._read("games", ["hash"]))

    @cached_property
    def ratings(self) -> dict[str, Any]:
        """What `arena rate --json` prints for this run."""
        from arena.tournament._results import Results

        return Results.of([self]).to_json()

    @cached_property
    def rules(self) -> Rules:
        """The rule set, as stored with the run."""
        rules = Rules.from_dict(self.manifest["rules"])
        if rules.hash != self.manifest["rules_hash"]:
            raise RunError(f"the rules in {self.path / 'manifest.json'} do not match their hash.")
        return rules

    @cached_property
    def lexicon(self) -> Lexicon:
        """The word list, as stored with the run."""
        described = self.manifest["lexicon"]
        if described["hash"] == ENABLE_HASH:
            return Lexicon.load("enable")
        lexicon = Lexicon._of(described["name"], read_bytes(self._folder / WORDS, MAX_MEGABYTES))
        if lexicon.hash != described["hash"]:
            raise RunError(f"{self.path / WORDS} is damaged: it does not match its hash.")
        return lexicon

    def positions(self) -> Iterator[tuple[View, Move, Outcome]]:
        """Each move with the view that its bot had and how the game ended, a shard at a time.

        Forfeited games are left out, since their outcome says nothing about the moves.
        """
        from engine import Move

        for name in self._shards:
            moves = self._shard("moves", name, ["game", "move", "score"]).to_pydict()
            games = self._shard("games", name).to_pylist()
            rows = {row["game"]: row for row in games if row["ending"] != "forfeit"}
            current = None
            for game_id, notation, score in zip(*moves.values(), strict=True):
                if game_id not in rows:
                    continue
                if game_id != current:
                    current, game = game_id, self._deal(rows[game_id])
                    outcomes = [_outcome(rows[game_id], seat) for seat in range(game.players)]
                move = Move.parse(notation)._scored(score)
                yield game.view(), move, outcomes[game.mover]
                game.play(move)

    def __repr__(self) -> str:
        return f"<Run {self.path}>"

    def _deal(self, row: dict[str, Any]) -> Game:
        """The game of a `games` row, before its first move."""
        from engine import Game

        return Game(self.rules, self.lexicon, len(row["bots"]), row["seed"], row["deal"])

    @cached_property
    def _rejected(self) -> dict[str, list[str]]:
        return _shards.read_rejected(self._folder)

    def _shard(self, table: str, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        """One shard, less the games that failed verification."""
        if name not in self._rejected:
            return _shards.read_shard(self._folder, table, name, columns)
        whole = _shards.read_shard(self._folder, table, name)
        return _shards.without_games(whole, self._rejected[name]).select(
            columns or whole.schema.names
        )

    def _read(self, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        schema = _shards.SCHEMAS[table]
        parts = [self._shard(table, name, columns) for name in self._shards]
        return pa.concat_tables(parts or [schema.empty_table().select(columns or schema.names)])

    def _find(self, prefix: str) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """The `games` row and the `moves` rows of the one game whose id starts like this."""
        found: list[tuple[str, str]] = []
        for name in self._shards:
            ids = _shards.read_shard(self._folder, "games", name, ["game"])["game"]
            matches = ids.filter(pc.starts_with(ids, prefix.lower()))[:3]
            found += [(name, game) for game in matches.to_pylist()]
        if len(found) != 1:
            some = ", ".join(game for _, game in found[:3])
            problem = (
                f"is the start of several games' ids, such as {some}"
                if found
                else "is no game's id"
            )
            raise InputError(f'"{prefix}" {problem} in {self.path}.')
        name, game = found[0]
        games, moves = (_shards.read_shard(self._folder, t, name) for t in ("games", "moves"))
        chosen = pc.field("game") == game
        return games.filter(chosen).to_pylist()[0], moves.filter(chosen).to_pylist()


def _outcome(row: dict[str, Any], seat: int) -> Outcome:
    score = row["scores"][seat]
    others = [other for each, other in enumerate(row["scores"]) if each != seat]
    win = sum((score > other) + (score == other) / 2 for other in others) / len(others)
    return Outcome(row["game"], row["bots"][seat], win, score, score - max(others))


def open_run(path: str | os.PathLike[str]) -> Run:
    """Open a run's folder for reading."""
    return Run(path)
