"""A view in another process is the same view, made from nothing that is hidden."""

import pickle
import random

import pytest

from engine import Game, IllegalMove, Listener, RefereedGame, Rules, Teller, View, received

START = "15/15/15/15/15/15/15/6CAT6/15/15/15/15/15/15/15 QU/ZX 10/0 0"


def facts(view):
    plain = view.cgp(), view.seat, view.unseen, view.history, view.rack_sizes, view.bag_size
    return *plain, view.scores, view.stalled, view.top(3), view.sample(1).cgp()


def some_move(view, dice):
    if dice.random() < 0.2:
        return "-" + view.rack[: dice.randint(0, view.rules.swap_limit(view.bag_size))]
    return (view.top(dice.randint(1, 3)) or ["-"])[-1]


@pytest.mark.parametrize(
    ("rules", "players", "start"), [("classic", 2, ""), ("lexio", 4, ""), ("classic", 2, START)]
)
def test_every_view_and_all_that_it_can_work_out_is_the_same(rules, players, start):
    rules, dice = Rules.load(rules), random.Random(players)
    lexicon = Game(rules).lexicon
    pairs = [(Teller(), Listener(rules, lexicon, players)) for _ in range(players)]
    for deal in range(3):
        game, kept = RefereedGame(rules, lexicon, players, 5, deal, start), []
        while not game.over:
            teller, listener = pairs[game.mover]
            true = game.view()
            told = listener.view(pickle.loads(pickle.dumps(teller.news(true))))
            assert facts(told) == facts(true) and told.rng.random() == true.rng.random()
            assert told.infer(20, seed=1) == true.infer(20, seed=1)
            tried = (view.simulate(true.top(2), 2, seed=1) for view in (told, true))
            assert len({repr(found) for found in tried}) == 1
            kept.append((told, facts(true)))
            game.play(some_move(true, dice))
        assert all(facts(view) == then for view, then in kept)


def test_what_is_told_does_not_depend_on_what_is_hidden():
    def told(seed):
        game, teller = Game(seed=1).view().sample(seed), Teller()
        game._identity = (0, 0)
        first = teller.news(game.view(0))
        game.play("-")
        game.play(f"-{game.rack[:3]}")
        return game.racks[1], pickle.dumps([first, teller.news(View(game, 0))])

    racks, news = zip(*map(told, range(5)), strict=True)
    assert (len(set(racks)), len(set(news))) == (5, 1)


def test_made_up_moves_are_refused_or_judged_and_harm_nothing():
    game, dice = RefereedGame(Rules.load(), Game().lexicon, 2), random.Random(1)
    game.play(game.top()[0])
    before, real = game.cgp(), game.top(20)
    for answer in ([1], [-1, 0], [2**62, 0], [0.5, 1], None, {"a": 1}):
        with pytest.raises(IllegalMove):
            received(answer, game.rules)
    for _ in range(3000):
        move, trial = dice.choice(real), game.copy()
        bits = [move._code ^ 1 << dice.randrange(62), move._span ^ dice.getrandbits(1) << 30]
        if trial.accept(made := received(bits, game.rules)):
            assert str(game.parse(str(made))) == trial.history[-1].move
        else:
            assert trial.cgp() == before
