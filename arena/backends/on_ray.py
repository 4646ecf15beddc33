"""Runners in Ray actors, on an embedded Ray or on a cluster.

Ray is driven from a gateway process. Ray wants an environment and a working directory of its
own, replaces signal handlers, and ends its driver when a cluster's head is lost. None of that may
happen to the process that writes the run, which may be a user's program with a Ray of its own.
"""

import os
import pickle
import re
import subprocess
import threading
import time
from contextlib import suppress

from arena.backends.backend import Backend, Event
from arena.backends.ray_settings import cluster_driver, find_cluster, private_ray
from arena.errors import RunError
from arena.runner import Job, Order
from arena.system import Helper, descendants, describe_exit, kill_all
from engine import InputError

GATEWAY = "arena.backends.gateway"
_JOIN_SECONDS = 20
_START_SECONDS = 120
# Ray gives up after a fixed 30 s, which a cold disk can take. By then much has been read.
_TRIES = 3
_SLOW = re.compile(r"timed out(?!.*Its logs say)", re.IGNORECASE | re.DOTALL)


class RayBackend(Backend):
    def __init__(self, job: Job, workers: int | None, address: str | None) -> None:
        self._address = address
        if address:
            address, environment = find_cluster(address), cluster_driver(os.environ)
        else:
            environment = private_ray(os.environ)
        # Bots on this machine get the user's environment. On a cluster they get their node's.
        self._brief = (address, workers, job.resources(), None if address else dict(os.environ))
        self._environment, self._tries = environment, 1 if address else _TRIES
        self.delay = "Ray is still starting."
        self.job = job
        self._take(job)
        self._start()

    def _take(self, job: Job | None) -> None:
        self.job = job or self.job
        self._job = pickle.dumps(job.packed() if job and self._address else job)
        self._job_id = job and job.id

    def assign(self, job: Job | None) -> None:
        self._take(job)
        self._briefing.join()
        self._send((None, self._job))

    def _start(self) -> None:
        self._tries -= 1
        self._gateway = Helper(GATEWAY, self._environment, subprocess.DEVNULL)
        self._process, self._link = self._gateway.process, self._gateway.link
        self._deadline: float | None = time.monotonic() + (
            _JOIN_SECONDS if self._address else _START_SECONDS
        )
        self._briefing = threading.Thread(
            target=self._send, args=[(*self._brief, self._job)], daemon=True
        )
        self._briefing.start()

    def _send(self, message: object) -> None:
        with suppress(OSError):  # `wait` will find it dead
            self._link.send(message)

    def send(self, worker: int, order: Order) -> None:
        self._send((worker, pickle.dumps(order)))

    def wait(self, seconds: float) -> list[Event]:
        if not self._link.poll(seconds):
            if self._deadline and time.monotonic() > self._deadline:
                raise self._failure("it did not answer in time")
            return []
        try:
            kind, worker, content = self._link.recv()
        except (EOFError, OSError):
            raise self._failure(f"its driver {describe_exit(self._process.wait())}") from None
        if kind == "refused":
            raise InputError(content)
        if kind == "failed":
            if not (self._deadline and self._tries and _SLOW.search(content)):
                raise self._failure(content)
            self.close()
            self._start()
            return []
        self._deadline, self.delay = (
            None,
            "Waiting for a free core, and any `resources`, to play on.",
        )
        if kind in ("reply", "plain reply"):
            reply = pickle.loads(content)
            return [Event(worker, reply, "", kind == "reply")] if reply.job == self._job_id else []
        return [Event(worker, None, content)] if kind == "lost" else []

    def _failure(self, cause: str) -> Exception:
        if self._deadline is None:
            return RunError(f"the connection to Ray was lost: {cause}.")
        if self._address:
            return InputError(f"cannot join a Ray cluster at {self._address}: {cause}")
        return RunError(
            f"Ray did not start: {cause.rstrip('.')}. `--backend local` plays without it."
        )

    def close(self) -> None:
        started = descendants(self._process.pid)
        if self._deadline:  # still starting, and so deaf
            kill_all(started)
            self._process.kill()
        self._briefing.join(1)
        self._gateway.close(patience=6)
        kill_all(started)
