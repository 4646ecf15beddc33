"""Containers, odd installs and slow machines."""

import logging
import os
import re
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

import arena
from arena.output import progress
from arena.runner import memory_limit_mb
from arena.system import claim_core, container_memory, core_count, resources
from tests.arena.small_runs import play
from tests.support import Background, cli, shards, until

GIGABYTE = 1 << 30
CGROUPS = {
    "v2 in a container": (
        "0::/",
        {"cpu.max": "300000 100000", "memory.max": 2 * GIGABYTE},
    ),
    "v2, set by a parent": (
        "0::/slice/job",
        {
            "slice/cpu.max": "350000 100000",
            "slice/memory.max": 2 * GIGABYTE,
            "slice/job/cpu.max": "max 100000",
            "slice/job/memory.max": "max",
        },
    ),
    "v1": (
        "5:memory:/job\n3:cpu,cpuacct:/job\n2:pids:/other\n0::/",
        {
            "memory/memory.limit_in_bytes": 9223372036854771712,
            "memory/job/memory.limit_in_bytes": 2 * GIGABYTE,
            "cpu/cpu.cfs_quota_us": -1,
            "cpu/cpu.cfs_period_us": 100000,
            "cpu/job/cpu.cfs_quota_us": 150000,
            "cpu/job/cpu.cfs_period_us": 50000,
        },
    ),
    "v1 with the host's path": (
        "5:memory:/docker/abc\n3:cpu:/docker/abc",
        {
            "memory/memory.limit_in_bytes": 2 * GIGABYTE,
            "cpu/cpu.cfs_quota_us": 300000,
            "cpu/cpu.cfs_period_us": 100000,
        },
    ),
}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """64 cores and 256 GB, under the given cgroups."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=256 * GIGABYTE))
    monkeypatch.setattr(resources, "_MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(resources, "_CGROUPS", tmp_path)

    def machine(membership, files):
        for name, content in {"cgroup": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{content}\n")
        return core_count(), container_memory(), memory_limit_mb(None, None)

    return machine


@pytest.mark.parametrize("name", CGROUPS)
def test_a_containers_limits_are_shared_out(machine, name):
    assert machine(*CGROUPS[name]) == (3, 2 * GIGABYTE, 400)


def test_no_limit(machine):
    assert machine("0::/", {"cpu.max": "max 100000", "memory.max": "max"}) == (64, None, 3072)


@pytest.fixture
def config(tmp_path):
    (tmp_path / "c.yaml").write_text("{bots: [sharp, better], games: 4, workers: 1}")
    return tmp_path / "c.yaml"


def starting_with(folder, source):
    """An environment in which every Python first runs `source`."""
    (folder / "site").mkdir()
    (folder / "site" / "sitecustomize.py").write_text(source)
    return os.environ | {"PYTHONPATH": str(folder / "site")}


@pytest.mark.long
def test_without_ray_a_run_plays_locally(tmp_path, config):
    hidden = starting_with(tmp_path, "import sys; sys.modules['ray'] = None")
    done = cli("run", config, "--out", tmp_path / "run", env=hidden)
    assert done.stderr.count("Ray is not installed") == 1
    assert len(arena.open_run(tmp_path / "run").games) == 4
    refused = cli("run", config, "--address", "127.0.0.1:9", env=hidden, cwd=tmp_path, expect=2)
    assert "needs Ray" in refused.stderr


def test_packages_installed_for_the_user_stay_in_sight_of_a_private_ray(tmp_path):
    show = "import site; print(site.getuserbase())"
    code = f"""
import os, pathlib, subprocess, sys
from arena.backends.ray_settings import private_home, private_ray
env = private_ray(os.environ) | private_home(pathlib.Path.cwd())
{show}
subprocess.run([sys.executable, "-c", {show!r}], env=env)
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    ours, rays = done.stdout.splitlines()
    assert ours == rays


FAILING_RAY = """
import pathlib, sys
if "arena.backends.gateway" in sys.orig_argv:
    import ray
    def init(*args, _temp_dir, **options):
        with open({tries!r}, "a") as tries:
            tries.write("x")
        (logs := pathlib.Path(_temp_dir, "session_2027", "logs")).mkdir(parents=True)
        (logs / "agent.err").write_text({logged!r})
        raise Exception("The current node timed out during startup.")
    ray.init = init
"""


@pytest.mark.parametrize(("logged", "tries"), [("", 3), ("ModuleNotFoundError: no yaml", 1)])
def test_a_slow_ray_is_tried_again_and_a_broken_one_is_quoted(tmp_path, config, logged, tries):
    source = FAILING_RAY.format(tries=str(tmp_path / "tries"), logged=logged)
    done = cli("run", config, cwd=tmp_path, env=starting_with(tmp_path, source), expect=1)
    assert "Ray did not start" in done.stderr and logged in done.stderr
    assert len((tmp_path / "tries").read_text()) == tries


@pytest.mark.long
def test_killing_the_gateway_leaves_nothing_of_ray(tmp_path):
    (tmp_path / "c.yaml").write_text("{bots: [sharp, better], games: 1e6, workers: 1}")
    with Background("run", "c.yaml", "--out", "my run", cwd=tmp_path) as run:
        until(lambda: shards(tmp_path / "my run"))
        children = psutil.Process(run.process.pid).children
        started = children(recursive=True)
        next(each for each in children() if "arena.backends.gateway" in each.cmdline()).kill()
        assert "arena resume 'my run'" in run.finish(expect=1)[1]
        until(lambda: not any(map(alive, started)), 20)


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


NUMBA_BOT = """
import numba
from bots.sharp import Sharp

class Mine(Sharp):
    def choose(self, view):
        plain = lambda: 1
        view.note(threads=numba.config.NUMBA_NUM_THREADS, compiled=numba.njit(plain) is not plain)
        return super().choose(view)
"""


@pytest.mark.long
def test_a_bots_numba_has_one_thread_and_may_be_turned_off(tmp_path):
    (tmp_path / "bot.py").write_text(NUMBA_BOT)
    (tmp_path / "c.yaml").write_text("{bots: [better, bot.py:Mine], games: 2, backend: local}")
    cli("run", "c.yaml", "--out", "run", cwd=tmp_path, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    notes = arena.open_run(tmp_path / "run").moves["notes"].drop_null().unique().to_pylist()
    assert notes == ['{"threads":1,"compiled":false}']


@pytest.mark.parametrize(
    ("keys", "shown"),
    [({}, "of 200 games, .* Elo so far: sharp 0, basic -"), ({"format": "sprt"}, "LLR")],
)
def test_progress_lines_where_there_is_no_terminal(tmp_path, monkeypatch, caplog, keys, shown):
    monkeypatch.setattr(progress, "_LINE_SECONDS", (0, 0))
    monkeypatch.setattr("arena.store.writer.SHARD_SECONDS", 0)
    monkeypatch.setattr(logging.getLogger("arena"), "propagate", True)
    play(tmp_path, bots=["sharp", "basic"], games=200, **keys)
    assert re.search(shown, caplog.text)


def test_a_large_run_is_not_rated_for_a_progress_line(monkeypatch, caplog):
    monkeypatch.setattr(progress, "_LINE_SECONDS", (0, 0))
    monkeypatch.setattr(logging.getLogger("arena"), "propagate", True)
    with progress.progress_bar(99_998, 10**6, remark=lambda: "Rated.") as advance:
        for games in (0, 1, 1, 1):  # the first starts the clock
            advance(games)
    assert [line.endswith("Rated.") for line in caplog.messages] == [True, True, False]


def test_rating_a_run_loads_no_kernels(tmp_path):
    run = play(tmp_path, bots=["sharp", "basic"], games=4)
    report = cli("rate", run.path, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "pyarrow" in report and "numba" not in report


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can hold a process to a core")
def test_no_two_runners_claim_one_core():
    cores, team = os.sched_getaffinity(0), f"test-{os.getpid()}"
    claims = [claim_core(team) for _ in cores]
    assert {core for core, _ in claims} == cores and claim_core(team) is None
    claims[0][1].close()
    assert claim_core(team)[0] == claims[0][0]
