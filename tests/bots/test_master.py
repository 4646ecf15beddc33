import json
import re
from hashlib import sha256
from pathlib import Path

import pytest

from bots._allowance import Budget
from bots._race import race
from bots.endgame import solve
from bots.keeper import Keeper
from bots.master import Master
from engine import Game, InputError, Lexicon, Position, Rules, View, leave_file_text
from tests.bots.games import finish, when_the_bag_holds

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("rules", "players", "budget", "digest"),
    [
        ("classic", 2, {}, "4b9f5452683154fc"),
        ("lexeme", 2, {"budget": 600}, "09793c99c0aa52b6"),
        ("lexio", 3, {"budget": 600}, "073f4efbc00ef6bf"),
        ("classic", 4, {"budget": 600}, "36905a1bd0097a31"),
    ],
)
def test_golden_games(rules, players, budget, digest):
    """If these change, raise the bot's version in the catalog."""
    game = finish(Game(rules, players=players, seed=1), [Master(**budget) for _ in range(players)])
    assert sha256(repr(game.history).encode()).hexdigest()[:16] == digest


def test_remembers_nothing_between_games():
    seats = [Master(budget=200), Master(budget=200)]
    first = finish(Game("lexio", seed=2), seats).history
    assert finish(Game("lexio", seed=2), seats).history == first


def test_the_hidden_tiles_make_no_difference():
    for deal in range(4):
        seen = Position.from_cgp(when_the_bag_holds(12 * deal + 10, deal).view().cgp(), "classic")
        games = [Game.from_position(seen, seed) for seed in (1, 2)]
        assert games[0].racks != games[1].racks
        games[1]._identity = games[0]._identity  # the same `view.rng`
        assert len({Master(budget=1000).choose(game.view()) for game in games}) == 1


@pytest.mark.parametrize("budget", [100, 500])
@pytest.mark.parametrize("bag", [60, 10])
def test_a_close_race_spends_most_of_its_budget_and_little_more(bag, budget):
    view, allowance = when_the_bag_holds(bag, 1).view(), Budget(budget)
    race(view, view.candidates(1, 0)[:1] * 2, None, allowance)
    assert -30 <= allowance.left < budget / 2  # a heat that is begun is finished


def test_its_budget_changes_its_moves():
    views = [when_the_bag_holds(60, deal).view() for deal in range(40)]
    glances = [view.candidates(16, 14)[0].move for view in views]
    assert [Master(budget=1).choose(view) for view in views] == glances
    assert [Master(budget=2000).choose(view) for view in views] != glances


def test_it_plays_by_the_leaves_that_it_is_given(tmp_path):
    text = leave_file_text(Rules.load("classic"), Lexicon.load(), {"T": 500}, [])
    (path := tmp_path / "leaves.json").write_text(text)
    view = View.from_cgp("/".join(["15"] * 15) + " AEINRST/ 0/0 0", "classic")
    assert "T" in Master(budget=200).choose(view).used
    assert "T" not in Master(path, budget=200).choose(view).used


@pytest.mark.parametrize("budget", [1, 40, 500])
def test_its_endgame_is_the_search_at_its_budget(budget):
    game = when_the_bag_holds(0, 1)
    solution = solve(game, budget)
    assert Master(budget=budget).choose(game.view()) == solution.line[0]
    assert solution.positions <= budget + 30 and not solution.exact


def test_plays_a_reference_endgame_perfectly():
    case = json.loads((ROOT / "tests/data/endgames.jsonl").read_text().splitlines()[0])
    start = Position.from_cgp(case["cgp"], case["rules"])
    end = finish(Game.from_position(start), [Master(), Master()]).scores
    assert (end[0] - end[1]) - (start.scores[0] - start.scores[1]) == case["gain"]


def test_gains_on_keeper_late_in_the_game():
    gain = 0
    for deal in range(25):
        game = when_the_bag_holds(4, deal)
        seat, seats = game.mover, [Keeper(), Keeper()]
        plain = finish(game.copy(), seats).scores
        seats[seat] = Master(budget=1500)
        searched = finish(game, seats).scores
        gain += (searched[seat] - searched[1 - seat]) - (plain[seat] - plain[1 - seat])
    assert gain > 100


def test_swaps_when_it_has_no_play():
    view = View.from_cgp("/".join(["15"] * 15) + " BCDFGVV/ 0/0 0", "classic")
    assert Master().choose(view).kind == "swap"


@pytest.mark.parametrize("budget", [0, -5, 2.5, "many", True, None, float("inf"), float("nan")])
def test_refuses_a_bad_budget(budget):
    with pytest.raises(InputError, match="budget must be a whole number"):
        Master(budget=budget)


def test_the_simulating_bot_in_the_docs_runs(capsys):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/simulation.md").read_text(), re.S)
    (example,) = [block for block in blocks if "(Bot):" in block]
    exec(example, {"__name__": "__main__"})
    assert "ending=" in capsys.readouterr().out
