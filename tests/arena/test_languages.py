"""A whole run in another alphabet."""

import re
import sys
from itertools import product

import pytest

import arena
from arena.studies import verify_run
from engine import proof
from engine.learning import usual
from tests.arena.small_runs import cli, play, replay
from tests.support import DATA, stored

RULES = """
extends: lexeme
tiles: {A: [14, 1], Ñ: [6, 4], CH: [6, 5], Ё: [10, 1], ב: [8, 2], L·L: [4, 9], S: [8, 1]}
"""
PARTS = ["a", "ña", "chё", "ёב", "sa", "l·la", "s"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("language")
    (folder / "r.yaml").write_text(RULES)
    (folder / "w.txt").write_text(
        "\n".join("".join(p) for n in (2, 3) for p in product(PARTS, repeat=n))
    )
    bots = [
        "keeper",
        {"use": "master", "params": {"budget": 60}},
        {"name": "command", "command": [sys.executable, str(DATA / "external_bot.py"), "plain"]},
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(usual, "_LEAVE_GAMES", 150)
        patch.setattr(usual, "_LESSON_GAMES", 10)
        return play(folder, rules="r.yaml", lexicon="w.txt", bots=bots, games=6, luck=True, check=1)


def test_it_is_played_stored_and_read_back(run):
    assert not any(run.ratings["faults"].values()) and run.ratings["luck"]["luck_share"] >= 0
    words = {word for each in run.moves["words"].to_pylist() for word in each}
    assert words <= set(run.lexicon) and any("[L·L]" in word for word in words)
    assert any(re.search(r"[añёs]|\[[cl?]", move) for move in run.moves["move"].to_pylist())
    assert not verify_run(stored(run)).failed and len(list(run.positions())) == len(run.moves)
    assert "l·la" not in run.lexicon.path.read_text() and "[l·l]a" in run.lexicon.path.read_text()
    assert run.manifest["format_version"] == 3


def test_replays_gcg_and_commands_write_its_tiles(run):
    game = run.games["game"][0].as_py()
    rules = ("--rules", run.path.parent / "r.yaml", "--lexicon", run.path.parent / "w.txt")
    assert "[CH]" in replay(run, game, "--gcg") and " CH " in replay(run, game)
    cgp = replay(run, game, "--turn", 4).partition("CGP: ")[2].partition("\n")[0]
    assert "keeps" in cli("moves", cgp, *rules).stdout
    (copy := run.path.parent / "copy.yaml").write_text(cli("rules", rules[1], "--yaml").stdout)
    assert arena.Rules.load(copy).hash == run.rules.hash


def test_the_engines_proof_holds_for_it(run):
    checks = (proof.check_generators, proof.check_racks, proof.check_design)
    statuses = [each.status for check in checks for each in check(run.rules, run.lexicon, 1, 0)]
    assert "FAILED" not in statuses and statuses.count("exact") >= 6
