"""Nothing that one bot does in its process reaches the bot in the next seat."""

import json
import os
import shutil
import signal
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import arena
from arena.runner.games import MAX_HOSTS
from tests.support import DATA, LOCAL, Background, cli, cli_json, hashes, play, until


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(DATA / "neighbours.py", tmp_path)
    return tmp_path


def bot(name, /, **keys):
    return {"use": f"neighbours.py:{name}", **keys}


def gauntlet(folder, *bots, **keys):
    config = {"format": "gauntlet", "games": 2, "move_time": None, "bots": list(bots)}
    return play(config | LOCAL | keys, folder / "run")


@pytest.mark.long
def test_a_bots_games_are_the_same_whatever_its_opponent_does_on_the_side(folder):
    others = ["Vandal", "Forker", "Pooled", "Diarist"]
    run = gauntlet(folder, bot("Dice"), *map(bot, others), "sharp", memory_mb=600)
    assert set(run.ratings["faults"].values()) == {0} and run.ratings["restarts"] == 0
    assert [hashes(run, name) for name in others] == [hashes(run, "sharp")] * len(others)
    assert (folder / "diary.txt").read_text() == "game game end"


@pytest.mark.long
def test_four_bots_of_the_users_play_the_games_of_four_built_in_ones(folder):
    def digest(*uses):
        bots = [{"name": name, "use": use} for name, use in zip("abcd", uses, strict=True)]
        config = {"rules": "lexio", "players": 4, "games": 12, "bots": bots}
        return play(config | LOCAL, folder / str(len(set(uses)))).digest

    mine = "neighbours.py:Plain"
    assert digest(mine, "basic", mine, "neighbours.py:Forker") == digest(
        "sharp", "basic", "sharp", "sharp"
    )


def test_a_built_in_bot_is_not_blamed_for_its_host(folder):
    run = gauntlet(folder, bot("Saboteur"), "sharp")
    assert run.ratings["faults"] == {"Saboteur": 0, "sharp": 0}


@pytest.mark.long
def test_memory_threads_and_children_are_charged_to_their_own_bot(folder):
    ways = {"thread": "SIGABRT", "memory": "memory", "child": "memory", "orphan": "memory"}
    doomed = bot("Doomed", name="{how}", sweep={"how": list(ways)})
    run = gauntlet(folder, bot("Watcher"), doomed, memory_mb=390)
    assert run.ratings["faults"] == {"Watcher": 0} | dict.fromkeys(ways, 2)
    for game in run.games.to_pylist():
        assert ways[game["bots"][game["forfeit_seat"]]] in game["forfeit_reason"]
    assert (folder / "watchers").read_text() == "++"  # the trial, and one process throughout


@pytest.mark.long
def test_a_large_sweep_takes_turns_in_few_processes_and_shares_none(folder):
    run = gauntlet(folder, bot("Global", sweep={"number": list(range(40))}), "sharp", games=4)
    assert len(run.games) == 160 and set(run.ratings["faults"].values()) == {0}
    counts = [json.loads(note)["hosts"] for note in run.moves["notes"].drop_null().to_pylist()]
    assert MAX_HOSTS <= max(counts) <= MAX_HOSTS + 1  # with the janitor


@pytest.mark.long
def test_a_programs_exit_is_noticed_though_its_child_holds_the_pipe(folder):
    (folder / "dies.sh").write_text(
        """read hello; echo '{"type": "ready"}'; read start; sleep 600 & exit 3"""
    )
    run = gauntlet(folder, "sharp", {"name": "dies", "command": ["sh", "dies.sh"]})
    assert set(run.games["forfeit_reason"].to_pylist()) == {
        "crash: its process ended with status 3"
    }


@pytest.mark.parametrize("end", ["finished", "worker killed", "all killed"])
@pytest.mark.long
def test_what_a_bot_started_and_its_temporary_folder_end_with_the_worker(folder, end):
    arena.run({"format": "self_play", "games": 1, "bots": [bot("Spawner")]}, "first", debug=True)
    for pid in (folder / "spawned").read_text().split()[2:]:
        os.kill(int(pid), signal.SIGKILL)
    (folder / "c.yaml").write_text("{format: self_play, games: 1, bots: ['first:Spawner']}")
    report, gate = folder / "report", folder / "gate"
    environment = os.environ | {"ARENA_TEST_REPORT": str(report), "ARENA_TEST_GATE": str(gate)}
    with Background("run", "c.yaml", "--backend", "local", env=environment) as run:
        worker, place, *pids = until(lambda: report.exists() and report.read_text()).split()
        started = [psutil.Process(int(pid)) for pid in pids]
        scratch = next(
            each
            for each in Path(place).parents
            if each.parent.name == "tmp" and each.name.startswith("arena")
        )
        if end == "all killed":
            run.process.kill()
        if end == "finished":
            gate.touch()
            run.finish()
        else:
            os.kill(int(worker), signal.SIGKILL)
        until(lambda: not scratch.exists() and not any(map(is_alive, started)))


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.long
def test_chance_in_init_and_the_order_of_a_set_repeat_under_debug(folder):
    (folder / "whim.py").write_text(
        "import random\n"
        "class Whimsical:\n"
        "    def __init__(self): self.top = random.randrange(2, 200)\n"
        "    def choose(self, view): return next(iter(set(map(str, view.top(self.top)))), '-')"
    )
    (folder / "c.yaml").write_text("games: 2\nbots: [sharp, 'whim.py:Whimsical']")
    assert cli_json("run", "c.yaml", "--debug")["digest"] == arena.run("c.yaml", **LOCAL).digest


@pytest.mark.long
def test_debugging_keeps_two_bots_apart_and_gives_each_the_terminal(folder):
    (folder / "c.yaml").write_text("games: 2\nbots: ['neighbours.py:Dice', 'neighbours.py:Vandal']")
    run = arena.run("c.yaml", "run", **LOCAL)
    assert cli_json("run", "c.yaml", "--debug")["digest"] == run.digest
    game = next(row for row in run.games.to_pylist() if row["bots"][0] == "Vandal")
    arguments = "replay", "run", game["game"], "--debug", "--turn", 1
    done = cli(*arguments, input="p view.rack\ncontinue\n")
    assert repr(arena.Game(seed=1).racks[1]) in done.stderr and "the same as" in done.stdout
    cli(*arguments, input="quit\n", expect=130)
