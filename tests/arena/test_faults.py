"""Bad bots, in real processes: each fault lands on the right bot and on no other game."""

import json
import shutil

import pytest

import arena
from arena.runner.output import GAME_LIMIT
from arena.studies import verify_run
from tests.support import DATA, LOCAL, cli, hashes, play, stored

FORFEITS = {
    "raises": "exception: ValueError: boom",
    "exits": "exception: SystemExit: 3",
    "hook": "exception: KeyError: 'in game_start'",
    "segfaults": "crash: its process was killed by SIGSEGV",
    "hogs": "crash: out of memory",
}
PASSES = {"illegal": "refused: ", "mistyped": "not int"}
HARMLESS = ["kills_its_runner_once", "floods", "scribbles", "dies_once"]
DEALS = 3


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    shutil.copy(DATA / "misbehaving.py", folder)
    trigger = arena.Game(seed=1, deal=1).rack
    ways = [*HARMLESS, "nothing", "corrects", *FORFEITS, *PASSES]
    bots = [
        {
            "name": how,
            "use": "misbehaving.py:Faulty",
            "params": {"how": how, "trigger": trigger},
            "move_time": None,
        }
        for how in ways
    ]
    config = {"format": "gauntlet", "candidates": ways, "games": 2 * DEALS, "memory_mb": 700}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return play(config | LOCAL | {"bots": [*bots, "sharp"]}, folder / "run")


def faulty_game(run, how):
    """The one game in which a bot misbehaves, with its moves."""
    (row,) = [r for r in run.games.to_pylist() if r["bots"][0] == how and r["deal"] == 1]
    return stored(run).find(row["game"])


@pytest.mark.parametrize(("how", "reason"), FORFEITS.items())
def test_a_failure_forfeits_that_game_and_keeps_its_moves(run, how, reason):
    game, moves = faulty_game(run, how)
    assert game["forfeit_reason"].startswith(reason)
    assert (game["ending"], game["forfeit_seat"]) == ("forfeit", 0)
    assert (game["places"], game["faults"]) == ([2, 1], [1, 0])
    expected = [] if how == "hook" else faulty_game(run, "nothing")[1][:2]
    assert [(m["move"], m["notes"]) for m in moves] == [(m["move"], m["notes"]) for m in expected]


@pytest.mark.parametrize("how", [*FORFEITS, *PASSES])
def test_the_other_games_are_as_if_nothing_had_happened(run, how):
    played, clean = hashes(run, how), hashes(run, "nothing")
    assert played.keys() == clean.keys()
    assert [game for game in clean if played[game] != clean[game]] == [(1, 0)]


@pytest.mark.parametrize(("how", "fault"), PASSES.items())
def test_a_thrice_refused_answer_is_a_pass(run, how, fault):
    game, moves = faulty_game(run, how)
    assert moves[2]["move"] == "-"
    assert [fault in line for line in moves[2]["fault"].split("\n")] == [True] * 3
    assert game["faults"] == [3, 0] and game["ending"] != "forfeit"


def test_a_refused_bot_is_told_why_and_asked_again(run):
    assert hashes(run, "corrects") == hashes(run, "nothing")
    move = faulty_game(run, "corrects")[1][2]
    assert "'nonsense' is not a move" in json.loads(move["notes"])["refusal"]


@pytest.mark.parametrize("how", HARMLESS)
def test_what_is_no_fault_changes_no_game(run, how):
    assert hashes(run, how) == hashes(run, "nothing")
    assert run.ratings["faults"][how] == 0


def test_the_deaths_that_were_forgiven_did_happen(run):
    log = (run.path / "run.log").read_text()
    assert (
        'again (bot "dies_once": its process was killed by SIGKILL)' in log
        and "A worker was lost" in log
    )


def test_faults_are_counted_against_the_right_bot(run):
    counted = {bot: count for bot, count in run.ratings["faults"].items() if count}
    assert counted == dict.fromkeys([*FORFEITS, "corrects"], 1) | {
        "illegal": 3,
        "mistyped": 3,
    }


def test_the_log_has_each_fault_with_its_replay_command(run):
    log = (run.path / "run.log").read_text()
    for how in [*FORFEITS, *PASSES]:
        game = faulty_game(run, how)[0]["game"]
        assert f'[game {game}] Fault by "{how}"' in log
        assert f"arena replay {run.path} {game} --debug" in log
    assert 'raise ValueError("boom")' in log
    assert f"[game {faulty_game(run, 'segfaults')[0]['game']}] INFO last words" in log


def test_a_flood_is_cut_short(run):
    log = (run.path / "run.log").read_text()
    assert GAME_LIMIT // 2 < log.count("xx") * 2 <= GAME_LIMIT
    assert GAME_LIMIT // 2 < log.count("yy") * 2 <= GAME_LIMIT


def test_games_with_faults_verify(run):
    findings = verify_run(stored(run))
    assert (findings.games, findings.failed, findings.damaged) == (len(run.games), {}, [])


@pytest.mark.long
def test_a_bot_that_always_fails_stops_the_run_with_its_traceback(tmp_path):
    config = tmp_path / "c.yaml"
    config.write_text(f"games: 100000\nbots: [sharp, '{DATA}/misbehaving.py:Broken']")
    done = cli("run", config, "--backend", "local", "--out", tmp_path / "run", expect=1)
    assert 'bot "Broken" forfeited each of its first 8 games' in done.stderr
    assert "return 1 / 0" in done.stderr and "ZeroDivisionError" in done.stderr
    assert len(arena.open_run(tmp_path / "run").games) < 1000


@pytest.mark.long
def test_a_bot_that_never_answers_forfeits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stuck = {"use": f"{DATA}/misbehaving.py:Stuck", "move_time": 0.25}
    run = play({"games": 2, "move_time": None, "bots": ["sharp", stuck]} | LOCAL, tmp_path / "run")
    for game in run.games.to_pylist():
        assert game["bots"][game["forfeit_seat"]] == "Stuck"
        assert game["forfeit_reason"] == "hang: no answer in 1.5 s"
