"""A runner's process, which does one job after another. With None for a job it rests."""

import gc
import multiprocessing
import sys
import traceback
from concurrent.futures import Future, ThreadPoolExecutor, wait
from multiprocessing.connection import Connection
from typing import cast

from arena.errors import RunError
from arena.runner.crew import Crew
from arena.runner.games import Games
from arena.runner.job import Errand, Job, Order, Reply
from arena.runner.records import deal_game, record_game
from arena.runner.runner import Runner
from arena.runner.sheet import Sheet
from arena.runner.tables import build_tables
from arena.system import Janitor
from engine import InputError


def serve(owner: Connection, janitor: Janitor) -> None:
    multiprocessing.set_start_method("fork")
    job: Job | None = owner.recv()
    warm = None
    while True:
        reply = Reply()
        try:
            if isinstance(job, Games):
                if warm != (warm := (job.rules, job.lexicon)):
                    _warm_up(job)
                job = _play(job, owner, janitor)
                continue
            if isinstance(job, Errand):
                job = _run_errand(job, owner)
                continue
        except (EOFError, ConnectionError):
            return
        except Exception as error:
            expected = isinstance(error, RunError | InputError)
            reply.error = str(error) if expected else f"a runner failed:\n{traceback.format_exc()}"
        reply.job = job.id if job else ""
        owner.send(reply)
        while isinstance(job := owner.recv(), Order):  # sent before the owner read the error
            owner.send(Reply())


def _play(job: Games, owner: Connection, janitor: Janitor) -> Job | None:
    if job.copies is not None:
        job = job.unpacked(janitor.scratch)
    sys.path += [place for place in job.path if place not in sys.path]
    return Runner(job, owner, Crew(job, janitor)).run()


def _run_errand(job: Errand, owner: Connection) -> Job | None:
    owner.send(Reply(job=job.id))
    begun: dict[Future[object], range] = {}
    worker = ThreadPoolExecutor(1)  # so that a long one does not pass for silence
    try:
        while isinstance(order := owner.recv(), Order):
            begun |= {worker.submit(job.work, *parcel): ticket for ticket, parcel in order.tickets}
            done = list(wait(begun, order.latest).done)
            results = [each.result() for each in done]
            owner.send(Reply(list(map(begun.pop, done)), results=results, job=job.id))
    finally:
        worker.shutdown(wait=False, cancel_futures=True)
    return cast(Job | None, order)


def _warm_up(job: Games) -> None:
    """Load now, once, what every host would otherwise load on a bot's clock."""
    game = deal_game(job, 0, len(job.schedule.tables[0]))
    view = game.view()
    view.top(), view.plays(), view.rng
    build_tables(
        [record_game(Sheet(), game, "", 0, job.schedule.tables[0], (0, ""))], 0, job.rules.alphabet
    )
    gc.collect()
