"""Other people's bots: taken in by a pattern, confined, set aside, and withdrawn."""

import json
import os
import shutil
import socket
import sys
from collections import Counter
from pathlib import Path

import pytest

import arena
from arena.studies import verify_run
from engine.files import cache_path
from tests.arena.small_runs import cli
from tests.support import DATA, LOCAL, play, shards, stored

ENTRY = """
import random
from arena import Bot

class Entry(Bot):
    def choose(self, view):
        {body}
"""
PLAIN = "return random.choice(view.top({}) or ['-'])"
CONTEST = {"contest": True, "games": 2} | LOCAL

confined = pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, body=None, text=None):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(ENTRY.format(body=body) if text is None else text)


def rated(run):
    return {row["name"] for row in run.ratings["ratings"]}


def test_a_pattern_makes_a_bot_of_each_file_and_lists_every_problem():
    write("entries/ann.py", PLAIN.format(1)), write("entries/_shared.py", text="")
    write("teams/bo/bot.py", "return open('move.txt').read()"), write("teams/bo/move.txt", text="-")
    config = {"games": 2, "bots": ["entries/*.py", "teams/*/bot.py", "sharp"]}
    run = play(config | LOCAL, "run")
    assert run.ratings["faults"] == {"ann": 0, "bo": 0, "sharp": 0}
    write("entries/typo.py", text="def ("), write("entries/none.py", text="")
    write("entries/two.py", text=ENTRY.format(body="pass") + "class Other(Bot): choose = 1")
    write("entries/sharp.py", PLAIN.format(1))
    with pytest.raises(arena.InputError) as error:
        arena.run(config, "again", debug=True)
    for cause in ("SyntaxError", "and has none", "has Entry, Other", 'duplicate name "sharp"'):
        assert cause in str(error.value)
    with pytest.raises(arena.InputError, match="fits the pattern"):
        arena.run({"bots": ["nowhere/*.py", "sharp"]})


def test_a_contest_never_runs_open(monkeypatch):
    write("entries/ann.py", text="open('ran', 'w')")
    monkeypatch.setenv("PATH", str(Path.cwd()))
    with pytest.raises(arena.InputError, match="apt install bubblewrap"):
        arena.run(CONTEST | {"bots": ["entries/*.py", "sharp"]}, "run")
    assert not Path("ran").exists() and not Path("run").exists()


@confined
@pytest.mark.long
def test_an_entry_reaches_nothing_but_its_own_even_when_it_is_borrowed(tmp_path, monkeypatch):
    shutil.copy(DATA / "prying.py", ".")
    write("private.txt", text="private"), write("other.py", PLAIN.format(1))
    monkeypatch.setenv("ARENA_TEST_SECRET", "hush")
    cached = next(cache_path("kernels").glob("*/*/*.nbi"))
    with socket.create_server(("127.0.0.1", 0)) as server:
        params = {
            "write": [f"{tmp_path}/new", f"{sys.prefix}/lib/new", "/dev/new"],
            "port": server.getsockname()[1],
            "pid": os.getpid(),
        }
        secrets = [str(tmp_path / "private.txt"), str(tmp_path / "other.py"), "../private.txt"]
        secrets += [
            str(tmp_path / "run/manifest.json"),
            str(cached),
        ]  # as params, they would be its own
        source = Path("prying.py").read_text()
        write("prying.py", text=source.replace("SECRETS = []", f"SECRETS = {secrets}"))
        entry = {"use": "prying.py:Prying", "params": params}
        first = play(CONTEST | {"bots": [entry, "other.py:Entry"]}, "run")
        borrowed = arena.run({"games": 2, "bots": ["run:Prying", "sharp"]}, "again", debug=True)
    for run in (first, borrowed):
        for game in run.games.to_pylist():
            seat, moves = game["bots"].index("Prying"), stored(run).find(game["game"])[1]
            notes = json.loads(moves[seat]["notes"])
            assert notes["opened"] == ["scratch", "own"] and "hush" not in notes["environment"]
            assert notes["racks"] and moves[seat + 1]["rack"] not in notes["racks"]
    assert "same as the stored" in cli("replay", "run", first.games["game"][0], "--debug").stdout


@confined
@pytest.mark.long
def test_a_contest_sets_aside_takes_in_withdraws_and_publishes_nothing_private(tmp_path):
    write("entries/ann.py", PLAIN.format(2))
    write("entries/bo.py", f"view.note(mine='hush'); {PLAIN.format(9)}")
    write("entries/broken.py", text="import missing_module")
    write("entries/raiser.py", "raise KeyError('classified')")
    Path("entries/thief.py").symlink_to("ann.py")
    config = CONTEST | {"games": 6, "luck": True, "bots": ["entries/*.py", "sharp"]}
    run = arena.run(config, "run")
    causes = run.ratings["set_aside"]
    assert rated(run) == {"ann", "bo", "sharp"} and run.ratings["missing"] == 0
    assert "missing_module" in causes["broken"] and "link" in causes["thief"]
    assert "keeps forfeiting" in causes["raiser"] and "classified" in causes["raiser"]
    seed, rows = run.manifest["config"]["seed"], run.games.to_pylist()
    assert abs(seed) > 2**32 and len({row["deal"] for row in rows}) == len(rows)
    assert Counter(row["bots"][0] for row in rows if "raiser" not in row["bots"])["ann"] == 6
    page = Path("run/report.html").read_text()
    assert "raiser" in page
    assert not [text for text in (str(seed), str(tmp_path), "classified", "hush") if text in page]

    write("entries/ann.py", PLAIN.format(1)), write("entries/cy.py", PLAIN.format(3))
    Path("entries/bo.py").unlink()
    grown = arena.run(config, "run")
    assert rated(grown) == {"ann v2", "cy", "sharp"} and grown.ratings["games"] == 18
    assert grown.ratings["set_aside"] == causes and len(grown.games) == len(rows) + 18
    assert grown.manifest["config"]["seed"] == seed and not verify_run(stored(grown)).failed
    shards("run")[-1].unlink()
    assert arena.resume("run").ratings["digest"] == grown.ratings["digest"]


@confined
@pytest.mark.long
def test_entries_play_the_games_that_they_would_in_the_open():
    thinking = (
        "return max(view.simulate(view.top(2) or ['-'], 2, racks=view.infer(5)), key=str).move"
    )
    write("entries/thinker.py", thinking), write("entries/plain.py", PLAIN.format(4))
    program = {"name": "program", "command": [sys.executable, f"{DATA}/external_bot.py"]}
    config = {"rules": "lexio", "players": 4, "seed": 5, "bots": ["entries/*.py", program, "basic"]}
    run = play(CONTEST | config | {"games": 4}, "run")
    assert set(run.ratings["faults"].values()) == {0}
    manifest = run.manifest
    for entry in manifest["entries"].values():
        entry["sealed"] = False
    write("run/manifest.json", text=json.dumps(manifest))
    digest = run.digest
    for shard in shards("run"):
        shard.unlink()
    assert arena.resume("run").digest == digest


@confined
@pytest.mark.long
def test_what_an_entry_does_to_itself_costs_it_alone():
    deeds = {
        "crasher": ("__import__('os').abort()", "crash: its process was killed by SIGABRT"),
        "sleeper": ("__import__('time').sleep(600)", "hang: "),
        "hog": ("self.held = b'x' * (900 << 20); __import__('time').sleep(600)", "memory"),
        "swarm": (
            "t = __import__('threading'); [t.Timer(60, int).start() for _ in range(150)]; "
            "t.Event().wait()",
            "over 128 processes and threads",
        ),
        "forger": ("[__import__('os').write(n, b'junk\\n') for n in (4,)]", "did not ask for"),
    }
    for name, (deed, _) in deeds.items():
        write(
            f"entries/{name}.py",
            f"if view.seat and view.bag_size < 9: {deed}\n        {PLAIN.format(1)}",
        )
    write("entries/loud.py", f"print('\\x1b[2J' * 100_000); {PLAIN.format(1)}")
    config = {"format": "gauntlet", "move_time": 1, "memory_mb": 700, "backend": "ray"}
    run = play(CONTEST | config | {"bots": ["sharp", "entries/*.py"]}, "run")
    assert run.ratings["faults"] == {"sharp": 0, "loud": 0} | dict.fromkeys(deeds, 1)
    for row in run.games.filter(run.games["forfeit_seat"].is_valid()).to_pylist():
        assert deeds[row["bots"][1]][1] in row["forfeit_reason"]
    log = Path("run/run.log").read_text()
    assert "\x1b" not in log and len(log) < 200_000 and run.ratings["restarts"] == 0
