import json
import subprocess
import sys
from itertools import combinations_with_replacement

import numpy as np
import pyarrow as pa
import pytest

from arena.cli.train import train
from arena.studies import learn, plan_training, training
from arena.studies.training import DEFAULT_GAMES
from arena.tournament import play_run
from bots.keeper import Keeper
from engine import Evaluation, Game, InputError, Leaves, Lexicon, Rules, Steps, fit, steps_of
from engine.learning import course
from engine.leaves.leave_file import SHIPPED
from tests.support import play

LOCAL = {"backend": "local", "workers": 1}


@pytest.fixture
def in_process(monkeypatch):
    """Play the rounds here, which spares starting a game process for each."""

    monkeypatch.setattr(
        training, "play_run", lambda c, out, manner: play_run(c, out, manner._replace(debug=True))
    )


def read_steps(moves, rules, players):
    return steps_of(training.played_in(moves, rules.alphabet), rules, players)


def log_and_steps(deal, players):
    """A game's rows, and its steps as the engine sees them."""
    game, keeper, rows, turns = Game("classic", players=players, deal=deal), Keeper(), [], []
    while not game.over:
        rack, bag = game.rack, game.bag_size
        move = game.parse(keeper.choose(game.view()))
        game.play(move)
        rows.append({"turn": len(rows), "rack": rack, "move": str(move), "score": move.score})
        kept = list(rack)
        for tile in move.used:
            kept.remove(tile)
        turns.append(("".join(kept), move.score, bag))
    steps = [
        (first[0], reply[1], then[1], then[0])
        for first, reply, then in zip(turns, turns[1:], turns[players:], strict=False)
        if then[2] >= 7
    ]
    return rows, steps


@pytest.mark.parametrize("players", [2, 3])
def test_steps_follow_each_seat_while_the_bag_lasts(players):
    games = [log_and_steps(deal, players) for deal in range(30)]
    rows = [row for game, _ in games for row in game]
    assert any(row["move"].startswith("-") for row in rows)
    steps = read_steps(pa.Table.from_pylist(rows), Rules.load("classic"), players)
    names = np.array(steps.leaves)
    found = zip(names[steps.kept], steps.reply, steps.score, names[steps.then], strict=True)
    assert list(found) == [step for _, game in games for step in game]


def test_the_order_of_the_games_changes_nothing():
    games = [log_and_steps(deal, 2)[0] for deal in range(30)]
    fits = [
        fit(
            read_steps(
                pa.Table.from_pylist([r for g in order for r in g]), Rules.load("classic"), 2
            )
        )
        for order in (games, games[::-1])
    ]
    assert fits[0] == fits[1]


def test_the_fit_recovers_known_values():
    truth = Leaves({"S": 8, "Q": -12, "U": -3, "QU": 10, "?": 25})
    leaves = ["".join(c) for n in range(4) for c in combinations_with_replacement("?EQSU", n)]
    values = np.array([round(truth.value(leave)) for leave in leaves])
    random = np.random.default_rng(1)
    kept, then = random.integers(len(leaves), size=(2, 200_000))
    then = np.where(random.random(len(kept)) < 0.4, kept, then)  # good tiles tend to be kept again
    reply = 50 - 4 * np.array([len(leave) for leave in leaves])[kept]
    score = reply + values[kept] - values[then] + random.integers(-20, 21, len(kept))
    learned = Leaves(*fit(Steps(leaves, kept, reply, score, then)))
    assert [learned.value(leave) for leave in leaves] == pytest.approx(values, abs=1.5)


def test_trains_any_rules_and_the_seed_decides_the_file(tmp_path, monkeypatch, in_process):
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


def test_games_with_nothing_to_learn_from_say_so(tmp_path, in_process):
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
    assert (fields["games"], fields["seed"]) == (DEFAULT_GAMES, 1)


@pytest.mark.long
def test_an_evaluation_is_the_same_from_any_workers_and_champion_plays_by_it(tmp_path, monkeypatch):
    monkeypatch.setattr(course, "_PARCEL", 8)
    train(
        "lexeme",
        out=(out := tmp_path / "e.json"),
        games="60",
        evaluation=True,
        **LOCAL | {"workers": "2"},
    )
    game, written = Game("lexeme"), Evaluation.load(out)
    here = course.learn_evaluation(game.rules, game.lexicon, written.leaves, [2], 30, seed=1)
    assert written._learnt == here and any(here.weights["openings"])

    bots = [{"use": "champion", "params": {"evaluation": str(out), "budget": 50}}, "sharp"]
    run = play({"bots": bots, "games": 2, **LOCAL}, tmp_path / "run")
    notes = [json.loads(row["notes"]) for row in run.moves.to_pylist() if row["notes"]]
    assert notes and all(0 <= note["chance"] <= 1 and note["candidates"] for note in notes)
    with pytest.raises(InputError, match="trained for other rules"):
        play({"bots": bots, "rules": "lexio", **LOCAL}, tmp_path / "other")
