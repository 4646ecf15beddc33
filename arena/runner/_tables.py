"""Finished games as Arrow tables, built a column at a time."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Any

import numpy as np
import pyarrow as pa

from arena.runner._sheet import FAULT, NOTES, ROW_CELLS, Record
from arena.store._schema import GAMES, MOVES
from engine._kernels.layout import CODE, DRAWN, LOG_COLUMNS, RACK, SCORE, SEAT, SPAN, Array
from engine._kernels.log_text import Text, move_text, rack_text
from engine._rules import RACK_SIZE


def build_tables(records: Sequence[Record], seed: int) -> tuple[pa.Table, pa.Table]:
    """The `games` and `moves` tables of one or more games with the same number of seats."""
    players = len(records[0].bots)
    log = _joined([record.log for record in records]).reshape(-1, LOG_COLUMNS)
    think_us = _joined([record.rows for record in records])[ROW_CELLS - 1 :: ROW_CELLS] // 1000
    lengths = np.array([len(record.log) for record in records]) // (8 * LOG_COLUMNS)
    starts = np.concatenate([[0], np.cumsum(lengths)])
    owner = np.repeat(np.arange(len(records)), lengths)
    turns = np.arange(len(log)) - starts[owner]
    notation, words, word_ends = move_text(log, turns)
    faults, fault_counts, notes = _remarks(records, starts, players)
    ids = pa.array([record.game for record in records], pa.string())

    moves = {
        "game": ids.take(owner),
        "turn": turns,
        "seat": log[:, SEAT],
        "rack": _strings(rack_text(log, RACK), len(log)),
        "move": _strings(notation, len(log)),
        "words": pa.ListArray.from_arrays(word_ends, _strings(words, word_ends[-1])),
        "score": log[:, SCORE],
        "drawn": _strings(rack_text(log, DRAWN), len(log)),
        "think_us": think_us,
        "fault": _sparse(faults, len(log)),
        "notes": _sparse(notes, len(log)),
    }

    def by_seat(values: Array) -> pa.Array:
        sums = np.bincount(owner * players + log[:, SEAT], values, len(records) * players)
        return _seat_lists(sums.astype(np.int64), players)

    placed = np.maximum(np.bitwise_count(log[:, SPAN]).astype(np.int64) - 1, 0)
    best_play = np.zeros(len(records), np.int64)
    np.maximum.at(best_play, owner, log[:, SCORE])
    endings, scores, places, racks, adjustments = zip(*(r.result for r in records), strict=True)
    games = {
        "game": ids,
        "seed": np.full(len(records), seed),
        "deal": [record.deal for record in records],
        "hash": _hashes(notation, log[:, SCORE], starts.tolist(), scores),
        "ending": endings,
        "bots": [record.bots for record in records],
        "scores": scores,
        "places": places,
        "bingos": by_seat(placed == RACK_SIZE),
        "turns": by_seat(None),
        "think_us": by_seat(think_us),
        "faults": _seat_lists(fault_counts, players),
        "swaps": by_seat((log[:, SPAN] == 0) & (log[:, CODE] != 0)),
        "racks": racks,
        "adjustments": adjustments,
        "tiles": np.bincount(owner, placed, len(records)).astype(np.int64),
        "best_play": best_play,
        "forfeit_seat": [record.forfeit and record.forfeit[0] for record in records],
        "forfeit_reason": [record.forfeit and record.forfeit[1] for record in records],
    }
    return pa.table(games, GAMES), pa.table(moves, MOVES)


def _joined(parts: list[bytes]) -> Array:
    return np.frombuffer(bytearray().join(parts), np.int64)


def _strings(text: Text, count: int) -> pa.Array:
    ends = text.ends[: count + 1]
    characters = text.characters[: ends[-1]]
    return pa.StringArray.from_buffers(count, pa.py_buffer(ends), pa.py_buffer(characters))


def _seat_lists(values: Array, players: int) -> pa.Array:
    return pa.ListArray.from_arrays(np.arange(0, len(values) + 1, players, dtype=np.int32), values)


def _sparse(texts: dict[int, str], rows: int) -> pa.Array:
    if not texts:
        return pa.nulls(rows, pa.string())
    return pa.array([texts.get(row) for row in range(rows)], pa.string())


def _remarks(
    records: Sequence[Record], starts: Array, players: int
) -> tuple[dict[int, str], Array, dict[int, str]]:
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


def _hashes(notation: Text, points: Array, starts: list[int], finals: Sequence[Any]) -> list[str]:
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
