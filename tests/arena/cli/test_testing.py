"""`arena test`, as someone who keeps editing a bot meets it."""

import json
from pathlib import Path

import pytest

import arena
from tests.arena.small_runs import cli
from tests.support import Background, shards, until

CONFIG = """
games: 4
backend: local
workers: 1
sprt: {{elo0: 0, elo1: {gain}}}
bots: [{{name: mine, use: "b.py:B"}}, sharp]
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("arena.yaml").write_text(CONFIG.format(gain=100))


def edit(rank, remark=""):
    Path("b.py").write_text(
        f"# {remark}\nclass B:\n  def choose(self, view): return (view.top({rank}) or ['-'])[-1]"
    )


def verdict(*options):
    done = cli("test", "--json", *options)
    found = json.loads(done.stdout)
    return found["version"], found["against"], found["verdict"], done.exit_code


@pytest.mark.long
def test_only_a_stronger_version_becomes_the_one_to_beat():
    edit(9)
    assert verdict() == ("v1", None, "first", 0)
    assert verdict() == ("v1", None, "unchanged", 0)
    edit("typo")
    assert "NameError" in str(cli("test").exception) and not Path("runs/mine-v2").exists()
    edit(1)
    assert verdict("--games", 200) == ("v2", "v1", "stronger", 0)
    edit(5)
    assert verdict("--games", 200) == ("v3", "v2", "weaker", 1)
    edit(1, "tidied")
    assert verdict("--games", 200) == ("v4", "v2", "no gain", 1)
    edit(5)
    assert "Unchanged: this is mine v3" in cli("test").stdout
    runs = sorted(Path("runs").iterdir())
    assert len({arena.open_run(run).manifest["config"]["seed"] for run in runs}) == len(runs) == 4
    names = {row["name"] for row in arena.rate(*runs)["ratings"]}
    assert names == {"sharp", *(f"mine v{number}" for number in "1234")}
    assert verdict("--against", "v1", "--games", 200)[:2] == ("v3", "v1")
    assert "(v1, v2, v3, v4)" in str(cli("test", "--against", "v9").exception)


@pytest.mark.long
def test_a_stopped_test_goes_on_in_its_own_folder():
    edit(2)
    verdict()
    Path("arena.yaml").write_text(CONFIG.format(gain=0.01))
    edit(1)
    slow = "import os, time; time.sleep(0.002 * ('ARENA_TEST_MARK' in os.environ)); return"
    Path("b.py").write_text(Path("b.py").read_text().replace("return", slow))
    with Background("test", "--games", 400) as command:
        until(lambda: shards("runs/mine-v2"))
        command.process.terminate()
        assert "the same command again" in command.finish(expect=143)[1]
    assert len(arena.open_run("runs/mine-v2").games) < 400
    assert verdict("--games", 400)[:3] == ("v2", "v1", "stronger")
    assert len(arena.open_run("runs/mine-v2").games) == 400 and len([*Path("runs").iterdir()]) == 2
