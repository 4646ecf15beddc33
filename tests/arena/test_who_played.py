"""No two versions of a bot pass for one, and no unchanged bot for two, however it changes."""

import json
import os
import shutil
import stat
import sys
from pathlib import Path

import pytest

import arena
from tests.support import LOCAL, cli, play

BOT = """
import ctypes, os, pathlib, random, subprocess
from arena import Bot
HERE = pathlib.Path(__file__).parent

def by_c(path):
    libc, byte = ctypes.CDLL(None), ctypes.create_string_buffer(1)
    libc.read(libc.open(path.encode(), 0), byte, 1)
    return byte.value

class B(Bot):
    def __init__(self):
        {start}

    def choose(self, view):
        return (view.top(int({rank})) or [self.swap_or_pass(view)])[-1]
"""
PROGRAM = """
import json, sys
def say(**message): print(json.dumps(message), flush=True)
for m in map(json.loads, sys.stdin):
    if m["type"] == "hello": say(type="ready")
    if m["type"] == "turn": say(type="top", id=m["id"], k={rank})
    if m["type"] == "plays":
        say(type="move", id=m["id"], move=([{{"move": "-"}}] + m["plays"])[-1]["move"])
"""
PYTHON = {"use": "b.py:B"}
COMMAND = {"command": [sys.executable, "p.py"]}


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RANK", "")


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(str(text))


def bot(rank="1", start="pass", file="b.py"):
    write(file, BOT.format(rank=rank, start=start))
    return PYTHON


def program(rank):
    write("p.py", PROGRAM.format(rank=rank))
    return COMMAND


def run(out, entry, **keys):
    config = {"games": 4, "bots": [{"name": "mine"} | entry, "sharp"]} | keys
    return play(config | LOCAL, out) if "game_time" in keys else arena.run(config, out, debug=True)


def versions(*runs):
    return len(arena.rate(*runs)["ratings"]) - 1


def in_file(rank):
    write("k.txt", rank)


def in_environment(rank):
    os.environ["RANK"] = str(rank)


def behind_a_link(rank):
    write(f"elsewhere/{rank}/k", rank)
    write("models/README", "")
    Path("models/current").unlink(missing_ok=True)
    Path("models/current").symlink_to(f"../elsewhere/{rank}")


# A bot, how it is changed, and whether a run can keep what changes.
CHANGES = {
    "an unlisted file": (lambda: bot("(HERE / 'k.txt').read_text()"), in_file, True),
    "a link": (
        lambda: bot("open('models/current/k').read()") | {"files": ["models"]},
        behind_a_link,
        True,
    ),
    "a program's source": (lambda: COMMAND, program, True),
    "an absolute path": (lambda: bot(f"open('{Path.cwd()}/k.txt').read()"), in_file, False),
    "what C opens": (lambda: bot("self.k", "self.k = by_c('k.txt')"), in_file, False),
    "the environment": (lambda: bot("os.environ['RANK']"), in_environment, False),
    "a program's helper": (lambda: program("int(open('k.txt').read())"), in_file, False),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.long
def test_a_change_parts_versions_stops_growth_and_never_passes_for_the_stored_bot(change):
    make, set_rank, is_kept = CHANGES[change]
    entry = make()
    set_rank(9)
    first = run("first", entry)
    set_rank(1)
    assert versions(first, run("second", entry, seed=2)) == 2
    with pytest.raises(arena.InputError, match="has changed"):
        run("first", entry, games=6)
    if is_kept:
        assert run("old", {"use": "first:mine"}).digest == first.digest
    else:
        with pytest.raises(arena.InputError, match=r"k\.txt has changed|at turn \d+ of game"):
            run("old", {"use": "first:mine"})
        assert not Path("old").exists()


def test_a_package_outside_the_project_plays_as_it_was(monkeypatch, tmp_path):
    bot("(HERE / 'k.txt').read_text()", file="src/ranked/b.py")
    write("src/ranked/__init__.py", ""), write("src/ranked/k.txt", 9), write("work/README", "")
    monkeypatch.syspath_prepend(tmp_path / "src")
    monkeypatch.chdir("work")
    first = run("first", {"use": "ranked.b:B"})
    write("../src/ranked/k.txt", 1)
    assert run("old", {"use": "first:mine"}).digest == first.digest
    assert versions(first, run("new", {"use": "ranked.b:B"}, seed=2)) == 2


@pytest.mark.parametrize(("rank", "expected"), [("1 if view.time_left > 4 else 9", 2), ("3", 1)])
def test_the_time_limit_is_part_of_a_bot_that_looks_at_the_clock(rank, expected):
    entry = bot(rank)
    assert versions(*(run(f"t{n}", entry | {"move_time": n}, seed=n) for n in (3, 10))) == expected


@pytest.mark.long
def test_a_bot_that_manages_its_game_clock_is_asked_with_the_clock_as_it_stood():
    entry = bot("1 if view.game_time_left[view.seat] > 150 else 9")
    first = run("first", entry, game_time=100, increment=20)
    assert first.digest != run("hurried", entry, game_time=100).digest
    assert run("again", {"use": "first:mine"}, game_time=100, increment=20).digest == first.digest
    assert arena.open_run("again").manifest["entries"]["mine"]["repeats"]


def test_a_log_a_cache_and_an_unrelated_file_are_no_change():
    cache = "c = HERE / 'cache'; c.exists() or c.write_text('3'); self.k = c.read_text()"
    entry = bot("self.k", f"{cache}; print(random.random(), file=open('my.log', 'a'), flush=True)")
    first = run("first", entry)
    write("notes.txt", "an idea"), write("other.py", "")
    assert versions(first, run("second", entry, seed=2), run("third", {"use": "first:mine"})) == 1
    assert len(run("first", entry, games=6).games) == 6


def test_games_that_contradict_each_other_keep_their_bots_apart_and_all_count():
    # It changes only in one game of the run, which no test game shows.
    rack = run("plain", bot()).moves["rack"][0].as_py()
    entry = bot(f"os.environ['RANK'] if view.rack == {rack!r} else 1")
    for rank in (1, 9):
        in_environment(rank)
        run(f"rank{rank}", entry)
    found = arena.rate("rank1", "rank9")
    assert (len(found["ratings"]), found["games"]) == (3, 8)
    assert "at turn 0 of game" in " ".join(cli("rate", "rank1", "rank9").stdout.split())


@pytest.mark.long
def test_a_bot_that_never_repeats_itself_joins_and_is_said_to_be_unchecked():
    first = run("first", entry := bot("1 + os.urandom(1)[0] % 9"))
    assert versions(first, run("second", entry)) == 1
    write("c.yaml", "{games: 2, bots: ['first:mine', sharp]}")
    assert "never repeats itself" in cli("run", "c.yaml", "--debug").stderr


def test_a_run_keeps_no_secret_unless_it_is_listed_and_no_copy_is_more_readable():
    program(1), write(".env", "KEY=one"), write("private", "two"), write("plain", "three")
    os.chmod("private", 0o600)
    command = ["sh", "-c", f". ./$0; exec {sys.executable} $1", ".env", "p.py", "private", "plain"]
    run("first", {"command": command})
    assert sorted(path.name for path in Path("first/bots").glob("*/*")) == ["p.py", "plain"]
    stored = b"".join(path.read_bytes() for path in Path("first").rglob("*") if path.is_file())
    assert b"KEY=one" not in stored
    (line,) = [x for x in Path("first/run.log").read_text().splitlines() if "also keeps" in x]
    assert "p.py, plain." in line and "hash of .env, private" in line
    run("second", {"command": command, "files": ["private"]})
    (copy,) = Path("second/bots").glob("*/private")
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600


def test_a_class_with_no_file_is_one_version_each_time_that_it_is_defined():
    def defined(rank):
        class Cell(arena.Bot):
            def choose(self, view):
                return (view.top(rank) or ["-"])[-1]

        return {"use": Cell}

    runs = [run(f"r{seed}", defined(rank), seed=seed) for seed, rank in enumerate([3, 3, 4])]
    assert (versions(*runs[:2]), versions(*runs)) == (1, 2)


def test_an_older_built_in_is_told_apart_and_says_why_it_cannot_go_on():
    first = run("first", {"use": "better"})
    manifest = json.loads(Path("first/manifest.json").read_text())
    manifest["entries"]["mine"]["release"] = 0
    write("first/manifest.json", json.dumps(manifest))
    assert versions(first.path, run("second", {"use": "better"}, seed=2)) == 2
    with pytest.raises(arena.InputError, match=r"version 0 of better.*Start a new run"):
        arena.resume("first", debug=True)


@pytest.mark.long
def test_a_copied_project_is_the_same_bot(monkeypatch):
    bot("(HERE / 'k.txt').read_text()", file="one/b.py"), write("one/k.txt", 3)
    shutil.copytree("one", "two")
    for seed, folder in enumerate(("one", "two")):
        config = {"games": 2, "seed": seed, "bots": [f"{folder}/b.py:B", "sharp"]}
        play(config | LOCAL, f"runs/{folder}")
    assert versions("runs/one", "runs/two") == 1
