"""What a bot is charged for a call: its time, less what the machine took from it.

Its threads and children count as it does. Only Linux says how long each has waited for a core.
"""

import os
import resource
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from math import inf
from time import clock_gettime_ns, monotonic, perf_counter_ns, process_time_ns, thread_time_ns
from typing import NamedTuple

_SHORTEST_GAP_NS, _GAPS_IN_A_LIMIT = 5_000_000, 20  # between samples
_LONGEST_LOOK_AWAY = 0.25  # seconds. After more, the watcher was held up, and perhaps the bot too
_TICK_NS = 10**9 // os.sysconf("SC_CLK_TCK")
_ENDED_CHILDREN = slice(13, 15)  # their ticks, in the fields of `stat` that follow the name

_resumed = 0


class _Usage(NamedTuple):
    tasks: dict[str, tuple[int, int]]  # by living thread, how long it has run and has waited
    cpu: int  # of those that have ended too


class Clock:
    """Of one process and all that it starts."""

    next_sample: float = 0
    is_exact = False  # whether to ask what is `charged` even for an answer that seems in time

    def __init__(self, pid: int, with_children: bool = True) -> None:
        self.pid, self.with_children = pid, with_children
        self._before, self._own_wait, self._sampled = _Usage({}, 0), 0, 0

    def sample(self, limit_ns: float = inf) -> int:
        """Note how things stand, and return the time. Too slow to do before every quick move."""
        self._before, self._own_wait = self._usage(), self._wait_to_hear()
        self._sampled = now = perf_counter_ns()
        self.next_sample = now + max(_SHORTEST_GAP_NS, limit_ns / _GAPS_IN_A_LIMIT)
        return now

    def charged(self, started: int, taken: int) -> int:
        """Never less than the bot has had of a core, so that crowding itself gains it nothing."""
        now, before, ran = self._usage(), self._before.tasks, 0
        waited = self._wait_to_hear() - self._own_wait
        for task, times in now.tasks.items():
            was = before.get(task, (0, 0))
            ran, waited = ran + times[0] - was[0], waited + times[1] - was[1]
        cpu = now.cpu - self._before.cpu
        waited += max(cpu - ran, 0) * _others_running()  # a guess, for those that have ended
        excused = taken if _resumed > started else waited
        return max(taken - excused, min(cpu - (started - self._sampled), taken), 0)

    def _wait_to_hear(self) -> int:
        """The referee's own wait for a core, when the bot is elsewhere."""
        with suppress(OSError, ValueError):
            return 0 if self.pid == os.getpid() else _times("/proc/thread-self")[1]
        return 0

    def _usage(self) -> _Usage:
        tasks, cpu, family = {}, 0, [self.pid]
        for pid in family:
            with suppress(OSError, ValueError):
                ticks = _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()[_ENDED_CHILDREN]
                cpu += sum(map(int, ticks)) * _TICK_NS + clock_gettime_ns(_cpu_clock(pid))
                for task in os.listdir(f"/proc/{pid}/task"):
                    with suppress(OSError):
                        tasks[task] = _times(place := f"/proc/{pid}/task/{task}")
                        family += map(int, _read(f"{place}/children").split() * self.with_children)
        return _Usage(tasks, cpu)


class ExactClock(Clock):
    """For a game clock, on which the smallest charges add up. It looks at every call.

    `owed` is given for a bot in another process. The referee's work during a call is then free,
    but for the nanoseconds that this counts up.
    """

    is_exact = True

    def __init__(self, model: Clock, owed: Callable[[], int] | None) -> None:
        super().__init__(model.pid, model.with_children)
        self._owed, self._free = owed, 0

    def sample(self, limit_ns: float = inf) -> int:
        super().sample()
        self.next_sample, self._free = 0, self._free_work()
        self._slept, self._ran = _sleeps(), process_time_ns()
        return perf_counter_ns()

    def charged(self, started: int, taken: int) -> int:
        if not self._owed and self._slept is not None and self._slept == _sleeps():
            # It ran whenever it was let. This also leaves out what a virtual machine's host took.
            return min(taken, process_time_ns() - self._ran)
        return super().charged(started, max(taken - (self._free_work() - self._free), 0))

    def _free_work(self) -> int:
        return thread_time_ns() - self._owed() if self._owed else 0


class Vigil:
    """A wait for an answer that may never come. It must be looked at often."""

    def __init__(self, clock: Clock) -> None:
        self._clock, self._began = clock, clock.sample()
        self._waited, self._looked = 0.0, monotonic()

    def has_lasted(self, seconds: float) -> bool:
        now = monotonic()
        self._waited += min(now - self._looked, _LONGEST_LOOK_AWAY)
        self._looked, taken, limit = now, int(self._waited * 1e9), seconds * 1e9
        return taken > limit and self._clock.charged(self._began, taken) > limit


def note_suspensions() -> None:
    """From now on a call during which this process was stopped is charged its work alone."""

    def note(*signal: object) -> None:
        global _resumed
        _resumed = perf_counter_ns()

    signal.signal(signal.SIGCONT, note)


def _sleeps() -> int | None:
    """How often this thread has given up its core by choice."""
    return resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw if sys.platform == "linux" else None


def _cpu_clock(pid: int) -> int:
    """What `clock_getcpuclockid` gives on Linux."""
    return ~pid << 3 | 2


def _times(task: str) -> tuple[int, int]:
    ran, waited, _ = _read(f"{task}/schedstat").split()
    return int(ran), int(waited)


def _others_running() -> int:
    with suppress(OSError):
        load, _, _, tasks, _ = _read("/proc/loadavg").split()
        return max(int(tasks.partition(b"/")[0]) - 1, round(float(load)))
    return 0


def _read(path: str) -> bytes:
    file = os.open(path, os.O_RDONLY)
    try:
        return os.read(file, 4096)
    finally:
        os.close(file)
