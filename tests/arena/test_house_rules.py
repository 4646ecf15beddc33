"""Bonuses by length, other endings and other starts, from a rule file to all that uses it."""

import pytest

from arena import Game, IllegalMove, InputError, Leaves, Position, Rules, read_gcg
from arena.plan import load_config
from bots.sharp import Sharp
from engine import Evaluation, Lexicon
from engine.learning.course import learn_evaluation
from tests.arena.small_runs import cli, play, replay
from tests.bots.games import finish

EMPTY = "/".join(["15"] * 15)


def house(**keys):
    return Rules.from_dict({"extends": "classic"} | keys)


def test_a_bonus_goes_by_the_tiles_placed():
    position = Position.from_cgp(f"{EMPTY} AEINRST/ 0/0 0", house(bonus={2: 100, 6: 20}))
    scores = [position.parse(f"8H {word}").score for word in ("AT", "RAT", "RETAIN", "RETAINS")]
    assert scores == [104, 6, 34, 16]
    assert position.top(1)[0].score == position.plays()[0].score == 104


@pytest.mark.parametrize("start", [["A1", "H8", "O15"], "anywhere"])
def test_only_the_first_play_has_a_choice_of_starts(start):
    rules = house(start=start)
    game = Game.from_position(Position.from_cgp(f"{EMPTY} AEINRST/AEGLOTU 0/0 0", rules))
    if rules.starts:
        with pytest.raises(IllegalMove, match="must cover A1, H8 or O15"):
            game.play("3C RAT")
    # A corner's triple word with a double letter, or else two double words.
    assert game.top(1)[0].score == 50 + (8 * 3 if rules.starts else 7 * 4)
    game.play("1A RAT")
    with pytest.raises(IllegalMove, match="must join"):
        game.play("8H GOAT")
    usual = Position.from_cgp(game.cgp(), "classic")
    assert list(game.plays()) == list(usual.plays()) and game.top(50) == usual.top(50)


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize(
    ("racks", "gain", "loss", "stall"),
    [("transfer", 1, 1, 1), ("double", 2, 0, 1), ("deduct", 0, 1, 1), ("none", 0, 0, 0)],
)
def test_the_last_racks_are_settled(racks, gain, loss, stall, players):
    rules = house(ending={"racks": racks})
    out = finish(Game(rules, players=players), [Sharp()] * players).result
    values = [sum(map(rules.values.get, rack)) for rack in out.racks]
    assert out.ending == "out" and sum(values)
    due = [-loss * value for value in values]
    due[out.racks.index("")] = gain * sum(values)
    assert list(out.adjustments) == due
    idle = Game(rules, players=players)
    while not idle.over:
        idle.play("-")
    assert list(idle.scores) == [-stall * sum(map(rules.values.get, rack)) for rack in idle.racks]


@pytest.mark.parametrize("racks", ["double", "deduct", "none"])
def test_looking_ahead_knows_how_the_game_ends(racks):
    rules, leaves = house(ending={"racks": racks}), Leaves.load("classic")
    evaluation = Evaluation(leaves, learn_evaluation(rules, Lexicon.load(), leaves, [2], 10, 0))
    game = Game(rules)
    while not game.over:
        view, seat = game.view(), game.mover
        game.play(move := view.best_move(leaves))
    lead = game.scores[seat] - game.scores[1 - seat]
    assert view.simulate(move, 1, evaluation=evaluation)[0].spread == pytest.approx(lead)
    assert view.candidates(evaluation=evaluation)[0].chance == (lead > 0)


@pytest.mark.parametrize("racks", ["double", "deduct", "none"])
def test_a_run_verifies_and_its_games_read_back(tmp_path, racks):
    (rules := tmp_path / "house.yaml").write_text(
        f"extends: classic\nbonus: {{5: 10, 7: 35}}\nstart: [D4, L12]\nending: {{racks: {racks}}}"
    )
    run = play(tmp_path, rules=str(rules), bots=["sharp", "basic"], games=4)
    assert "replay exactly" in cli("verify", run.path).stdout
    for row in run.games.to_pylist()[:2]:
        (gcg := tmp_path / "game.gcg").write_text(replay(run, row["game"], "--gcg"))
        record = read_gcg(gcg, rules)
        assert (record.problems, record.scores, record.ending) == ([], row["scores"], row["ending"])


@pytest.mark.parametrize(
    ("key", "advice"),
    [
        ("rack", "always holds 7"),
        ("challenge", "no challenges"),
        ("clock", "`move_time`"),
        ("bonus", "goes in a rule file"),
    ],
)
def test_a_config_says_what_exists(key, advice):
    with pytest.raises(InputError, match=advice):
        load_config({"bots": ["sharp", "basic"], key: 5})
