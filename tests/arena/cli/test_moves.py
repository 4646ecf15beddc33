import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from arena.cli import _app
from arena.errors import RunError
from engine import InputError

DATA = Path(__file__).parents[2] / "data"
BOARD = "13/13/13/13/13/13/5MAX5/13/13/13/13/13/13"
CGP = f"{BOARD} ?CENOPP/ 0/14 0"
BOT = """\
import os, sys
from arena import Bot
print("importing")

class Mine(Bot):
    def game_start(self, view):
        self.rank = 1
    def choose(self, view):
        print("choosing")
        os.write(1, b"from C")
        view.note(rank=self.rank)
        return str(view.top(2)[self.rank])

class Crashes(Bot):
    def choose(self, view):
        return 1 / 0

class Exits(Bot):
    def choose(self, view):
        sys.exit(0)

class Cheats(Bot):
    def choose(self, view):
        return "1A QUIZ"

class Fussy(Mine):
    def __init__(self):
        raise OSError("no weights")
"""


def records(name):
    return [json.loads(line) for line in (DATA / name).read_text().splitlines()]


def moves(*arguments, stdin=None):
    return CliRunner().invoke(_app(), ["moves", *arguments], stdin, catch_exceptions=False)


def process(*arguments):
    env = os.environ | {"PYTHONPATH": str(DATA.parents[1])}
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, env=env)


@pytest.fixture
def bot_file(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(BOT)
    monkeypatch.chdir(tmp_path)


def test_text_draws_the_board_and_lists_the_best():
    lines = moves(CGP, "--top", "2").stdout.splitlines()
    assert " 7 . \" . ' . M A X . ' . \" ." in lines
    assert [line.split() for line in lines[-2:]] == [
        ["38", "I5", "OPiNE", "CP", "OPINE", "MAXI"],
        ["37", "6D", "CrEPON", "P", "CREPON", "EM", "PA", "OX"],
    ]
    assert "The best 20 of 2,217 plays" in moves(*CGP.split()).stdout


def test_json_has_every_play_unless_top_is_given():
    assert len(json.loads(moves(CGP, "--json").stdout)["plays"]) == 2217
    best = {"plays": [{"move": "I5 OPiNE", "score": 38}]}
    assert json.loads(moves(CGP, "--json", "--top", "1").stdout) == best


def test_a_position_with_no_play():
    stuck = f"{BOARD.replace('MAX', 'VQZ')} C/ 0/0 0"
    assert json.loads(moves(stuck, "--json").stdout) == {"plays": []}
    text = moves(stuck, "--bot", "sharp").stdout
    assert "No legal play." in text and "sharp chooses to swap C." in text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_line_of_json_for_each_line_of_stdin(encoding):
    wanted = [record for record in records("positions.jsonl") if record["rules"] == "lexio"][:5]
    text = "# mine\r\n" + "\r\n\r\n".join(record["cgp"] for record in wanted)
    result = moves("-", "--rules", "lexio", "--json", stdin=text.encode(encoding))
    counts = [len(json.loads(line)["plays"]) for line in result.stdout.splitlines()]
    assert counts == [record["plays"] for record in wanted]


def test_a_bad_line_is_named():
    with pytest.raises(InputError, match=r"^stdin:3: .*8 tiles"):
        moves("-", stdin=f"{CGP}\n\n{BOARD} AAEEIIOO/ 0/0 0\n")


def test_an_own_word_list(tmp_path):
    (tmp_path / "words.txt").write_text("pax\n")
    cgp = f"{BOARD.replace('5MAX5', '6A6')} PX/ 0/0 0"
    result = moves(cgp, "--json", "--lexicon", str(tmp_path / "words.txt"))
    assert [play["move"] for play in json.loads(result.stdout)["plays"]] == ["G6 P.X", "7F P.X"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([CGP, "--rules", "classic"], "13 rows, but classic has 15"),
        ([f"{BOARD} /AB 0/0 0"], "rack is empty"),
        ([CGP, "--bot", "shrap"], 'Did you mean "sharp"'),
        ([CGP, "--bot", "mine.py:Mien"], 'Did you mean "Mine"'),
        ([CGP, "--bot", "mine.py:Fussy"], r"OSError: no weights \(.*mine.py:28\)"),
        ([CGP, "--solve"], "empty bag"),
        ([CGP, "--budget", "5"], "only goes with --solve"),
    ],
)
def test_bad_input(bot_file, arguments, cause):
    with pytest.raises(InputError, match=cause):
        moves(*arguments)


@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        ("Crashes", r"ZeroDivisionError.*mine.py:16"),
        ("Exits", "SystemExit"),
        ("Cheats", "chose no legal move.*must join"),
    ],
)
def test_a_bot_that_fails(bot_file, bot, cause):
    with pytest.raises(RunError, match=cause):
        moves(CGP, "--bot", f"mine.py:{bot}")


def test_a_bots_choice_and_notes(bot_file):
    text = moves(CGP, "--bot", "mine.py:Mine").stdout
    assert text.endswith("mine.py:Mine chooses 6D CrEPON for 37.\n  rank: 1\n")


def test_a_bots_prints_do_not_spoil_the_json(bot_file):
    done = process("-m", "arena", "moves", CGP, "--json", "--bot", "mine.py:Mine")
    assert json.loads(done.stdout)["bot"] == {"move": "6D CrEPON", "score": 37}
    assert all(text in done.stderr for text in ("importing", "choosing", "from C"))


def test_bad_input_exits_2_with_one_line():
    done = process("-m", "arena", "moves", "13/13 A/ 0/0 0")
    assert (done.returncode, done.stdout) == (2, "")
    assert "2 rows" in done.stderr and "Traceback" not in done.stderr


def test_nothing_heavy_is_imported():
    done = process("-X", "importtime", "-m", "arena", "moves", CGP, "--bot", "sharp")
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "numba" in imported
    assert not imported & {"ray", "pyarrow", "scipy.linalg", "scipy.stats", "bots.endgame"}


def test_solve():
    record = min(records("endgames.jsonl"), key=lambda record: len(record["cgp"].split()[1]))
    arguments = record["cgp"], "--rules", "classic", "--solve"
    found = json.loads(moves(*arguments, "--json").stdout)
    assert (found["gain"], found["exact"]) == (record["gain"], True)
    assert found["line"][0] in [*found["plays"], {"move": "-", "score": 0}]
    assert f"gains {record['gain']:+} (exact" in moves(*arguments).stdout


def test_a_budget_too_small_gives_an_estimate():
    record = max(records("endgames.jsonl"), key=lambda record: len(record["cgp"].split()[1]))
    arguments = record["cgp"], "--rules", "classic", "--solve", "--budget", "1"
    assert json.loads(moves(*arguments, "--json").stdout)["exact"] is False
    assert "(not exact" in moves(*arguments).stdout
