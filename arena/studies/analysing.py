"""Grading a run's games on the workers, or real games on this machine's cores."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from arena.analysis import grade_record
from arena.backends import Workers
from arena.output import progress_bar
from arena.plan import Place
from arena.runner import Job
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
from arena.system import catching_signals, in_forks
from arena.tournament import Parcel, parcels_of, run_errands
from engine import GameRecord, InputError, suggest, usual_evaluation
from engine.files import make_folder

_SAVE_SECONDS = 2
_QUICK_PARCEL = 4  # games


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
    size, due, held = 1 if budget else _QUICK_PARCEL, 0.0, []

    def parcels() -> Iterator[Parcel]:
        for name in run.shards:
            games = run.shard("games", name, ["game", "seed", "deal", "bots", "turns"])
            if games := games.filter(pc.field("game").isin(missing)):
                yield from parcels_of(games, run.shard("moves", name, ["game", "move"]), size)

    def deliver(number: int, grades: pa.Table) -> None:
        nonlocal due
        held.append(grades)
        advance(pc.count_distinct(grades["game"]).as_py())
        if time.monotonic() > due:
            save()
            due = time.monotonic() + _SAVE_SECONDS

    def save() -> None:
        if held:
            write_grades(run.folder, pa.concat_tables(held))
        held.clear()

    with (
        closing(Workers(place, len(missing))) as workers,
        catching_signals(debug=False) as signals,
        progress_bar(total - len(missing), total) as advance,
    ):
        run_errands(
            _job(run, budget), workers, parcels(), len(missing), deliver, lambda: bool(signals)
        )
        save()
    if signals:
        raise KeyboardInterrupt


def grade_game(run: StoredRun, row: Row, moves: list[Row], budget: int) -> pa.Table:
    """One game's, which are not stored: a game that was picked would bias the means."""
    grader = _job(run, budget).grader()
    assert grader
    return pa.Table.from_pylist(grader.grade(row, [move["move"] for move in moves]), GRADES)


def _job(run: StoredRun, budget: int) -> Job:
    job = Job(run.rules, run.lexicon, run.manifest.schedule(), {}, run.book, grading=budget)
    return replace(job, luck=usual_evaluation(run.rules, run.lexicon, run.manifest.config.players))


def grade_records(records: Sequence[GameRecord], budget: int) -> list[pa.Table]:
    """Of games with the same rules and word list."""
    evaluations = [usual_evaluation(r.rules, r.lexicon, len(r.players)) for r in records]
    turns = [(n, turn) for n, record in enumerate(records) for turn in range(len(record.turns))]
    found: list[list[Row]] = [[] for _ in records]
    with progress_bar(0, len(records)) as advance:
        graded = in_forks(
            lambda each: grade_record(records[each[0]], each[1], evaluations[each[0]], budget),
            turns,
        )
        for (number, turn), row in zip(turns, graded, strict=True):
            found[number] += filter(None, [row])
            advance(turn == len(records[number].turns) - 1)
    return [pa.Table.from_pylist(rows, GRADES) for rows in found]
