"""Runners on this machine, with no Ray and so no wait for it to start."""

import os
import pickle
import threading
from contextlib import suppress
from itertools import count
from multiprocessing.connection import wait

from arena.backends.backend import Backend, Event, RunnerProcess
from arena.backends.room import cores_of
from arena.runner import Job, Order
from arena.system import describe_exit


class LocalBackend(Backend):
    def __init__(self, job: Job, workers: int, attached: bool = False) -> None:
        self._attached, self._numbers = attached, count()
        self._runners: dict[int, RunnerProcess] = {}
        self._briefings: dict[int, threading.Thread] = {}
        self._starting: set[int] = set()
        self.job = job
        self.assign(job)
        for _ in range(workers):
            self._add()

    def assign(self, job: Job | None) -> None:
        self.job = job or self.job
        self._job, self._job_id = pickle.dumps(job), job and job.id
        for number in self._runners:
            self._brief(number)

    def _add(self) -> None:
        number, cores = next(self._numbers), cores_of(self.job.resources())
        self._runners[number] = RunnerProcess(os.environ, cores, self._attached)
        self._starting.add(number)
        self._brief(number)

    def _brief(self, number: int) -> None:
        """A runner reads only after its imports, and the others' results cannot wait for that."""
        link, job, earlier = self._runners[number].link, self._job, self._briefings.get(number)

        def brief() -> None:
            if earlier:
                earlier.join()
            with suppress(OSError):  # `wait` will find it dead
                link.send_bytes(job)

        self._briefings[number] = threading.Thread(target=brief, daemon=True)
        self._briefings[number].start()

    def send(self, worker: int, order: Order) -> None:
        if worker in self._runners:
            with suppress(OSError):
                self._runners[worker].ask(pickle.dumps(order))

    def wait(self, seconds: float) -> list[Event]:
        wait([runner.link for runner in self._runners.values()], seconds)
        events = []
        for number, runner in list(self._runners.items()):
            if not runner.answered(0):
                continue
            self._starting.discard(number)
            try:
                if (reply := runner.link.recv()).job == self._job_id:
                    events.append(Event(number, reply))
            except (EOFError, OSError):
                self._runners.pop(number).close()
                events.append(Event(number, None, describe_exit(runner.process.returncode)))
                self._add()
        return events

    def close(self) -> None:
        for number, runner in self._runners.items():
            if number in self._starting:
                runner.process.terminate()
            else:
                runner.link.close()
        for runner in self._runners.values():
            runner.close()
