import json
import subprocess
import sys

import pytest

from arena.cli.train import train
from arena.studies import learn, plan_training
from arena.studies.training import DEFAULT_GAMES
from bots.keeper import Keeper
from engine import Evaluation, Game, InputError, Lexicon, Rules
from engine.learning import course
from engine.leaves.leave_file import SHIPPED
from tests.support import play

LOCAL = {"backend": "local", "workers": 1}


def test_trains_any_rules_and_the_seed_decides_the_file(tmp_path, monkeypatch):
    (tmp_path / "house.yaml").write_text("name: house\nextends: classic\nbonus: 35\n")
    options = "--rules house.yaml --games 403 --backend local --workers 1"
    command = [sys.executable, "-m", "arena", "train", *options.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["house.yaml", "leaves.json"]
    text = (tmp_path / "leaves.json").read_text()
    fields = json.loads(text)
    assert (fields["rules"], fields["games"], fields["seed"]) == ("house", 403, 1)
    assert fields["groups"]["?"] > 5 > -2 > fields["groups"]["Q"]
    assert Keeper(tmp_path / "leaves.json").choose(Game(tmp_path / "house.yaml").view())

    monkeypatch.chdir(tmp_path)
    counts = []
    assert (
        learn(plan_training({"rules": "house.yaml", "games": 403} | LOCAL), counts.append) == text
    )
    assert sum(counts) == 403


def test_games_with_nothing_to_learn_from_say_so(tmp_path):
    words = tmp_path / "words.txt"
    words.write_text("zzzzzz\n")
    with pytest.raises(InputError, match="nothing to learn from"):
        learn(
            plan_training({"rules": "classic", "lexicon": str(words), "games": 20} | LOCAL), print
        )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": "5"}, "at least 20 games"),
        ({"games": "many"}, "games"),
        ({"rules": "clasic"}, "classic"),
        ({"backend": "cloud"}, "backend"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        plan_training(options)


@pytest.mark.parametrize(("out", "message"), [(".", "is a folder"), ("no/x.json", "no folder")])
def test_a_bad_output_path_fails_before_any_game(tmp_path, out, message):
    with pytest.raises(InputError, match=message):
        train(out=tmp_path / out, backend="local")


@pytest.mark.parametrize("name", ["classic", "lexeme", "lexio"])
def test_the_shipped_files_record_the_documented_command(name):
    fields = json.loads((SHIPPED / f"{name}.json").read_text())
    assert fields["rules_hash"] == Rules.load(name).hash
    assert fields["lexicon_hash"] == Lexicon.load().hash
    assert (fields["games"], fields["seed"]) == (30_000 if name == "lexio" else DEFAULT_GAMES, 1)


@pytest.mark.long
def test_an_evaluation_is_the_same_from_any_workers_and_champion_plays_by_it(tmp_path):
    train(
        "lexeme",
        out=(out := tmp_path / "e.json"),
        games="60",
        evaluation=True,
        **LOCAL | {"workers": "2"},
    )
    game, written = Game("lexeme"), Evaluation.load(out)
    here = course.learn_evaluation(game.rules, game.lexicon, written.leaves, [2], 20, seed=1)
    assert written._learnt == here and any(here.weights["replies"])

    bots = [{"use": "champion", "params": {"evaluation": str(out), "budget": 50}}, "sharp"]
    run = play({"bots": bots, "games": 2, **LOCAL}, tmp_path / "run")
    notes = [json.loads(row["notes"]) for row in run.moves.to_pylist() if row["notes"]]
    assert notes and all(0 <= note["chance"] <= 1 and note["candidates"] for note in notes)
    with pytest.raises(InputError, match="trained for other rules"):
        play({"bots": bots, "rules": "lexio", **LOCAL}, tmp_path / "other")
