"""Which processes each host has started, and how much memory they hold together."""

import os
from collections.abc import Mapping
from contextlib import suppress

import psutil

from arena.seats import NAME_VARIABLE
from arena.system import descendants, holds_over


class Families:
    """For the runner, which adopts orphans. Listing processes is slow, so it is done on request."""

    def __init__(self, spared: int) -> None:
        self._spared = spared  # a child of the runner that is no host's
        self._members: dict[int, list[psutil.Process]] = {}
        self._quiet_with: list[int] = []  # the machine's processes, when ours were only the hosts

    def survey(self, hosts: Mapping[int, str | None]) -> None:
        """`hosts` has each one's process id and bot."""
        pids = psutil.pids()
        if pids == self._quiet_with and hosts.keys() == self._members.keys():
            return
        known = {each: host for host, family in self._members.items() for each in family}
        self._members = {host: [] for host in hosts}
        found = descendants(os.getpid())  # parents come before their children
        self._quiet_with = pids if {each.pid for each in found} <= {*hosts, self._spared} else []
        homes = {host: host for host in hosts}
        for process in (each for each in found if each.pid != self._spared):
            with suppress(psutil.Error, OSError):
                parent = process.ppid()
                home = homes.get(process.pid) or homes.get(parent) or known.get(process)
                if home := home if home in hosts else _trace(process, hosts):
                    homes[process.pid] = home
                    self._members[home].append(process)
                if parent == os.getpid() and process.pid not in hosts:
                    os.waitpid(process.pid, os.WNOHANG)

    def of(self, host: int) -> list[psutil.Process]:
        return self._members.get(host, [])

    def exceeds(self, host: int, limit_mb: int) -> bool:
        with suppress(psutil.Error):
            family = self._members.get(host) or self._members.setdefault(
                host, [psutil.Process(host)]
            )
            return holds_over(family, limit_mb)
        return False


def _trace(orphan: psutil.Process, hosts: Mapping[int, str | None]) -> int | None:
    if (group := os.getpgid(orphan.pid)) in hosts:
        return group
    name = orphan.environ().get(NAME_VARIABLE, "")
    return next((host for host, owner in hosts.items() if owner == name), None)
