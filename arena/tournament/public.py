"""What `arena` exports for running tournaments and reading them."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy as np
import pyarrow as pa

from arena import output
from arena.output import results_json
from arena.plan import MANIFEST, ConfigSource, load_config
from arena.ratings import Anchors, Compared, Results, compare_runs, digest, wants_luck
from arena.store import StoredRun, open_runs
from engine import InputError, Lexicon, Rules, whole_number

if TYPE_CHECKING:
    from engine import Game, Move, View, Views

PathLike = str | os.PathLike[str]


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

    path: Path | None
    """The folder. Only a `Pool`'s run can be without one."""
    manifest: dict[str, Any]
    """The content of `manifest.json`."""

    def __init__(self, path: PathLike | StoredRun) -> None:
        self._stored = stored = path if isinstance(path, StoredRun) else StoredRun(path)
        self.path = stored.path if stored.has_folder else None
        stored_as = (stored.folder / MANIFEST).read_bytes() if self.path else None
        self.manifest = json.loads(stored_as) if stored_as else stored.manifest.to_dict()

    @cached_property
    def games(self) -> pa.Table:
        """A row for each game, in no particular order."""
        return self._stored.read("games")

    @cached_property
    def moves(self) -> pa.Table:
        """A row for each move. A game's moves are together and in order."""
        return self._stored.read("moves")

    @cached_property
    def digest(self) -> str:
        """The same for any two runs that hold the same games."""
        return digest(self._stored.read("games", ["hash"]))

    @cached_property
    def ratings(self) -> dict[str, Any]:
        """What `arena rate --json` prints for this run."""
        return results_json(Results.of([self._stored]))

    @property
    def rules(self) -> Rules:
        """The rule set, as stored with the run."""
        return self._stored.rules

    @property
    def lexicon(self) -> Lexicon:
        """The word list, as stored with the run."""
        return self._stored.lexicon

    @overload
    def positions(self) -> Iterator[tuple[View, Move, Outcome]]: ...
    @overload
    def positions(self, batch: int) -> Iterator[tuple[Views, list[Move], Outcome]]: ...
    def positions(self, batch: int | None = None) -> Iterator[tuple[Any, Any, Outcome]]:
        """Each move with the view that its bot had and how the game ended, a shard at a time.

        With `batch` they come so many at a time: `Views`, a list, and an `Outcome` of arrays.
        Forfeited games are left out, since their outcome says nothing about the moves.
        """
        if batch is None:
            return ((game.view(), move, outcome) for game, move, outcome in self._turns())
        return self._batches(whole_number(batch, "batch", 1))

    def _batches(self, size: int) -> Iterator[tuple[Views, list[Move], Outcome]]:
        from engine import Views

        # Copies, since a view of a game that has moved on must replay it.
        samples = ((game.copy().view(), move, outcome) for game, move, outcome in self._turns())
        while some := list(islice(samples, size)):
            views, moves, outcomes = zip(*some, strict=True)
            columns = map(np.array, zip(*outcomes, strict=True))
            yield Views(views), list(moves), Outcome._make(columns)

    def _turns(self) -> Iterator[tuple[Game, Move, Outcome]]:
        from engine import Move, scored

        stored = self._stored
        for name in stored.shards:
            moves = stored.shard("moves", name, ["game", "move", "score"]).to_pydict()
            games = stored.shard("games", name).to_pylist()
            rows = {row["game"]: row for row in games if row["ending"] != "forfeit"}
            current = None
            for game_id, notation, score in zip(*moves.values(), strict=True):
                if game_id not in rows:
                    continue
                if game_id != current:
                    current, game = game_id, stored.deal(rows[game_id])
                    outcomes = [_outcome(rows[game_id], seat) for seat in range(game.players)]
                move = scored(Move.parse(notation, self.rules.alphabet), score)
                yield game, move, outcomes[game.mover]
                game.play(move)

    def __repr__(self) -> str:
        return f"<Run {self.path or 'in memory'}>"

    def _repr_html_(self) -> str:
        """For Jupyter."""
        return output.summary_html(Results.of([self._stored]))


Runs = PathLike | Run | Iterable[PathLike | Run]


def _outcome(row: dict[str, Any], seat: int) -> Outcome:
    score = row["scores"][seat]
    others = [other for each, other in enumerate(row["scores"]) if each != seat]
    win = sum((score > other) + (score == other) / 2 for other in others) / len(others)
    return Outcome(row["game"], row["bots"][seat], win, score, score - max(others))


def open_run(path: PathLike) -> Run:
    """Open a run's folder for reading."""
    return Run(path)


def results_of(
    runs: Sequence[StoredRun],
    anchor: Anchors = None,
    luck: bool = False,
    without: Sequence[str] = (),
) -> Results:
    """`Results.of`, once this machine has measured any luck that they need."""
    if wants_luck(runs, luck):
        from arena.tournament.catching_up import catch_up  # loads the engine

        catch_up(runs)
    return Results.of(runs, anchor, luck, without)


def comparison_of(runs: Sequence[StoredRun], luck: bool) -> list[Compared]:
    compared = compare_runs(runs)  # first, since it may refuse them
    if not luck:
        return compared
    from arena.tournament.catching_up import catch_up

    catch_up(runs)
    return compare_runs(runs)


def runs_given(runs: Iterable[Runs], rules: str | None = None) -> list[StoredRun]:
    """Runs or folders, one by one or as a list."""
    listed = [[each] if isinstance(each, str | os.PathLike | Run) else each for each in runs]
    given = [each._stored if isinstance(each, Run) else Path(each) for each in chain(*listed)]  # noqa: SLF001
    if not given:
        raise InputError("there is no run here. Give a run's folder, or several.")
    return open_runs(given, rules)


def rate(
    *runs: Runs,
    anchor: Anchors = None,
    without: str | Sequence[str] = (),
    rules: PathLike | None = None,
    luck: bool = False,
) -> dict[str, Any]:
    """What `arena rate --json` prints for these runs or folders, given one by one or as a list."""
    chosen = runs_given(runs, None if rules is None else os.fspath(rules))
    return results_json(
        results_of(chosen, anchor, luck, [without] if isinstance(without, str) else without)
    )


def run(
    config: ConfigSource,
    out: PathLike | None = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    rules: PathLike | None = None,
    backend: str | None = None,
    workers: int | None = None,
    address: str | None = None,
    debug: bool = False,
    luck: bool = False,
) -> Run:
    """Play the tournament of a config file or dict, as `arena run` does, and return the run.

    Paths in a dict are relative to the working directory. If `out` is a run already, only the
    games that it lacks are played. Raises `InputError` for bad input and `RunError` for a failure.
    """
    from arena.tournament.playing import (  # loads the engine, which reading can spare
        Manner,
        play_run,
    )

    options = {"games": games, "seed": seed, "rules": rules, "luck": luck or None}
    where = {"backend": backend, "workers": workers, "address": address}
    return Run(play_run(load_config(config, options | where), out, Manner(debug)).runs[0])
