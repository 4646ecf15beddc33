"""`pulse.json`: how a run is getting on, for as long as a process plays it."""

import socket
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from pydantic import BaseModel, ValidationError

from engine.files import atomic_write

PULSE = "pulse.json"
_BEAT_SECONDS = 2
_PACE_BEATS = 150  # over which the pace is measured
_STALE_SECONDS = 120  # for a run on another machine, whose process cannot be looked up


class Pulse(BaseModel):
    host: str
    process: int
    born: float  # when that process was, since its number is used again
    at: float
    seconds_left: float | None = None

    @property
    def is_alive(self) -> bool:
        if self.host != socket.gethostname():
            return time.time() - self.at < _STALE_SECONDS
        with suppress(psutil.Error):
            process = psutil.Process(self.process)
            is_same = abs(process.create_time() - self.born) < 5  # it shifts with the clock
            return is_same and process.status() != psutil.STATUS_ZOMBIE
        return False


def read_pulse(run: Path) -> Pulse | None:
    """Nothing, unless the run is being played."""
    with suppress(OSError, ValidationError):
        if (pulse := Pulse.model_validate_json((run / PULSE).read_bytes())).is_alive:
            return pulse
    return None


@contextmanager
def beating(run: Path) -> Iterator[Callable[[int], None]]:
    """Yields a function to call often with how many games are left."""
    process = psutil.Process()
    who = {"host": socket.gethostname(), "process": process.pid, "born": process.create_time()}
    beats: deque[tuple[float, int]] = deque(maxlen=_PACE_BEATS)

    def write(seconds_left: float | None) -> None:
        pulse = Pulse.model_validate(who | {"at": time.time(), "seconds_left": seconds_left})
        with atomic_write(run / PULSE) as file:
            file.write(pulse.model_dump_json().encode())

    def beat(left: int) -> None:
        now = time.monotonic()
        if beats and now < beats[-1][0] + _BEAT_SECONDS:
            return
        beats.append((now, left))
        then, left_then = beats[0]
        write(max(left, 0) * (now - then) / (left_then - left) if left < left_then else None)

    write(None)
    try:
        yield beat
    finally:
        (run / PULSE).unlink(missing_ok=True)
