"""Measuring the luck of games that were stored without it, on the workers and a shard at a time."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

import pyarrow as pa

from arena.backends import Workers
from arena.luck import LuckMeter, fair_effort, game_seconds
from arena.output import progress_bar
from arena.plan import Place
from arena.store import StoredRun, write_side_table
from arena.tournament.errands import Parcel, on_workers, parcels_of
from engine import InputError, usual_evaluation

_PARCEL = 16  # games to a ticket


def catch_up(runs: Sequence[StoredRun]) -> None:
    with closing(Workers(Place("local"))) as workers:
        for run in runs:
            measure_luck(run, workers)


def measure_luck(run: StoredRun, workers: Workers, stopped: Callable[[], bool] = bool) -> None:
    sizes = {name: len(run.raw_shard("games", name, ["game"])) for name in run.without_luck()}
    if not sizes:
        return
    if not run.has_folder:
        raise InputError("a run with no folder has luck only if it was played with `luck=True`.")
    evaluation = usual_evaluation(run.rules, run.lexicon, run.manifest.config.players)
    largest = max(sizes, key=sizes.__getitem__)
    seconds = game_seconds(run.raw_shard("moves", largest, ["game", "think_us"]))
    effort = run.manifest.config.luck_effort or fair_effort(seconds)
    meter = LuckMeter(run.rules, run.lexicon, evaluation, run.book, effort)
    size = max(_PARCEL // effort, 1)
    games = sum(sizes.values())
    logging.getLogger("arena").warning("Measuring the luck of %s stored games.", f"{games:,}")
    homes = [name for name, count in sizes.items() for _ in range(0, count, size)]

    def parcels() -> Iterator[Parcel]:
        for name in sizes:
            rows = run.raw_shard("games", name, ["game", "seed", "deal", "turns"])
            yield from parcels_of(rows, run.raw_shard("moves", name, ["game", "move"]), size)

    parts, measured = [], on_workers(workers, meter.measure, parcels(), len(homes), stopped)
    with progress_bar(0, games) as advance:
        for luck, name in zip(measured, homes, strict=False):
            parts.append(luck)
            if len(parts) * size >= sizes[name]:
                write_side_table(run.folder, "luck", name, pa.concat_tables(parts))
                parts.clear()
            advance(len(luck))
