"""Grading a run's games, or real games, on the workers."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing

import pyarrow as pa
import pyarrow.compute as pc

from arena.analysis import Grader, known_turns
from arena.backends import Workers
from arena.output import progress_bar
from arena.plan import Place
from arena.store import (
    GRADES,
    GRADES_FOLDER,
    Row,
    StoredRun,
    lock_run,
    read_grades,
    set_old_grades_aside,
    write_grades,
)
from arena.system import catching_signals
from arena.tournament import Parcel, on_workers, parcels_of
from engine import Book, GameRecord, InputError, suggest, usual_evaluation
from engine.files import make_folder

_SAVE_SECONDS = 2
_QUICK_PARCEL = 4  # games
_WORTH_A_WORKER = 40_000  # positions, with a move counted as 50 more than its budget


def grade_run(run: StoredRun, bot: str | None, games: int, budget: int, place: Place) -> pa.Table:
    """The grades of the earliest deals' games that were played out, stored as they come."""
    if bot is not None and bot not in (names := run.manifest.fingerprints):
        hint = suggest(bot, names) or f" It has: {', '.join(names)}."
        raise InputError(f'{run.path} has no bot "{bot}".{hint}')
    chosen = _earliest(run, bot, games)
    with lock_run(make_folder(run.folder / GRADES_FOLDER)):
        set_old_grades_aside(run.folder)
        done = pc.unique(read_grades(run.folder, budget)["game"])
        if missing := chosen.filter(pc.invert(pc.is_in(chosen, done))):
            _grade(run, missing, len(chosen), budget, place)
    return read_grades(run.folder, budget).filter(pc.field("game").isin(chosen))


def _earliest(run: StoredRun, bot: str | None, count: int) -> pa.Array:
    games = run.read("games", ["game", "deal", "bots", "ending"]).combine_chunks()
    if bot is not None:
        seated = pc.equal(pc.list_flatten(games["bots"]), bot)
        games = games.take(pc.unique(pc.list_parent_indices(games["bots"]).filter(seated)))
    games = games.filter(pc.field("ending") != "forfeit").sort_by(
        [("deal", "ascending"), ("game", "ascending")]
    )
    if not games:
        raise InputError(f"{run.path} has no such game that was played to its end.")
    return games["game"][:count].combine_chunks()


def _grade(run: StoredRun, missing: pa.Array, total: int, budget: int, place: Place) -> None:
    size, due, held = 1 if budget else _QUICK_PARCEL, 0.0, list[pa.Table]()

    def parcels() -> Iterator[Parcel]:
        for name in run.shards:
            games = run.shard("games", name, ["game", "seed", "deal", "bots", "turns"])
            if games := games.filter(pc.field("game").isin(missing)):
                yield from parcels_of(games, run.shard("moves", name, ["game", "move"]), size)

    with (
        closing(Workers(place, len(missing))) as workers,
        catching_signals(debug=True),
        progress_bar(total - len(missing), total) as advance,
    ):
        try:
            for grades in on_workers(
                workers, _grader(run, budget).measure, parcels(), len(missing)
            ):
                held.append(grades)
                advance(pc.count_distinct(grades["game"]).as_py())
                if time.monotonic() > due:
                    ready, held, due = held, [], time.monotonic() + _SAVE_SECONDS
                    write_grades(run.folder, pa.concat_tables(ready))
        finally:
            if held:
                write_grades(run.folder, pa.concat_tables(held))


def grade_game(run: StoredRun, row: Row, moves: list[Row], budget: int) -> pa.Table:
    """One game's, which are not stored: a game that was picked would bias the means."""
    rows = _grader(run, budget).grade(row, [move["move"] for move in moves])
    return pa.Table.from_pylist(rows, GRADES)


def _grader(run: StoredRun, budget: int) -> Grader:
    evaluation = usual_evaluation(run.rules, run.lexicon, run.manifest.config.players)
    return Grader(run.rules, run.lexicon, evaluation, run.book, budget)


def grade_records(records: Sequence[GameRecord], budget: int, place: Place) -> list[pa.Table]:
    """Of games with the same rules, word list and number of seats."""
    game = records[0].rules, records[0].lexicon
    grader = Grader(*game, usual_evaluation(*game, len(records[0].players)), Book(), budget)
    turns = [turn for record in records for turn in known_turns(record)]
    found: dict[str, list[Row]] = {str(record.path): [] for record in records}
    most = place.workers or 1 + len(turns) * (budget + 50) // _WORTH_A_WORKER
    with closing(Workers(place, most)) as workers, progress_bar(0, len(records)) as advance:
        for row in on_workers(workers, grader.grade_real, turns, len(turns)):
            advance(not found[row["game"]])
            found[row["game"]].append(row)
    return [pa.Table.from_pylist(rows, GRADES) for rows in found.values()]
