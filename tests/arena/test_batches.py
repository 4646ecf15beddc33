"""A bot that answers for many games at once plays the games that it would one at a time."""

import json
import sys

import pytest

import arena
from arena.studies import verify_run
from tests.support import DATA, LOCAL, hashes, play, shards, stored


def many(batch, name="many", **params):
    return {"name": name, "use": f"{DATA}/batched.py:Many", "params": {"batch": batch, **params}}


def games(run):
    return {(row["deal"], *row["bots"]): row["hash"] for row in run.games.to_pylist()}


def largest_call(run):
    notes = (json.loads(each) for each in run.moves["notes"].drop_null().to_pylist())
    return max(each.get("together", 0) for each in notes)


@pytest.mark.long
def test_the_games_are_the_same_against_every_kind_of_bot(tmp_path):
    program = {"name": "program", "command": [sys.executable, f"{DATA}/external_bot.py"]}
    others = ["better", f"{DATA}/batched.py:Mindful", program, f"{DATA}/batched.py:Lonely"]

    one, several = (
        play({"games": 8, "bots": bots + others} | LOCAL | keys, tmp_path / name)
        for name, bots, keys in (
            ("one", [many(1), many(1, "few")], {}),
            ("several", [many(8), many(3, "few")], {"workers": 2, "luck": True}),
        )
    )
    assert games(several) == games(one) and set(several.ratings["faults"].values()) == {0}
    assert largest_call(one) == 1 < largest_call(several) <= 8
    assert not verify_run(stored(several)).failed
    shards(several.path)[0].unlink()
    assert games(arena.resume(several.path, workers=1)) == games(one)


def test_one_bot_in_four_seats(tmp_path):
    config = {"format": "self_play", "rules": "lexio", "players": 4, "games": 10} | LOCAL
    one, several = (play(config | {"bots": [many(n)]}, tmp_path / str(n)) for n in (1, 10))
    assert games(several) == games(one) and largest_call(several) == 10


@pytest.mark.long
def test_only_the_game_that_fails_alone_is_forfeited(tmp_path):
    ways = {
        "raises": "exception: ValueError",
        "crashes": "crash: its process was killed by SIGSEGV",
    }
    ways |= {"hangs": "hang: ", "errs": None}
    trigger = arena.Game(seed=1, deal=1).rack
    bots = [many(6, how, how=how, trigger=trigger) | {"move_time": 0.5} for how in ways]
    config = {"format": "gauntlet", "games": 6, "bots": ["sharp", many(1), *bots]}
    run = play(config | LOCAL, tmp_path / "run")
    clean = hashes(run, "many")
    for how, reason in ways.items():
        assert [game for game in clean if hashes(run, how)[game] != clean[game]] in ([(1, 0)], [])
        (row,) = [r for r in run.games.to_pylist() if (r["deal"], r["bots"][0]) == (1, how)]
        assert row["forfeit_reason"].startswith(reason) if reason else row["ending"] != "forfeit"
    assert run.ratings["faults"] == {"sharp": 0, "many": 0} | dict.fromkeys(ways, 1)


@pytest.mark.parametrize("batch", [0, 5000, "8"])
def test_a_batch_out_of_range_is_bad_input(tmp_path, batch):
    with pytest.raises(arena.InputError, match="its `batch`"):
        arena.run({"bots": ["sharp", many(batch)]}, tmp_path / "run", debug=True)
