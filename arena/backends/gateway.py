"""The Ray driver: it keeps an actor on every free core, and relays between them and its owner.

The owner sends (worker, order), or (None, job) for all of them.
To the owner it sends (kind, worker, content), where kind is `joined`, `reply`, `plain reply`
(from a worker that lacks the job's resources), `lost`, `refused` or `failed`.
"""

import os
import queue
import re
import threading
import time
from contextlib import suppress
from itertools import count
from math import inf
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import psutil
import ray

from arena import __version__
from arena.backends.backend import RunnerProcess
from arena.backends.ray_settings import private_home
from arena.backends.room import A_CORE, Amounts, cores_of, needs_of, room_for
from arena.system import Janitor, container_memory, core_count

_SURVEY_SECONDS = 1
_PATIENCE_SECONDS = 10  # with workers that wait for resources which something else holds
_OPTIONS = {"CPU": "num_cpus", "GPU": "num_gpus", "memory": "memory"}
_SMALL_BYTES = 50_000
_OBJECT_STORE_BYTES = 200 << 20


class RunnerActor:
    """Holds one runner. Messages pass through as bytes, so an actor loads no engine."""

    def start(
        self, job: bytes, environment: dict[str, str] | None, version: str, cores: int
    ) -> bytes:
        if version != __version__:
            raise RuntimeError(f"a node has version {__version__} of Arena, not {version}")
        # Ray names the devices that it has reserved in this process's environment.
        devices = {key: value for key, value in os.environ.items() if "_VISIBLE_" in key and value}
        self._runner = RunnerProcess(environment | devices if environment else os.environ, cores)
        return self.assign(job)

    def assign(self, job: bytes) -> bytes:
        self._runner.link.send_bytes(job)
        return self._runner.link.recv_bytes()

    def exchange(self, order: bytes) -> bytes:
        self._runner.ask(order)
        while not self._runner.answered(1):
            pass
        return self._runner.link.recv_bytes()

    def close(self) -> None:
        self._runner.close()


def new_actor(needs: Amounts) -> Any:
    others = {name: amount for name, amount in needs.items() if name not in _OPTIONS}
    options = {_OPTIONS[name]: amount for name, amount in needs.items() if name in _OPTIONS}
    return _ACTOR.options(resources=others, **options).remote()


_ACTOR: Any = ray.remote(scheduling_strategy="SPREAD")(RunnerActor)


class _Gateway:
    def __init__(
        self,
        owner: Connection,
        workers: int | None,
        needs: dict[str, float],
        start: tuple[Any, ...],
    ) -> None:
        self._owner, self._wanted, self._needs, self._start = owner, workers, needs, start
        self._actors: dict[int, Any] = {}
        self._plain: set[int] = set()  # those that hold nothing but a core, where others hold more
        self._placed: set[int] = set()
        self._patient_until = inf  # from when the first is placed
        self._numbers = count()
        self._inbox: queue.SimpleQueue[tuple[int | None, Any] | None] = queue.SimpleQueue()

    def run(self) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        next_survey = 0.0
        while True:
            if time.monotonic() >= next_survey:
                self._fill_cores()
                next_survey = time.monotonic() + _SURVEY_SECONDS
            try:
                message = self._inbox.get(timeout=_SURVEY_SECONDS)
            except queue.Empty:
                continue
            if message is None:
                return
            self._relay(*message)

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                self._inbox.put(self._owner.recv())
        self._inbox.put(None)

    def _fill_cores(self) -> None:
        """Follow the cluster as it grows. An actor that has no core yet waits, and so is demand
        that an autoscaler sees, until this process ends."""
        cores = max(1, int(ray.cluster_resources().get("CPU", 0)))
        equipped = wanted = self._wanted or cores
        if self._needs != A_CORE:
            equipped = min(wanted, max(1, room_for(self._needs, _nodes())))
            wanted = self._wanted or cores - equipped * (cores_of(self._needs) - 1)
        while len(self._actors) - len(self._plain) < equipped:
            self._add(self._needs)
        # Sooner, they could take every core that is beside the resources.
        waiting = self._actors.keys() - self._plain - self._placed
        is_stuck = self._actors.keys() - self._plain == waiting
        if not waiting or (not is_stuck and time.monotonic() > self._patient_until):
            while len(self._actors) < wanted:
                self._plain.add(self._add(A_CORE))

    def _add(self, needs: Amounts) -> int:
        self._actors[worker := next(self._numbers)] = actor = new_actor(needs)
        self._expect(worker, actor.start.remote(*self._start, cores_of(needs)))
        return worker

    def _expect(self, worker: int, call: Any) -> None:
        call.future().add_done_callback(lambda done: self._inbox.put((worker, done)))

    def _relay(self, worker: int | None, content: Any) -> None:
        if worker is None:
            self._start = (_shared(content), *self._start[1:])
            for number, actor in self._actors.items():
                self._expect(number, actor.assign.remote(self._start[0]))
        elif worker not in self._actors:
            return
        elif isinstance(content, bytes):
            self._expect(worker, self._actors[worker].exchange.remote(content))
        elif error := content.exception():
            # Even an actor that is only unavailable is given up, so that no game comes twice.
            ray.kill(self._actors.pop(worker))
            self._plain.discard(worker)
            lines = str(error).strip().splitlines() or [type(error).__name__]
            self._owner.send(("lost", worker, lines[-1].strip()))
        else:
            self._placed.add(worker)
            self._patient_until = min(self._patient_until, time.monotonic() + _PATIENCE_SECONDS)
            self._owner.send(
                ("plain reply" if worker in self._plain else "reply", worker, content.result())
            )

    def close(self) -> None:
        closing = [actor.close.remote() for actor in self._actors.values()]
        ray.wait(closing, num_returns=len(closing), timeout=1.5)


def _nodes() -> list[Amounts]:
    return [node["Resources"] for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]


def _shared(job: bytes) -> Any:
    """A large job goes to each node once. A small one is quicker inside the call."""
    return ray.put(job) if len(job) > _SMALL_BYTES else job


def serve(owner: Connection, janitor: Janitor) -> None:
    address, workers, resources, environment, job = owner.recv()
    # The driver's folder leads its workers' path, where a user's `bots` would hide ours.
    (empty := janitor.scratch / "work").mkdir()
    os.chdir(empty)
    try:
        needs = needs_of(resources)
        _join(address, workers, cores_of(needs), janitor.scratch)
        if resources and not room_for(needs, _nodes()):
            lack = f"no node has the `resources` for one worker, {needs}."
            offered = {k: n for k, n in ray.cluster_resources().items() if "node:" not in k}
            owner.send(("refused", 0, f"{lack} Ray has {offered} in all."))
            return
        owner.send(("joined", 0, None))
        gateway = _Gateway(owner, workers, needs, (_shared(job), environment, __version__))
        try:
            gateway.run()
        finally:
            gateway.close()
    except Exception as error:
        owner.send(("failed", 0, str(error).strip() + _logged_cause(janitor.scratch)))
    finally:
        if address:  # a private Ray holds nothing worth the seconds that a polite shutdown takes
            ray.shutdown()


def _logged_cause(scratch: Path) -> str:
    """The last error in the logs of a private Ray, which are about to be deleted."""
    logs = sorted(scratch.glob("session_2*/logs/*.*"), key=lambda log: log.stat().st_mtime)
    lines = (line for log in logs for line in log.read_text(errors="replace").splitlines())
    errors = [line for line in lines if re.match(r"[\w.]*(Error|Exception): |.*Check failed", line)]
    return f" Its logs say: {errors[-1][:300]}" if errors else ""


def _join(address: str | None, workers: int, cores_each: int, scratch: Path) -> None:
    if address:
        ray.init(address, log_to_driver=False)
        return
    os.environ.update(private_home(scratch))
    ray.init(
        "local",  # or a running cluster would capture it
        num_cpus=max(workers, min(workers * cores_each, core_count())),
        include_dashboard=False,
        log_to_driver=False,
        object_store_memory=_OBJECT_STORE_BYTES,
        # All of it, since Ray refuses to start if it finds too little free.
        _memory=container_memory() or psutil.virtual_memory().total,
        _temp_dir=str(scratch),
    )
