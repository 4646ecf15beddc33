"""What one driver keeps up with, from simulated workers: python scripts/measure_scale.py [PART]...

firehose: 400 workers answer at once, with shards of real games. Nothing passes through Ray.
crowd, sprt: 1,000 workers play games of 10 s. The driver, the gateway and Ray's calls are real, and
one actor stands in for all the workers.
"""

import asyncio
import os
import pickle
import random
import sys
import tempfile
import time
from itertools import chain, count
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import psutil
import pyarrow as pa

import arena
from arena.backends import Backend, Event, on_ray
from arena.plan import Config, as_ranges, ids_as_numbers, load_config
from arena.ratings import sequence_of
from arena.runner import Games, Order, Packed, Reply
from arena.store import Shard, StoredRun, Writer
from arena.tournament import RunLog
from arena.tournament.dispatch import queues_for
from arena.tournament.driver import Driver

MATCH: dict[str, Any] = {"rules": "classic", "bots": ["sharp", "better"], "games": 10**9}
SHARD_GAMES = 2400  # two seconds of Sharp
GAME_SECONDS = 10


def real_games(games: int) -> arena.Run:
    with arena.Pool(backend="local") as pool:
        return pool.run(MATCH, games=games)


def drive(config: Config, start: Any, progress: Any, stopped: Any) -> Driver:
    with tempfile.TemporaryDirectory() as name:
        manifest, writer = config.manifest(folder := Path(name)), Writer(folder)
        writer.prepare(manifest, config)
        job = Games.of(config, manifest.schedule())
        driver = Driver(writer, RunLog(folder), [], sequence_of(StoredRun(folder)))
        backend = start(job)
        try:
            driver.play(backend, queues_for(job, ids_as_numbers([])), progress, stopped)
        finally:
            backend.close()
    return driver


class Firehose(Backend):
    def __init__(self, job: Games) -> None:
        run = real_games(SHARD_GAMES)
        self.shard = pickle.dumps(Shard.of(run.games, run.moves))
        self.orders = {worker: Order([]) for worker in range(400)}

    def send(self, worker: int, order: Order) -> None:
        self.orders[worker] = pickle.loads(pickle.dumps(order))

    def wait(self, seconds: float) -> list[Event]:
        order = self.orders.pop(worker := next(iter(self.orders)))
        shard, games = pickle.loads(self.shard), sum(map(len, order.tickets))
        files = {key: data[: len(data) * games // SHARD_GAMES] for key, data in shard.files.items()}
        return [
            Event(worker, Reply(order.tickets, shard=Shard(games, 0, files) if games else None))
        ]

    def close(self) -> None:
        pass


def firehose() -> None:
    from arena.tournament import dispatch

    dispatch._MOST_QUEUED = SHARD_GAMES  # or workers that take no time would send larger shards
    total, sizes = 0, {}

    def progress(games: int) -> None:
        nonlocal total
        total += games
        sizes[total // 2_000_000] = psutil.Process().memory_info().rss >> 20

    played = drive(load_config(MATCH), Firehose, progress, lambda: total >= 10_000_000).played
    print(f"{played.games / played.seconds:,.0f} games a second, into {tempfile.gettempdir()}")
    print("the driver's MB after each two million:", *sizes.values())


class Crowd:
    """An actor that answers as many runners would."""

    def __init__(self) -> None:
        run = real_games(200)
        self.rows = {
            (row["deal"], row["bots"][0]): n for n, row in enumerate(run.games.to_pylist())
        }
        self.games, self.moves = run.games, run.moves
        self.held: dict[int, list[int]] = {}
        self.ends: dict[int, float] = {}

    async def start(self, worker: int, job: bytes) -> bytes:
        self.job, self.held[worker] = pickle.loads(job), []
        return pickle.dumps(Reply(job=self.job.id))

    async def exchange(self, worker: int, message: bytes) -> bytes:
        order, held, now = pickle.loads(message), self.held[worker], time.monotonic()
        if not held:
            self.ends[worker] = now + GAME_SECONDS * random.uniform(0.5, 1.5)
        held += chain(*order.tickets)
        await asyncio.sleep(min(self.ends[worker] - now, order.latest))
        if time.monotonic() < self.ends[worker]:
            return pickle.dumps(Reply(job=self.job.id))
        deal, seating = self.job.schedule.game(ticket := held.pop(0))
        self.ends[worker] += GAME_SECONDS
        games = self.games.take([self.rows[deal % 100, seating[0]]])
        moves = self.moves.filter(pa.compute.equal(self.moves["game"], games["game"][0]))
        name = self.job.schedule.game_id(deal, seating)
        games = games.set_column(0, "game", [[name]]).set_column(2, "deal", [[deal]])
        moves = moves.set_column(0, "game", [[name] * len(moves)]).combine_chunks()
        return pickle.dumps(
            Reply(as_ranges([ticket]), Packed(games), Packed(moves), job=self.job.id)
        )


def serve(owner: Any, janitor: Any) -> None:
    """The gateway, with one `Crowd` in place of its actors."""
    import ray

    from arena.backends import gateway

    numbers, join = count(), gateway._join
    crowds: list[Any] = []

    def new_actor(needs: object) -> Any:
        if not crowds:
            crowds.append(ray.remote(Crowd).options(max_concurrency=2000).remote())
        crowd, worker = crowds[0], next(numbers)
        return SimpleNamespace(
            start=SimpleNamespace(remote=lambda job, *_: crowd.start.remote(worker, job)),
            exchange=SimpleNamespace(remote=lambda order: crowd.exchange.remote(worker, order)),
            close=SimpleNamespace(remote=lambda: ray.put(None)),
        )

    gateway.new_actor = new_actor
    gateway._join = lambda address, workers, *rest: join(address, 2, *rest)
    gateway.serve(owner, janitor)


def in_crowd(config: Config, seconds: float) -> tuple[Driver, list[tuple[float, float, int]]]:
    """With the time, the driver's and the gateway's CPU seconds, and the games of each reply."""
    os.environ["PYTHONPATH"] = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    on_ray.GATEWAY, marks, processes = Path(__file__).stem, [], [psutil.Process()]

    def start(job: Games) -> Backend:
        backend = on_ray.RayBackend(job, 1000, None)
        processes.append(psutil.Process(backend._process.pid))
        return backend

    def progress(games: int) -> None:
        if games:
            cpu = sum(sum(each.cpu_times()[:2]) for each in processes)
            marks.append((time.monotonic(), cpu, games))

    return drive(
        config, start, progress, lambda: bool(marks) and marks[-1][0] > marks[0][0] + seconds
    ), marks


def crowd() -> None:
    _, marks = in_crowd(load_config(MATCH), 40)
    (start, cpu, _), *later = [mark for mark in marks if mark[0] > marks[0][0] + 10]
    seconds = later[-1][0] - start
    print(
        f"{len(later) / seconds:.0f} games a second take {(later[-1][1] - cpu) / seconds:.2f} cores"
    )


def sprt() -> None:
    driver, _ = in_crowd(load_config(MATCH | {"format": "sprt"}), 120)
    played = driver.played
    print(
        f"a verdict after {played.games} games and {played.seconds:.1f} s. A game takes 5 to 15 s."
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (firehose, crowd, sprt)}
    for name in sys.argv[1:] or parts:
        parts[name]()
