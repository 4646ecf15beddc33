"""Learning from self-play, and the short course for rules that nothing is shipped for."""

from itertools import combinations_with_replacement

import numpy as np
import pytest

from bots.champion import Champion
from bots.keeper import Keeper
from bots.master import Master
from engine import Game, Leaves, Lexicon, Rules, Wanted, kept_after
from engine.learning import usual as course
from engine.learning.leave_fit import fit
from engine.learning.self_play import SelfPlay, Steps
from engine.lookahead import usual
from tests.bots.games import finish

HOUSE = Rules.from_dict(Rules.load("lexio").to_dict() | {"bonus": 17})


def self_play(players):
    return SelfPlay(Rules.load("classic"), Lexicon.load(), Leaves.load("classic"), players, 0)


@pytest.mark.parametrize("players", [2, 3])
def test_steps_follow_each_keeper_while_the_bag_lasts(players):
    expected = []
    for deal in range(30):
        game, turns = Game("classic", players=players, deal=deal), []
        while not game.over:
            move = Keeper().choose(game.view())
            turns.append((kept_after(move, game.rack), move.score, game.bag_size))
            game.play(move)
        rounds = zip(turns, turns[1:], turns[players:], strict=False)
        expected += [(a[0], reply[1], b[1], b[0]) for a, reply, b in rounds if b[2] >= 7]
    assert list(zip(*self_play(players).steps(range(30)), strict=True)) == expected


def test_the_order_of_the_games_changes_nothing():
    assert fit(self_play(2).steps(range(30))) == fit(self_play(2).steps(range(29, -1, -1)))


def test_the_fit_recovers_known_values():
    truth = Leaves({"S": 8, "Q": -12, "U": -3, "QU": 10, "?": 25})
    leaves = ["".join(c) for n in range(4) for c in combinations_with_replacement("?EQSU", n)]
    values = np.array([round(truth.value(leave)) for leave in leaves])
    random = np.random.default_rng(1)
    kept, then = random.integers(len(leaves), size=(2, 200_000))
    then = np.where(random.random(len(kept)) < 0.4, kept, then)  # good tiles tend to be kept again
    reply = 50 - 4 * np.array([len(leave) for leave in leaves])[kept]
    score = reply + values[kept] - values[then] + random.integers(-20, 21, len(kept))
    learned = Leaves(*fit(Steps(np.take(leaves, kept), reply, score, np.take(leaves, then))))
    assert [learned.value(leave) for leave in leaves] == pytest.approx(values, abs=1.5)


def forget():
    usual.usual_leaves.cache_clear()
    usual.usual_evaluation.cache_clear()


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(course, "_LEAVE_GAMES", 300)
    monkeypatch.setattr(course, "_LESSON_GAMES", 10)
    monkeypatch.setattr(usual, "cache_path", tmp_path.joinpath)
    yield
    forget()


def test_other_rules_are_learnt_once_and_again_if_damaged(empty_cache, monkeypatch):
    def play():
        return finish(Game(HOUSE, players=3), [Champion(100), Master(budget=100), Keeper()])

    first = play()
    assert min(first.scores) > 50 and first.view().leaves.value("?") > 5
    forget()
    Wanted(HOUSE, first.lexicon, 3).path.write_text("{")
    assert play().history == first.history
    forget()
    monkeypatch.setattr(course, "_learn", lambda _: pytest.fail("learnt again"))
    assert play().history == first.history


@pytest.mark.parametrize(
    ("ask", "players"),
    [
        (lambda view: view.best_move(), 0),
        (lambda view: view.candidates(), 2),
        (lambda view: view.infer(), 2),
        (lambda view: view.sample().view().simulate("-"), 2),
    ],
)
def test_with_a_teacher_no_view_starts_a_training(empty_cache, monkeypatch, tmp_path, ask, players):
    def teacher(wanted):
        raise LookupError(wanted)

    monkeypatch.setattr(usual, "_teacher", teacher)
    with pytest.raises(LookupError) as asked:
        ask(Game(HOUSE).view())
    assert asked.value.args == (Wanted(HOUSE, Lexicon.load(), players),)
    assert not list(tmp_path.iterdir())
