"""Version against version: fingerprints, the bots that a run keeps, and one ladder over runs."""

import shutil
import sys
from pathlib import Path

import pytest

import arena
from arena.entrants import entry
from arena.ratings import Results
from arena.store import StoredRun
from arena.studies import verify_run
from engine.leaves.leave_file import SHIPPED
from tests.arena import small_runs
from tests.support import DATA, LOCAL, cli, cli_json, hashes, play, shards

BOT = """
import importlib, importlib.util, os, pickle, sys
from pathlib import Path
HERE = Path(__file__).parent
sys.path.insert(0, str(HERE / "lib"))

def by_path():
    spec = importlib.util.spec_from_file_location("anything", HERE / "lib" / "strategy.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module.RANK

FIND = {
    "path": lambda: __import__("strategy").RANK,
    "pickle": lambda: pickle.loads(b"cstrategy\\nRANK\\n."),
    "file": by_path,
}

class Mine:
    def __init__(self, how="path", late=False):
        self.find = FIND[how]
        self.rank = None if late else self.find()

    def choose(self, view):
        plays = view.top(self.rank or self.find())
        return plays[-1] if plays else "-"
"""
READER = """
import os, helper
from pathlib import Path

class Reader:
    def game_start(self, view):
        self.rank = int(Path("data/rank.txt").read_text()) + int(Path("unlisted.txt").read_text())
        if edit := os.environ.get("ARENA_TEST_EDIT"):
            is_due = os.path.exists(Path(edit).with_name("run")) and not os.path.exists(edit)
            if is_due and len(view.rack.strip("AEIOU")) < 4:
                Path(edit).touch()
                exec(Path(edit).with_name("edit.py").read_text())

    def choose(self, view):
        return helper.pick(view.top(self.rank))
"""


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def version(folder, rank):
    write({f"{folder}/bot.py": BOT, f"{folder}/lib/strategy.py": f"RANK = {rank}"})
    return f"{folder}/bot.py:Mine"


def quick(out, *bots, **keys):
    return arena.run({"games": 4, "bots": list(bots)} | keys, out, debug=True)


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.long
def test_each_version_plays_with_its_own_helper_however_it_finds_it(late):
    sweep = {"how": ["path", "pickle", "file"]}
    bots = [
        {
            "name": f"{name}{{how}}",
            "use": version(name, rank),
            "sweep": sweep,
            "params": {"late": late},
        }
        for name, rank in (("old", 9), ("new", 1))
    ]
    run = play({"format": "gauntlet", "games": 4, "bots": ["sharp", *bots]} | LOCAL, "run")
    fingerprints = run.manifest["fingerprints"]
    for how in sweep["how"]:
        assert run.ratings["faults"][f"new{how}"] == 0
        ours = hashes(run, f"new{how}")
        assert ours[0, 0] == ours[0, 1] and ours != hashes(run, f"old{how}")  # as Sharp, or not
        assert fingerprints[f"old{how}"] != fingerprints[f"new{how}"]


def test_a_helper_that_turns_up_after_games_are_stored_is_part_of_the_bot():
    write(
        {
            "lib/rare.py": "",
            "bot.py": "import sys\nfrom bots.sharp import Sharp\nclass B(Sharp):\n"
            "  def game_start(self, view):\n"
            "    if 'Z' in view.rack: sys.path.append('lib'); __import__('rare')",
        }
    )
    before = quick("run", "bot.py:B", "sharp", games=2).manifest["fingerprints"]["B"]
    run = quick("run", "bot.py:B", "sharp", games=60)
    assert run.manifest["fingerprints"]["B"] == before and list(Path("run/bots").glob("*/rare.py"))
    assert len(run.games) == 60 and not verify_run(StoredRun("run")).failed
    assert len(quick("run", "bot.py:B", "sharp", games=62).games) == 62
    write({"lib/rare.py": "# edited"})
    with pytest.raises(arena.InputError, match=r"has changed.*rare\.py"):
        quick("run", "bot.py:B", "sharp", games=64)


def test_fingerprints_that_were_right_stay_as_they_are():
    write({"bot.py": "import helper\nfrom bots.sharp import Sharp as B", "helper.py": "", "w": "1"})
    run = quick("run", {"use": "bot.py:B", "files": ["w"]}, "better")
    assert run.manifest["fingerprints"] == {"B": "cf395dbf367dd06e", "better": "0454fffe74117328"}


def reader():
    write({"bot.py": READER, "helper.py": "def pick(plays): return plays[-1] if plays else '-'"})
    write({"data/rank.txt": "2", "unlisted.txt": "0"})
    return {"games": 60, "bots": ["sharp", {"use": "bot.py:Reader", "files": ["data"]}]} | LOCAL


EDITS = {
    "data, in a running worker": "Path('data/rank.txt').write_text('9')",
    "source, and the host dies": "Path('helper.py').write_text('raise ImportError'); os._exit(1)",
    "all deleted, and the worker dies": "os.system('rm -r bot.py helper.py data'); "
    "os.kill(os.getppid(), 9); os._exit(1)",
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.long
def test_an_edit_never_reaches_a_run_or_stops_it(tmp_path, monkeypatch, edit):
    expected = arena.run(reader(), "clean", debug=True).digest
    write({"edit.py": EDITS[edit]})
    monkeypatch.setenv("ARENA_TEST_EDIT", str(tmp_path / "edited"))
    run = play(reader(), "run")
    assert Path("edited").exists() and run.digest == expected
    shards("run")[0].unlink()
    assert arena.resume("run", debug=True).digest == expected


@pytest.mark.long
def test_a_kept_bot_plays_as_it_was_and_reading_a_run_executes_nothing(tmp_path):
    use = version("mine", 3)
    with open("mine/bot.py", "a") as file:
        file.write(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    first = quick("runs/first", {"name": "mine", "use": use}, "sharp")
    shutil.rmtree("mine")
    Path("ran").unlink()
    for command in ("rate", "verify", "report", "replay"):
        assert small_runs.cli(command, "runs/first").exit_code == 0
    assert list(arena.open_run("runs/first").positions()) and not Path("ran").exists()
    second = play({"games": 4, "bots": ["runs/first:Mine", "sharp"]} | LOCAL, "runs/second")
    assert second.digest == first.digest and Path("ran").exists()
    assert second.manifest["fingerprints"]["Mine"] == first.manifest["fingerprints"]["mine"]
    shutil.rmtree("runs/first")  # the second run has a copy of its own
    assert quick("runs/third", "runs/second:Mine", "sharp").digest == first.digest


def test_a_program_and_a_built_in_bots_file_are_kept_too():
    shutil.copy(DATA / "external_bot.py", ".")
    shutil.copy(SHIPPED / "lexeme.json", "leaves.json")
    program = {"name": "a", "command": [sys.executable, "external_bot.py"]}
    first = quick(
        "first", program, {"name": "b", "use": "keeper", "params": {"leaves": "leaves.json"}}
    )
    write({"external_bot.py": "", "leaves.json": ""})
    assert quick("second", "first:a", "first:b").digest == first.digest


def test_over_the_limit_a_run_keeps_the_hash_and_says_so(monkeypatch):
    monkeypatch.setattr(entry, "KEPT_MEGABYTES", 1)
    write({"big": "x" * (1 << 20)})
    first = quick("first", {"name": "a", "use": version("a", 2), "files": ["big"]}, "sharp")
    assert "only the hash of big" in Path("first/run.log").read_text()
    assert sorted(path.name for path in Path("first/bots").glob("*/*")) == ["bot.py", "strategy.py"]
    assert quick("second", "first:a", "sharp").digest == first.digest
    write({"big": "y"})
    with pytest.raises(arena.InputError, match="big has changed, and the run has only its hash"):
        quick("third", "first:a", "sharp")


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        ("runs/first:mien", 'has no bot "mien". Did you mean "mine"'),
        ("runs/gone:mine", "neither a run nor a .py file"),
        (f"{DATA}/run_format_1:illegal", "before runs kept their bots"),
        ("runs/first:mine", "its copy .* is damaged"),
    ],
)
def test_a_kept_bot_that_cannot_be_had(use, cause):
    quick("runs/first", {"name": "mine", "use": version("a", 2)}, "sharp")
    for path in Path().rglob("strategy.py"):
        path.write_text("RANK = 3")
    with pytest.raises(arena.InputError, match=cause):
        quick("runs/second", use, "sharp")


@pytest.mark.parametrize(
    ("folder", "name"), [("run_with_bots", "mine"), ("run_format_3", "mine v1")]
)
def test_the_stored_examples_keep_a_bot_that_still_plays_joins_and_grows(folder, name):
    stored = arena.open_run(shutil.copytree(DATA / folder, "stored"))
    assert quick("again", f"stored:{name}", "sharp").digest == stored.digest
    other = quick("other", f"stored:{name}", "sharp", seed=2)
    ladder = arena.rate(stored, other)
    assert {row["name"] for row in ladder["ratings"]} == {name, "sharp"}
    assert ("files alone" in str(ladder["remarks"])) == (stored.manifest["format_version"] < 3)
    shards("stored")[0].unlink()
    assert arena.resume("stored", debug=True).digest == stored.digest
    assert not arena.rate("stored", other)["remarks"]


@pytest.mark.long
def test_a_chain_of_runs_makes_one_ladder():
    quick("runs/1", {"name": "new", "use": version("v", 9)}, "sharp", games=40)
    for number, rank in ((2, 3), (3, 2)):
        bots = [
            {"name": "new", "use": version("v", rank)},
            {"name": "base", "use": f"runs/{number - 1}:new"},
        ]
        play({"games": 40, "bots": bots} | LOCAL, f"runs/{number}")
    quick("runs/other", "sharp", "basic", rules="lexio")
    write({"runs/README.md": ""})
    every = sorted(Path("runs").iterdir())
    assert "--rules picks" in cli("rate", *every, expect=2).stderr
    found = cli_json("rate", *every, "--rules", "Lexeme", "--report", "ladder.html")
    first, second, third = (each for each in found["versions"] if each["name"] != "sharp")
    assert (found["games"], found["unconnected"]) == (120, [])
    assert first["name"] == f"new@{first['first_played'][:10]}" and first["called"] == [
        "new",
        "base",
    ]
    assert [row["name"] for row in found["ratings"] if row["name"] != "sharp"] == [
        each["name"] for each in (third, second, first)
    ]
    page = Path("ladder.html").read_text()
    assert f"<title>{first['name']} to {third['name']}</title>" in page
    assert f"arena replay {Path.cwd()}/runs/" in page
    runs = [StoredRun(f"runs/{number}") for number in "123"]
    assert Results.of(runs, f"new@{second['fingerprint'][:6]}").standings.anchor == second["name"]
    with pytest.raises(arena.InputError, match="several versions"):
        Results.of(runs, "new")


def test_names_that_meet_stay_apart_and_a_game_counts_once_under_any_names():
    a, b, c = ({"name": name, "use": "better"} for name in "abc")
    quick("one", a, b), quick("two", c, "basic"), quick("three", a, {"name": "low", "use": "basic"})
    results = Results.of([StoredRun(name) for name in ("one", "two", "three")])
    assert {row.name: row.games for row in results.standings.ratings} == {
        "a": 8,
        "b": 4,
        "basic": 4,
    }


@pytest.mark.parametrize("change", [{"rules": "lexio"}, {"lexicon": "w.txt"}, {"players": 3}])
def test_unlike_runs_are_refused(change):
    write({"w.txt": "cat\ndog"})
    quick("one", "sharp", format="self_play", rules="classic")
    quick("two", "sharp", **{"format": "self_play", "rules": "classic"} | change)
    with pytest.raises(arena.InputError, match=r"with different .*: one has .* and two has"):
        Results.of([StoredRun("one"), StoredRun("two")])


@pytest.mark.parametrize("tables", [["games"], ["games", "moves"]])
def test_a_game_counts_once_though_its_shard_was_copied(tables):
    run, longer = quick("run", "sharp", "basic"), quick("longer", "sharp", "basic", games=6)
    (name,), (other,) = ([path.name for path in shards(each.path)] for each in (run, longer))
    for table in tables:
        shutil.copy(f"run/{table}/{name}", f"run/{table}/{name.replace('.', ' (1).')}")
    assert arena.open_run("run").ratings == run.ratings
    for table in ("games", "moves"):
        shutil.copy(f"longer/{table}/{other}", f"run/{table}/9{other}")
    mixed = arena.open_run("run")
    assert (mixed.digest, len(mixed.moves)) == (longer.digest, len(longer.moves))
