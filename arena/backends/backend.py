"""What the scheduler needs of a backend, and the link to a runner that both of them use."""

import math
import time
from collections.abc import Mapping
from typing import NamedTuple, Protocol

from arena.runner import RUNNER_MODULE, SILENCE_SECONDS, Job, Order, Reply, worker_environment
from arena.system import Helper


class Event(NamedTuple):
    """A worker's reply, or its loss. A new worker announces itself with an empty reply."""

    worker: int
    reply: Reply | None
    why_lost: str = ""
    is_equipped: bool = True  # with the resources that the job's bots ask for


class Backend(Protocol):
    delay: str = "Waiting for the workers to start."  # what to say while there is none
    job: Job  # the latest

    def assign(self, job: Job | None) -> None:
        """Every worker drops what it has, and announces itself for this job. With None it rests."""

    def send(self, worker: int, order: Order) -> None:
        """To a worker that has replied. It will reply again."""

    def wait(self, seconds: float) -> list[Event]:
        """What has happened, waiting at most this long for something to."""

    def close(self) -> None:
        """End every process that was started."""


class RunnerProcess(Helper):
    """A runner in a process of its own."""

    def __init__(self, environment: Mapping[str, str], cores: int, attached: bool = False) -> None:
        super().__init__(RUNNER_MODULE, worker_environment(environment, cores), attached=attached)
        self._asked = math.inf

    def ask(self, order: bytes) -> None:
        self._asked = time.monotonic()
        self.link.send_bytes(order)

    def answered(self, seconds: float) -> bool:
        """Whether there is something to read. A runner that stays silent too long is killed."""
        if self.link.poll(seconds):
            self._asked = math.inf
            return True
        if time.monotonic() - self._asked > SILENCE_SECONDS:
            self.process.kill()
        return False
