"""Joining a real Ray cluster, on loopback."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

import arena
from arena.backends.ray_settings import private_home, private_ray
from arena.system import descendants, kill_all
from arena.tournament import stored_config
from engine.files import cache_path
from tests.support import DATA, Background, cli, shards, stored, until

BOT = """
import os, time, helper
from pathlib import Path
from arena import Bot

class Mine(Bot):
    def __init__(self):
        self.top = int(Path("data/top.txt").read_text())

    def game_start(self, view):
        print("runner", os.getppid(), "device", os.environ.get("CUDA_VISIBLE_DEVICES"))
        if not os.path.exists(os.environ.get("ARENA_TEST_GATE", "/")):
            time.sleep(0.25)

    def choose(self, view):
        return helper.last(view.top(self.top))
"""
CONFIG = """
games: 600
rules: rules.yaml
lexicon: words.txt
bots: [sharp, {use: "bots/mine.py:Mine", files: [data]}]
"""


@pytest.fixture(scope="module")
def cluster():
    home = Path(tempfile.mkdtemp(prefix="arena", dir="/tmp"))
    environment = (
        private_ray(os.environ) | private_home(home) | {"ARENA_TEST_GATE": str(home / "gate")}
    )
    environment["ARENA_CACHE_DIR"] = str(cache_path())  # or its nodes would compile again
    process = subprocess.Popen(
        [sys.executable, "-P", DATA / "loopback_cluster.py"],
        env=environment,
        cwd=home,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )

    def answer(word):
        return next(line.split() for line in process.stdout if line.startswith(word))

    def command(word):
        print(word, file=process.stdin, flush=True)
        answer("done")

    try:
        address = answer("address")[1]
        token = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN_PATH": str(home / ".ray" / "auth_token")}
        yield SimpleNamespace(
            address=address, command=command, gate=home / "gate", token=token, pid=process.pid
        )
    finally:
        kill_all(descendants(process.pid))
        process.kill()
        process.communicate()
        shutil.rmtree(home, ignore_errors=True)


@pytest.mark.long
def test_a_run_follows_nodes_as_they_come_and_go_and_brings_its_files(cluster, tmp_path):
    project, out = tmp_path / "project", tmp_path / "run"
    files = {
        "c.yaml": CONFIG,
        "rules.yaml": "extends: lexeme\nbonus: 20",
        "words.txt": "\n".join(word for word in arena.Lexicon.load() if len(word) < 4),
        "bots/mine.py": BOT,
        "bots/helper.py": "def last(plays): return plays[-1] if plays else '-'",
        "data/top.txt": "2",
    }
    for name, text in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
    expected = arena.run(project / "c.yaml", tmp_path / "here", debug=True).digest

    def runners():
        return set(re.findall(r"runner (\d+)", (out / "run.log").read_text()))

    arguments = ["run", project / "c.yaml", "--out", out, "--address", cluster.address]
    with Background(*arguments, env=os.environ | cluster.token) as run:
        until(lambda: shards(out) or run.process.poll() is not None)
        shutil.rmtree(project)  # so the new node cannot be reading the originals
        cluster.command("add")
        until(lambda: len(runners()) == 2)
        cluster.command("remove")
        cluster.gate.touch()
        _, err = run.finish()
    assert "A worker was lost" in err
    result = arena.open_run(out)
    assert (len(result.games), result.digest) == (600, expected)
    assert not any(result.ratings["faults"].values())
    kept = "{use: 'run:Mine', resources: {GPU: 0.25}}"
    (tmp_path / "again.yaml").write_text(f"{{games: 4, bots: [sharp, {kept}]}}")
    arguments = ["run", tmp_path / "again.yaml", "--out", tmp_path / "again"]
    cli(*arguments, "--address", cluster.address, env=os.environ | cluster.token)
    here = arena.run(tmp_path / "again.yaml", tmp_path / "again here", debug=True)
    assert arena.open_run(tmp_path / "again").digest == here.digest
    assert "device 0" in (tmp_path / "again" / "run.log").read_text()
    assert "device 0" not in (out / "run.log").read_text()


DEVICE_BOT = """
import os, time
from bots.sharp import Sharp

class Mine(Sharp):
    def game_start(self, view):
        print("runner", os.getppid(), "device", os.environ.get("CUDA_VISIBLE_DEVICES") or None)
        time.sleep(0.2)
"""


@pytest.mark.long
def test_a_fraction_fits_into_one_gpu_and_the_other_cores_play_too(cluster, tmp_path):
    (tmp_path / "bot.py").write_text(DEVICE_BOT)
    net = "{name: net, use: bot.py:Mine, resources: {GPU: 0.6}}"
    (tmp_path / "c.yaml").write_text(f"{{games: 10000, bots: [sharp, bot.py:Mine, {net}]}}")

    def devices():
        log = tmp_path / "run" / "run.log"
        said = log.read_text() if log.exists() else ""
        found = dict(re.findall(r"runner (\d+) device (\w+)", said))
        return len(found) == 4 and sorted(found.values())

    cluster.command("add 3 2")  # beside the head's one core and one GPU
    arguments = ["run", "c.yaml", "--out", "run", "--address", cluster.address]
    with Background(*arguments, env=os.environ | cluster.token, cwd=tmp_path):
        assert until(devices, 200) == ["0", "0", "1", "None"]
    cluster.command("remove")


@pytest.mark.long
def test_a_resource_that_no_node_has_is_a_clear_error(cluster, tmp_path):
    (tmp_path / "c.yaml").write_text("bots: [sharp, {use: basic, resources: {TPU: 1}}]")
    arguments, environment = (
        ["run", "c.yaml", "--address", cluster.address],
        os.environ | cluster.token,
    )
    done = cli(*arguments, cwd=tmp_path, env=environment, expect=2)
    assert "no node has the `resources`" in done.stderr and "TPU" in done.stderr
    assert not list(tmp_path.glob("runs/*"))


@pytest.mark.long
def test_a_wrong_token_is_a_clear_error(cluster, tmp_path):
    (tmp_path / "c.yaml").write_text("bots: [sharp, basic]")
    environment = os.environ | {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": "0" * 64}
    done = cli(
        "run", "c.yaml", "--address", cluster.address, cwd=tmp_path, env=environment, expect=2
    )
    assert (
        "cannot join" in done.stderr and "token" in done.stderr and "Traceback" not in done.stderr
    )
    assert not list(tmp_path.glob("runs/*"))


def test_a_dead_address_is_a_clear_error(tmp_path):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(arena.InputError, match=f"no Ray cluster answers at {address}"):
            arena.run({"bots": ["sharp", "basic"]}, tmp_path / "run", address=address)
    assert not (tmp_path / "run").exists()


def test_resuming_needs_no_cluster(tmp_path):
    run = arena.run({"games": 2, "bots": ["sharp", "basic"]}, tmp_path, debug=True)
    run.manifest["config"] |= {"address": "127.0.0.1:1", "workers": 500}
    (tmp_path / "manifest.json").write_text(json.dumps(run.manifest))
    settings = stored_config(stored(run)).settings
    assert (settings.address, settings.workers) == (None, None)


@pytest.mark.long
def test_a_lost_head_stops_the_run(cluster, tmp_path):
    """Last in this file, since it ends the cluster."""
    (tmp_path / "c.yaml").write_text("{bots: [sharp, better], games: 1e6}")
    arguments = ["run", "c.yaml", "--out", "run", "--address", cluster.address]
    with Background(*arguments, env=os.environ | cluster.token, cwd=tmp_path) as run:
        until(lambda: shards(tmp_path / "run"))
        kill_all(descendants(cluster.pid))
        assert "connection to Ray was lost" in run.finish(expect=1)[1]
