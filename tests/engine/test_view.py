"""A view shows one seat's knowledge and no more, lasts, and cannot harm the game."""

from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import BUILT_IN, Game, IllegalMove, InputError, Rules, View
from engine.proof.samples import turns
from tests.engine.boards import RECORDS, bag, examples, fill_bag, listed, pack

SHOWN = {
    *("bag_size", "history", "lexicon", "rack", "rack_sizes", "refusal", "rules", "scores"),
    *("seat", "stalled", "time_left", "unseen", "vocabulary", "game_time_left", "increment"),
}


def knowledge(view):
    sample = view.sample(11)
    sampled = sample.cgp(), bag(sample), sample.history
    sample.play("-" + sample.rack[: view.rules.swap_limit(sample.bag_size)])
    return {name: getattr(view, name) for name in SHOWN} | {
        "text": (view.cgp(), str(view), repr(view), view.board.tolist()),
        "plays": (listed(view.plays()[:30]), listed(view.top(3, {"S": 8}))),
        "best": (view.best_move(), view.leaves, view.evaluation),
        "arrays": [np.asarray(each).tolist() for each in vars(view.best_moves(4)).values()],
        "swap": view.best_swap({"S": 8}),
        "sample": (sampled, bag(sample)),
    }


def with_other_hidden_tiles(game, seat, rng):
    other = game.copy()
    pool = list(game.view(seat).unseen)
    rng.shuffle(pool)
    for each, rack in enumerate(game.racks):
        if each != seat:
            other._state["racks"][0, each] = pack("".join(sorted(pool.pop() for _ in rack)))
    fill_bag(other._state, "".join(pool))
    other._state["random"] = rng.getrandbits(63)
    return other


def test_every_public_name_is_accounted_for():
    called = {"best_move", "best_swap", "board", "cgp", "plays", "rng", "sample", "top"}
    called |= {"best_moves", "evaluation", "leaves"}
    simulated = {"candidates", "infer", "simulate"}  # test_simulation.py does the same for these
    given_nothing_hidden = {"boards_after", "from_cgp", "note", "parse", "words"}
    public = {name for name in dir(View) if not name.startswith("_")}
    assert public == SHOWN | called | simulated | given_nothing_hidden


@examples(8)
@given(st.sampled_from(BUILT_IN), st.integers(0, 2**32))
def test_a_view_is_the_same_whatever_the_hidden_tiles_are(name, seed):
    rng, rules = Random(seed), Rules.load(name)
    for game in turns(Game(rules, players=rng.randint(*rules.players), seed=seed), rng):
        seat = rng.randrange(game.players)
        one, other = game.copy().view(seat), with_other_hidden_tiles(game, seat, rng).view(seat)
        assert knowledge(one) == knowledge(other)
        assert bag(one.sample()) == bag(other.sample())


def test_only_the_size_of_another_seats_swap_shows():
    one, other = Game(seed=1), Game(seed=1)
    own = "-" + one.rack[:3]
    one.play(own)
    other.play("-" + other.rack[-3:])
    assert knowledge(one.view(1)) == knowledge(other.view(1))
    one.play("-")
    assert [str(turn) for turn in one.view(1).history] == ["-3", "-"]
    assert [str(turn) for turn in one.view(0).history] == [own, "-"]


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_view_survives_the_game_moving_on(name):
    views = [
        (game.view(), knowledge(game.view())) for game in turns(Game(name, seed=4), Random(name))
    ]
    for view, known in views:
        assert knowledge(view) == known


def test_nothing_a_view_hands_out_reaches_the_game():
    game = Game(seed=2)
    game.play(game.top()[0])
    view, twin = game.view(), game.copy()
    before = knowledge(view)
    view.board[:] = "Q"
    plays = view.plays()
    for column in (plays.score, plays.row, plays.kept, plays.used, plays.placed):
        column[:] = 99
    sample = view.sample()
    sample.play(sample.top()[0])
    move = view.top()[0]
    move.score = 1000
    with pytest.raises(AttributeError):
        view.rack = "???????"
    with pytest.raises(TypeError):
        view.rules.values["A"] = 100
    with pytest.raises(AttributeError):
        view.rules.bonus = 1000
    assert knowledge(view) == before
    game.play(move)
    twin.play(twin.top()[0])
    assert (game.cgp(), bag(game)) == (twin.cgp(), bag(twin))


def test_a_sample_fits_the_view_and_varies_with_its_seed():
    game = Game("classic", players=3, seed=9)
    game.play(game.top()[0])
    view = game.view()
    samples = [view.sample(seed) for seed in range(5)]
    for sample in samples:
        seen = sample.view()
        assert (seen.cgp(), seen.unseen, seen.seat) == (view.cgp(), view.unseen, 1)
        assert seen.rack_sizes == view.rack_sizes
    assert len({sample.racks for sample in samples}) == 5


def test_the_random_stream_depends_on_seed_deal_and_seat_alone():
    def first(seat=0, **keys):
        return Game(**keys).view(seat).rng.bit_generator.random_raw()

    assert first(seed=1) == first(seed=1, rules="classic")
    assert len({first(seed=1), first(seed=2), first(seed=1, deal=1), first(1, seed=1)}) == 4


def test_a_view_judges_moves_against_its_own_rack():
    game = Game(seed=1)
    with pytest.raises(IllegalMove, match=f"the rack {game.racks[1]} lacks"):
        game.view(1).parse("-" + game.racks[0])


def test_a_view_from_cgp():
    view = View.from_cgp(RECORDS[1]["cgp"])
    assert (view.rack, view.scores, view.rack_sizes) == ("?CENOPP", (0, 14), (7, 7))
    assert (view.bag_size, len(view.unseen), view.cgp()) == (79, 86, RECORDS[1]["cgp"])
    with pytest.raises(InputError, match="rack is empty"):
        View.from_cgp(RECORDS[1]["cgp"].replace("?CENOPP/", "/?CENOPP"))
