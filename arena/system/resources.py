"""The cores and memory that this machine offers, and what a process holds.

Libraries read a container's limits at the root of the cgroup mount only. They miss those of
systemd, Slurm and any container that shares the host's cgroup tree.
"""

import os
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

_MEMBERSHIP = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")


def core_count() -> int:
    """The cores that this process may use, within a container's quota if it has one."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = [*_limits("cpu", "cpu.max"), *_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return max(1, min([cores or 1, *(quota // period for quota, period in quotas)]))


def thread_limits(threads: int) -> dict[str, str]:
    """The environment that holds numerical libraries to so many."""
    return {f"{name}_NUM_THREADS": str(threads) for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}


def claim_core(team: str) -> tuple[int, socket.socket] | None:
    """A core that no other process of this team holds, for as long as the socket is open."""
    for core in sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []:
        claim = socket.socket(socket.AF_UNIX)
        try:
            claim.bind(f"\0{team}-{core}")  # a name with no file, which dies with its holder
            return core, claim
        except OSError:
            claim.close()
    return None


def container_memory() -> int | None:
    """The bytes at which the kernel starts to kill, if that is less than the machine has."""
    limits = [*_limits("memory", "memory.max"), *_limits("memory", "memory.limit_in_bytes")]
    total = psutil.virtual_memory().total
    return min((limit for (limit,) in limits if limit < total), default=None)


def _limits(controller: str, *files: str) -> Iterator[list[int]]:
    """The numbers in these files, for each cgroup (v1 or v2) above us in which they set a limit."""
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else []:
        _, controllers, path = line.split(":", 2)
        if controllers and controller not in controllers.split(","):
            continue
        own = Path(path.lstrip("/"))
        for group in (own, *own.parents):
            folder = _CGROUPS / (controllers and controller) / group
            with suppress(OSError, ValueError):  # no limit is `max` in v2, and -1 in v1
                numbers = [int(n) for file in files for n in (folder / file).read_text().split()]
                if min(numbers) > 0:
                    yield numbers


def holds_over(processes: Sequence[psutil.Process], megabytes: float) -> bool:
    # The quick sum counts pages that forks share once for each of them.
    return all(sum(map(size, processes)) > megabytes * 2**20 for size in (resident_bytes, _share))


def resident_bytes(process: psutil.Process) -> int:
    """What a process holds in memory, or 0 if it is gone."""
    with suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0


def _share(process: psutil.Process) -> int:
    try:
        memory = process.memory_full_info()
    except psutil.Error:  # a process can forbid the look
        return resident_bytes(process)
    return int(getattr(memory, "pss", memory.uss))


def thread_count(processes: Sequence[psutil.Process]) -> int:
    count = 0
    for process in processes:
        with suppress(psutil.Error):
            count += process.num_threads()
    return count
