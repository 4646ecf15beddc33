"""Bots in other processes, over JSON lines."""

import json
import shutil
import sys

import pytest

import arena
from tests.support import DATA, LOCAL, ROOT, hashes, play, stored

SEED = 918273645
WAYS = ["plain", "all", "twice", "garbage", "oversized", "late", "crashes", "hangs"]
NODE = [{"name": "js", "command": ["node", str(ROOT / "configs" / "example_bot.js")]}]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("external")
    bots = [
        {
            "name": how,
            "command": [sys.executable, str(DATA / "external_bot.py")],
            "params": {"how": how, "transcript": how == "plain" and str(folder / "transcript")},
            "move_time": 0.5 if how in ("late", "hangs") else 60,
        }
        for how in WAYS
    ]
    bots += ["sharp", *(NODE if shutil.which("node") else [])]
    config = {"format": "gauntlet", "candidates": ["better"], "seed": SEED, "games": 2}
    return play(config | LOCAL | {"bots": [*bots, "better"]}, folder / "run")


def opening_game(run, how):
    (row,) = [r for r in run.games.to_pylist() if r["bots"][0] == how]
    return stored(run).find(row["game"])


@pytest.mark.parametrize("how", ["plain", "all", "twice"])
def test_the_highest_score_plays_exactly_sharps_games(run, how):
    assert hashes(run, how) == hashes(run, "sharp")
    assert run.ratings["faults"][how] == 0


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_shipped_example_plays_sharps_games(run):
    assert hashes(run, "js") == hashes(run, "sharp")


@pytest.mark.parametrize(("how", "fault"), [("garbage", "thinking..."), ("oversized", "limit")])
def test_a_bad_line_is_refused_and_the_bot_asked_again(run, how, fault):
    game, moves = opening_game(run, how)
    assert game["faults"] == [1, 0] and fault in moves[2]["fault"]
    assert hashes(run, how) == hashes(run, "sharp")


def test_a_late_answer_is_not_taken_for_the_next_turns(run):
    game, moves = opening_game(run, "late")
    assert game["faults"] == [1, 0] and moves[2]["move"] == "-"
    replay = stored(run).deal(game)
    for move in moves[:4]:
        replay.play(move["move"])
    assert moves[4]["move"] == str(replay.top(1)[0])


@pytest.mark.parametrize(("how", "reason"), [("crashes", "status 7"), ("hangs", "hang: ")])
def test_a_crash_or_a_hang_forfeits(run, how, reason):
    assert reason in opening_game(run, how)[0]["forfeit_reason"]
    assert hashes(run, how)[0, 1] == hashes(run, "sharp")[0, 1]


def test_stderr_and_notes_are_kept(run):
    game, moves = opening_game(run, "all")
    log = (run.path / "run.log").read_text()
    assert f"[game {game['game']}] stderr {moves[0]['rack']}" in log
    assert json.loads(moves[0]["notes"]) == {"seen": len(stored(run).deal(game).plays())}


def test_it_is_told_what_a_view_holds_and_no_more(run):
    text = (run.path.parent / "transcript").read_text()
    messages = [json.loads(line) for line in text.splitlines()]
    starts = [n for n, message in enumerate(messages) if message["type"] == "hello"]
    messages = messages[starts[1] :]  # after its trial
    assert str(SEED) not in text
    assert arena.Rules.from_dict(messages[0]["rules"]) == run.rules
    assert arena.Lexicon.load(messages[0]["lexicon"]) == run.lexicon
    view = stored(run).deal(opening_game(run, "plain")[0]).view()
    (first,) = [m for m in messages if m["type"] == "turn" and not m["history"]]
    assert 0 < first.pop("time_left") <= 60 and first.pop("id") > 0
    assert first == {
        "type": "turn",
        "cgp": f"{'/'.join(['13'] * 13)} {view.rack}/ 0/0 0",
        "board": ["." * 13] * 13,
        "rack": view.rack,
        "seat": 0,
        "scores": [0, 0],
        "rack_sizes": [7, 7],
        "bag_size": 82,
        "stalled": 0,
        "unseen": view.unseen,
        "history": [],
        "refusal": None,
        "game_time_left": [None, None],
        "increment": 0,
    }
