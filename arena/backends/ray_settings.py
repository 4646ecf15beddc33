"""Settings that keep Ray to the machines that the user named.

By default Ray opens a socket toward a public DNS address to learn its own, asks the cloud
metadata address where it is, and reports usage. The variables must be set before it is
imported, and its home before it starts.
"""

import re
import site
import socket
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from engine import InputError

_DEFAULT_PORT = 6379
_PROBE_SECONDS = 4

QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:9",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # or, under `uv run`, it copies the working directory
}
# Despite its name, this means "loopback only" on Linux too.
LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
# Ray lowers its workers' priority so far that other work on the machine all but stops them.
_EQUAL_PRIORITY = {"RAY_worker_niceness": "0"}
# Runners hold each bot to its limit. Ray would kill them whoever filled the machine.
_NO_MEMORY_MONITOR = {"RAY_memory_monitor_refresh_ms": "0"}
_SECONDS_TO_MISS_THE_HEAD = {"RAY_gcs_rpc_server_reconnect_timeout_s": "10"}
# Ray's processes would write their titles over the environment, by which `Janitor` finds them.
_KEEP_ENVIRONMENT = {"SPT_NOENV": "1"}


def private_ray(environment: Mapping[str, str]) -> dict[str, str]:
    """The environment for a Ray that starts here. Nothing of the user's own cluster applies."""
    kept = {name: value for name, value in environment.items() if not name.startswith("RAY_")}
    packages = {"PYTHONUSERBASE": site.getuserbase()}  # which `private_home` would hide
    settings = QUIET | LOOPBACK | _EQUAL_PRIORITY | _NO_MEMORY_MONITOR | _KEEP_ENVIRONMENT
    return kept | packages | settings


def cluster_driver(environment: Mapping[str, str]) -> dict[str, str]:
    """The environment in which to join the user's cluster.

    A driver takes its address from the node that it runs on, so `LOOPBACK` only keeps it from
    looking for one.
    """
    return _SECONDS_TO_MISS_THE_HEAD | dict(environment) | QUIET | LOOPBACK


def private_home(folder: Path) -> dict[str, str]:
    """Make `folder` the home of a Ray that starts here: it holds the token, and the file that
    stops Ray from asking which cloud it is on."""
    (folder / "ray_bootstrap_config.yaml").write_text("{}\n")
    return {"HOME": str(folder)}


def find_cluster(address: str) -> str:
    """Return the address in full, if something listens there.

    Ray itself would retry a dead address for many minutes.
    """
    if not find_spec("ray"):
        raise InputError("a cluster needs Ray, which is not installed here.")
    match = re.fullmatch(r"(\[[0-9a-fA-F:]+\]|[\w.-]+)(?::(\d{1,5}))?", address, re.ASCII)
    if not match or address.lower() in ("auto", "local") or int(match[2] or 0) > 65535:
        raise InputError(f'the address "{address}" must be the Ray head\'s HOST:PORT.')
    host, port = match[1], int(match[2] or _DEFAULT_PORT)
    try:
        socket.create_connection((host.strip("[]"), port), _PROBE_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"no Ray cluster answers at {host}:{port} ({getattr(error, 'strerror', 0) or error}). "
            "Check that the head is running there, or leave out the address to play here."
        ) from None
    return f"{host}:{port}"
