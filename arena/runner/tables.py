"""Finished games as Arrow tables, built a column at a time."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Any

import numpy as np
import pyarrow as pa

from arena.runner.sheet import FAULT, NOTES, ROW_CELLS, Record
from arena.store import GAMES, MOVES
from engine import RACK_SIZE, Alphabet
from engine.notation import Log, TextColumn


def build_tables(
    records: Sequence[Record], seed: int, alphabet: Alphabet
) -> tuple[pa.Table, pa.Table]:
    """The `games` and `moves` tables of one or more games with the same number of seats."""
    players = len(records[0].bots)
    log = Log(
        [record.log for record in records], [record.first_tiles for record in records], alphabet
    )
    starts, owner, rows = log.starts, log.game, len(log.turn)
    times = np.frombuffer(b"".join([record.rows for record in records]), np.int64)
    think_us = times[ROW_CELLS - 1 :: ROW_CELLS] // 1000
    (notation, words, word_ends), (held, drawn) = log.moves(), log.tiles()
    faults, fault_counts, notes = _remarks(records, starts, players)
    ids = pa.array([record.game for record in records], pa.string())

    moves = {
        "game": ids.take(owner),
        "turn": log.turn,
        "seat": log.seat,
        "rack": _strings(held, rows),
        "move": _strings(notation, rows),
        "words": pa.ListArray.from_arrays(word_ends, _strings(words, word_ends[-1])),
        "score": log.score,
        "drawn": _strings(drawn, rows),
        "think_us": think_us,
        "fault": _sparse(faults, rows),
        "notes": _sparse(notes, rows),
    }

    def by_seat(values: Any) -> pa.Array:
        sums = np.bincount(owner * players + log.seat, values, len(records) * players)
        return _seat_lists(sums.astype(np.int64), players)

    best_play = np.zeros(len(records), np.int64)
    np.maximum.at(best_play, owner, log.score)
    endings, scores, places, racks, adjustments = zip(*(r.result for r in records), strict=True)
    games = {
        "game": ids,
        "seed": np.full(len(records), seed),
        "deal": [record.deal for record in records],
        "hash": _hashes(notation, log.score, starts.tolist(), scores),
        "ending": endings,
        "bots": [record.bots for record in records],
        "scores": scores,
        "places": places,
        "bingos": by_seat(log.placed == RACK_SIZE),
        "turns": by_seat(None),
        "think_us": by_seat(think_us),
        "faults": _seat_lists(fault_counts, players),
        "swaps": by_seat(log.is_swap),
        "racks": racks,
        "adjustments": adjustments,
        "tiles": np.bincount(owner, log.placed, len(records)).astype(np.int64) + log.tiles_at_first,
        "best_play": best_play,
        "forfeit_seat": [record.forfeit and record.forfeit[0] for record in records],
        "forfeit_reason": [record.forfeit and record.forfeit[1] for record in records],
        "penalties": [record.penalties for record in records],
    }
    return pa.table(games, GAMES), pa.table(moves, MOVES)


def _strings(text: TextColumn, count: int) -> pa.Array:
    ends = text.ends[: count + 1]
    characters = text.characters[: ends[-1]]
    return pa.StringArray.from_buffers(count, pa.py_buffer(ends), pa.py_buffer(characters))


def _seat_lists(values: Any, players: int) -> pa.Array:
    return pa.ListArray.from_arrays(np.arange(0, len(values) + 1, players, dtype=np.int32), values)


def _sparse(texts: dict[int, str], rows: int) -> pa.Array:
    if not texts:
        return pa.nulls(rows, pa.string())
    return pa.array([texts.get(row) for row in range(rows)], pa.string())


def _remarks(
    records: Sequence[Record], starts: Any, players: int
) -> tuple[dict[int, str], Any, dict[int, str]]:
    """Each row's faults, each seat's count of them, and each row's notes."""
    faults: dict[int, str] = {}
    notes: dict[int, str] = {}
    counts = np.zeros(len(records) * players, np.int64)
    for index, record in enumerate(records):
        if record.forfeit:
            counts[index * players + record.forfeit[0]] += 1
        for turn, kind, text in record.remarks:
            row = int(starts[index]) + turn
            if row >= starts[index + 1]:
                continue  # the turn that was forfeited, which is one fault and has no row
            if kind == NOTES:
                notes[row] = text
            elif kind == FAULT:
                faults[row] = f"{faults[row]}\n{text}" if row in faults else text
                counts[index * players + turn % players] += 1
    return faults, counts, notes


def _hashes(
    notation: TextColumn, points: Any, starts: list[int], finals: Sequence[Any]
) -> list[str]:
    """Over the notation, each move's length and score, and the final scores. Part of the format."""
    text, ends = memoryview(notation.characters), notation.ends[starts].tolist()
    numbers = np.stack([np.diff(notation.ends), points], 1).astype("<i4").ravel().data
    totals = np.array(finals, "<i4")
    hashes = []
    for game in range(len(finals)):
        content = blake2b(text[ends[game] : ends[game + 1]], digest_size=8)
        content.update(numbers[2 * starts[game] : 2 * starts[game + 1]])
        content.update(totals[game])
        hashes.append(content.hexdigest())
    return hashes
