"""Static bots in runs, where their turns are played in compiled code, and batches of one."""

from math import inf

import pytest

import arena
from arena.runner.sheet import POSITIONS, Sheet
from arena.runner.static_turns import StaticTurns
from tests.support import LOCAL

BOTS = """
from arena import Bot, StaticBot
from bots.keeper import Keeper

class Mine(StaticBot):
    def game_start(self, view):
        self.leaves = {"?": 20 + 9 * view.seat, view.rack[-1]: 12}

class Plain(StaticBot):
    leaves = {"?": 90, "U": -9}

class Broken(StaticBot):
    leaves = {"S": "much"}

class Second(Bot):
    def choose_many(self, views):
        return views.best_moves(2).mask.sum(axis=1) - 1

class Heir(Keeper):
    choose_many = Second.choose_many

class Outside(Bot):
    def choose_many(self, views):
        views.best_moves(1)
        return [0 if view.refusal else 1 for view in views]
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(BOTS)
    monkeypatch.chdir(tmp_path)


def logged(run):
    return run.moves.drop_columns("think_us").sort_by([("game", "ascending")]).to_pylist()


def test_the_log_is_that_of_asking_for_every_move():
    config = {"rules": "classic", "games": 6, "bots": ["mine.py:Mine", "keeper", "sharp", "better"]}
    quick, asked = arena.run(config, "quick", **LOCAL), arena.run(config, "asked", debug=True)
    assert logged(quick) == logged(asked)
    assert all(quick.moves["think_us"].to_pylist()[:8])


def test_whole_games_at_a_time_are_the_same_games(tmp_path):
    (tmp_path / "r.yaml").write_text("extends: classic\nblanks: 4")  # so some need the referee
    bots = ["mine.py:Plain", "sharp", {"name": "twin", "use": "sharp"}]
    config = {"rules": "r.yaml", "players": 3, "games": 150, "bots": bots}
    quick, asked = arena.run(config, "quick", **LOCAL), arena.run(config, "asked", debug=True)
    assert logged(quick) == logged(asked) and quick.digest == asked.digest
    assert any(rack.startswith("???") for rack in quick.moves["rack"].to_pylist())


@pytest.mark.parametrize("share", [0.07, 0.1, 1 / 3, 1])
def test_every_position_that_is_due_a_check_is_left_to_the_referee(share):
    turns, left = StaticTurns(sheet := Sheet(), share, sheet.cells), []
    turns.seat(dict.fromkeys([0, 1], arena.Leaves.load("lexeme")))
    for game in (arena.Game(deal=deal) for deal in range(8)):
        while not game.over:
            if not turns.play(game, inf):
                sheet.cells[POSITIONS] += 1
                left.append(sheet.cells[POSITIONS])
                game.play(game.view().best_move())
    due = [n for n in range(1, sheet.cells[POSITIONS] + 1) if int(n * share) > int((n - 1) * share)]
    assert set(due) <= set(left) and len(left) <= 2 * len(due) + 1


def test_a_static_bot_is_on_the_clock():
    bots = ["sharp", {"use": "keeper", "move_time": 1e-7}]
    faults = arena.run({"games": 2, "bots": bots}, "run", **LOCAL).moves["fault"].drop_null()
    assert len(faults) > 4 and all(fault.startswith("late") for fault in faults.to_pylist())


def test_bad_leaves_are_named():
    with pytest.raises((arena.InputError, arena.RunError), match="'S' needs a number"):
        arena.run({"games": 10, "bots": ["mine.py:Broken", "sharp"]}, "run", **LOCAL)


def test_a_bot_may_have_only_choose_many():
    def run(bot):
        return arena.run({"games": 2, "bots": [f"mine.py:{bot}", "sharp"]}, bot, debug=True)

    assert run("Second").digest == run("Heir").digest
    faults = run("Outside").moves["fault"].drop_null().unique().to_pylist()
    assert faults == ["refused: there is no move at index 1. `mask` allows 0 to 0 here."]
