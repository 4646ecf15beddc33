"""Where a move's time goes, for Sharp and Keeper in self-play: python scripts/profile_moves.py

The kernels are too quick for a clock between them. So games are replayed with one more stage of
the search each time, and a stage costs what it adds.
"""

import pickle
from functools import partial

import numpy as np
from measure_overheads import MATCH, cpu_seconds, job_for, referee_for

from arena import Game, Leaves
from arena.runner import Record, build_tables
from arena.store import Shard
from engine.kernels.ahead.choosing import (
    LEAVES,
    SEARCHER,
    LeaveTable,
    Searcher,
    new_searcher,
    search,
    value_choices,
)
from engine.kernels.jit import callee, entry
from engine.kernels.layout import CODE, INT, LINES, ROWS, SPAN, STATES, TABLES, Array, Tables
from engine.kernels.search.best_plays import _sort_slots
from engine.kernels.search.slots import rebuild_line
from engine.kernels.search.subsets import list_subsets
from engine.kernels.turns.turn import make_move

ROWS_OF_THE_TABLE = [
    "Judging and making the move",
    "Valuing the leaves",
    "Listing the rack's subsets",
    "Building the slots of changed lines",
    "Bounding and sorting all slots",
    "Looking up and scoring hands",
    "The referee, the view and the bot, in Python",
    "Logging",
]
MOVE, VALUES, SUBSETS, SLOTS, SORT, HANDS = STAGES = range(6)
GAMES, ROUNDS = 200, 25
_make_move = callee(make_move)


@entry(STATES, TABLES, ROWS, LEAVES, SEARCHER, INT, INT)
def replay(
    states: Array,
    tables: Tables,
    log: Array,
    leaves: LeaveTable,
    searcher: Searcher,
    has_leaves: int,
    stage: int,
) -> None:
    state, work = states[0], searcher.works[0]
    for turn in range(len(log)):
        if stage >= VALUES and has_leaves:
            value_choices(states, state.mover, leaves, searcher.values)
        if SUBSETS <= stage < HANDS:
            list_subsets(state, tables, work, state.racks[state.mover], searcher.values)
        for line in range(LINES * (stage == SLOTS)):
            if state.anchors[line] and work.stamps[line] != state.stamps[line]:
                rebuild_line(state, tables, work, searcher.slots, line)
        if stage == SORT:
            _sort_slots(state, tables, work, searcher.slots)
        if stage == HANDS:
            search(states, tables, state.mover, searcher, searcher.row)
        _make_move(states, tables, searcher.row, 0, log[turn, CODE], log[turn, SPAN])


def profile(bot: str) -> Array:
    """µs a move for each row of the table."""
    job, _ = job_for(MATCH | {"format": "self_play", "bots": [bot]})
    referee, records = referee_for(job), list[Record]()
    memory = Leaves.load("classic")._arrays, new_searcher(), int(bot == "keeper")

    def kernels(stage: int) -> float:
        games = [Game(job.rules, job.lexicon, 2, job.schedule.seed, r.deal) for r in records]
        logs = [np.frombuffer(r.log, np.int64).reshape(-1, 6).copy() for r in records]
        return sum(
            cpu_seconds(partial(replay, game._state, game._tables, log, *memory, stage))
            for game, log in zip(games, logs, strict=True)
        )

    def log() -> None:
        Shard.of(*build_tables(pickle.loads(pickle.dumps(records)), 1, job.rules.alphabet))

    def one_round(first: int) -> Array:
        records.clear()
        played = cpu_seconds(lambda: records.extend(map(referee.play, range(first, first + GAMES))))
        totals = [0, *map(kernels, STAGES), played, played + cpu_seconds(log)]
        return np.diff(totals) / sum(len(r.log) // (6 * 8) for r in records)

    return 1e6 * np.median([one_round(GAMES * number) for number in range(ROUNDS)], axis=0)


if __name__ == "__main__":
    columns = profile("sharp"), profile("keeper")
    for name, sharp, keeper in zip(ROWS_OF_THE_TABLE, *columns, strict=True):
        print(f"| {name} | {sharp:.1f} | {keeper:.1f} |")
    print("| In all | {:.1f} | {:.1f} |".format(*map(sum, columns)))
