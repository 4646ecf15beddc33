"""Work that needs no bots is the same in this process and on the workers."""

import json
import os
import shutil
from contextlib import closing

import pytest

import arena
from arena.backends import Workers
from arena.plan import Place
from arena.tournament import on_workers
from tests.arena.small_runs import cli, play, replay


def test_results_come_in_order_from_other_processes_and_a_failure_is_told():
    with closing(Workers(Place("local", 2))) as workers:
        assert [*on_workers(workers, pow, ((n, 2) for n in range(50)))] == [
            n * n for n in range(50)
        ]
        assert os.getpid() not in on_workers(workers, os.getpid, [()] * 3, 3)
        with pytest.raises(arena.RunError, match="ZeroDivisionError"):
            [*on_workers(workers, divmod, [(1, 0)])]


@pytest.mark.long
def test_the_functions_return_what_the_commands_print_on_any_workers(tmp_path):
    run = play(tmp_path, bots=["sharp", "basic"], games=2, rules="classic")
    (gcg := tmp_path / "game.gcg").write_text(replay(run, run.games["game"][0], "--gcg"))
    printed = json.loads(cli("analyze", gcg, "--json", "--workers", 2).stdout)
    assert arena.analyze(gcg) == printed
    assert arena.analyze(run, workers=1) == json.loads(cli("analyze", run.path, "--json").stdout)
    assert "All 2 games" in cli("verify", run.path, "--workers", 2).stdout


@pytest.mark.parametrize("command", ["verify", "analyze"])
def test_an_address_is_not_ignored(tmp_path, command):
    run = play(tmp_path, bots=["sharp", "basic"], games=2, rules="classic")
    (gcg := tmp_path / "game.gcg").write_text(replay(run, run.games["game"][0], "--gcg"))
    done = cli(command, gcg if command == "analyze" else run.path, "--address", "127.0.0.1:1")
    assert isinstance(done.exception, arena.InputError) and "127.0.0.1:1" in str(done.exception)


@pytest.mark.long
def test_a_stopped_tuning_is_resumed_as_a_tuning(tmp_path):
    bot = {"name": "b", "use": "better", "tune": {"top": [1.0, 9.0]}}
    config, where = {"bots": [bot, "sharp"]}, {"backend": "local", "workers": 1}
    found = arena.tune(config, tmp_path / "run", games=100, **where)
    stored = json.loads((tmp_path / "run/tuning.json").read_text())
    (tmp_path / "run/tuning.json").write_text(json.dumps(stored | {"params": None}))
    shutil.rmtree(tmp_path / "run/games")
    assert arena.resume(tmp_path / "run", **where).ratings["params"] == found["params"] != {}
