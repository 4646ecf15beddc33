"""Replaying a run's log from its seeds, through the rules, and comparing every column."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arena.backends import Workers
from arena.entrants import Entry
from arena.plan import Place, Schedule
from arena.runner import FAULT, ROW_CELLS, GameClocks, Record, build_tables
from arena.store import DamagedShard, Row, StoredRun, check_shard, parsed_moves
from arena.tournament import on_workers, parcels_of
from engine import Book, IllegalMove, Lexicon, Move, RefereedGame, Rules, packed_moves

_BATCH = 500  # games
_WORTH_A_WORKER = 10_000  # games
_HERE = Place("local")
_NEEDED = ["game", "seed", "deal", "bots", "forfeit_seat", "forfeit_reason", "penalties"]


@dataclass
class Findings:
    games: int = 0
    moves: int = 0
    failed: dict[str, dict[str, str]] = field(default_factory=dict)  # shard, game, reason
    damaged: list[str] = field(default_factory=list)


class _Deals(NamedTuple):
    rules: Rules
    lexicon: Lexicon
    book: Book
    schedule: Schedule
    entries: Mapping[str, Entry]  # for their clocks


class _Disagreement(Exception):
    pass


def verify_run(
    run: StoredRun, place: Place = _HERE, progress: Callable[[int], object] = bool
) -> Findings:
    """Check every shard. `progress` is told of the games as they are done."""
    findings, faults = Findings(), dict[str, dict[str, str]]()

    def parcels() -> Iterator[tuple[str, pa.Table, pa.Table]]:
        for name in run.shards:
            try:
                games, moves = (run.raw_shard(table, name) for table in ("games", "moves"))
                faults[name] = _strays(games, moves, run.repeats_in(name))
            except DamagedShard as damage:
                findings.damaged.append(str(damage))
                continue
            findings.games += len(games)
            findings.moves += len(moves)
            yield from ((name, *parcel) for parcel in parcels_of(games, moves, _BATCH))

    work = partial(
        _verify_parcel,
        _Deals(run.rules, run.lexicon, run.book, run.manifest.schedule(), run.manifest.entries),
    )
    most = place.workers or 1 + max(
        run.manifest.played.games // _WORTH_A_WORKER, len(run.shards) // 4
    )
    with closing(Workers(place, most)) as workers:
        for name, count, failed in on_workers(workers, work, parcels()):
            faults[name] = failed | faults[name]
            progress(count)
    findings.failed = {name: failed for name, failed in faults.items() if failed}
    for name in (name for name in faults if name not in findings.failed):
        try:
            check_shard(run.folder, name)
        except DamagedShard as damage:
            findings.damaged.append(str(damage))
    return findings


def _strays(games: pa.Table, moves: pa.Table, repeats: Iterable[str]) -> dict[str, str]:
    counts = Counter([*games["game"].to_pylist(), *repeats])
    orphans = (game for game in pc.unique(moves["game"]).to_pylist() if game not in counts)
    found = {str(game): "it has moves, but no row in `games`" for game in orphans}
    return found | {str(game): "it is stored twice" for game, n in counts.items() if n > 1}


def _verify_parcel(
    deals: _Deals, shard: str, games: pa.Table, moves: pa.Table
) -> tuple[str, int, dict[str, str]]:
    owners = pc.index_in(moves["game"], games["game"].combine_chunks()).to_numpy()
    starts = owners.searchsorted(range(len(games) + 1)).tolist()
    return shard, len(games), _verify(deals, games, moves.combine_chunks(), starts)


def _verify(deals: _Deals, games: pa.Table, moves: pa.Table, starts: list[int]) -> dict[str, str]:
    """Each game's moves are those from its start to the next. Times, faults and notes are taken
    on trust. The moves are read leniently, since writing them again must give the same text."""
    rules, lexicon, book, schedule, entries = deals
    made = packed_moves(parsed_moves(moves, rules.alphabet))
    times = np.zeros((len(moves), ROW_CELLS), np.int64)
    times[:, -1] = moves["think_us"].fill_null(0).to_numpy() * 1000
    faults = moves["fault"].to_pylist() if moves["fault"].null_count < len(moves) else []
    failed, records, sound = {}, [], []
    for number, (row, ends) in enumerate(
        zip(games.select(_NEEDED).to_pylist(), pairwise(starts), strict=True)
    ):
        own = slice(*ends)
        try:
            if (row["seed"], row["game"]) != (
                schedule.seed,
                schedule.game_id(row["deal"], row["bots"]),
            ):
                raise _Disagreement("its id does not fit its seed, deal and bots")
            dealt = len(row["bots"]), row["seed"], row["deal"], book.start(row["deal"])
            game = RefereedGame(rules, lexicon, *dealt)
            if not all(starmap(game.advance, made[own])):
                raise _refusal(game, moves["move"][own.start + game.turn].as_py())
            record = _record(game, row, times[own].tobytes(), faults[own])
            records.append(record if row["penalties"] is None else _on_the_clock(entries, record))
            sound.append(number)
        except _Disagreement as disagreement:
            failed[str(row["game"])] = str(disagreement)
        except (TypeError, ValueError, LookupError, AttributeError, OverflowError) as error:
            failed[str(row["game"])] = f"its rows are malformed ({error})"
    if not records:
        return failed
    true_games, true_moves = build_tables(records, schedule.seed, rules.alphabet)
    if true_games.equals(games) and true_moves.drop_columns("notes").equals(
        moves.drop_columns("notes")
    ):
        return failed
    rows, logged, replayed = games.to_pylist(), moves.to_pylist(), iter(true_moves.to_pylist())
    for number, truth in zip(sound, true_games.to_pylist(), strict=True):
        turns = enumerate(logged[starts[number] : starts[number + 1]])
        differences = [_difference(move, next(replayed), f"turn {n}: ") for n, move in turns]
        if first := next(filter(None, [*differences, _difference(rows[number], truth, "")]), None):
            failed[truth["game"]] = first
    return failed


def _refusal(game: RefereedGame, move: str) -> _Disagreement:
    turn, why = game.turn, f"{move!r} is not in its standard form."
    try:
        game.play(Move.parse(move, game.rules.alphabet))
    except IllegalMove as refusal:
        why = str(refusal)
    return _Disagreement(f"turn {turn}: {why}")


def _record(game: RefereedGame, row: Row, times: bytes, faults: list[str | None]) -> Record:
    forfeit = None
    if row["forfeit_seat"] is not None:
        forfeit = (range(game.players)[row["forfeit_seat"]], row["forfeit_reason"])
    result = game.forfeited(forfeit[0]) if forfeit else game.result
    if result is None:
        raise _Disagreement(f"the game is not over after its {game.turn} moves")
    remarks = [
        (n, FAULT, line) for n, text in enumerate(faults) if text for line in text.split("\n")
    ]
    played = (game.log, times, remarks, result, forfeit, game.first_tiles)
    return Record(0, row["game"], row["deal"], row["bots"], *played)


def _on_the_clock(entries: Mapping[str, Entry], record: Record) -> Record:
    if not (clocks := GameClocks.of(entries, record.bots)):
        raise _Disagreement("it has penalties, but none of its bots has a clock")
    if (seat := clocks.overrun(memoryview(record.rows).cast("q"))) is not None:
        raise _Disagreement(f"seat {seat} played on after its time had run out")
    return clocks.settled(record)


def _difference(stored: Row, truth: Row, where: str) -> str | None:
    for column, value in truth.items():
        if column != "notes" and stored[column] != value:
            return f"{where}`{column}` is {stored[column]!r}, but replaying gives {value!r}"
    return None
