"""Measuring the luck of games that were stored without it, on the workers and a shard at a time."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

import pyarrow as pa

from arena.backends import Workers
from arena.output import progress_bar
from arena.plan import Place
from arena.runner import Job
from arena.store import StoredRun, write_luck
from arena.tournament.errands import Parcel, parcels_of, run_errands
from engine import InputError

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
    job = Job(run.rules, run.lexicon, run.manifest.schedule(), {}, run.book).with_luck()
    games = sum(sizes.values())
    logging.getLogger("arena").warning("Measuring the luck of %s stored games.", f"{games:,}")
    homes = [name for name, size in sizes.items() for _ in range(0, size, _PARCEL)]
    measured: dict[str, dict[int, pa.Table]] = defaultdict(dict)

    def parcels() -> Iterator[Parcel]:
        for name in sizes:
            rows = run.raw_shard("games", name, ["game", "seed", "deal", "turns"])
            yield from parcels_of(rows, run.raw_shard("moves", name, ["game", "move"]), _PARCEL)

    def deliver(number: int, luck: pa.Table) -> None:
        (parts := measured[name := homes[number]])[number] = luck
        if len(parts) * _PARCEL >= sizes[name]:
            write_luck(run.folder, name, pa.concat_tables(map(parts.pop, sorted(parts))))
        advance(len(luck))

    with progress_bar(0, games) as advance:
        run_errands(job, workers, parcels(), len(homes), deliver, stopped)
