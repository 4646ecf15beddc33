"""Turns in compiled code, against asking the bot for each."""

import numpy as np
import pytest

from arena import Game, Rules, StaticBot
from bots import static_leaves
from bots.keeper import Keeper
from bots.master import Master
from bots.sharp import Sharp
from engine import StaticSeats


class Mine(StaticBot):
    leaves = {"?": 30, "S": 9, "Q": -12}  # noqa: RUF012


def four_blanks():
    fields = Rules.load("classic").to_dict()
    tiles = {tile: fields["tiles"][tile] for tile in "ACEIQUVW"}
    return Rules.from_dict(fields | {"tiles": tiles, "blanks": 4})


@pytest.mark.parametrize(
    ("rules", "bots", "deals"),
    [
        ("classic", [Sharp(), Keeper()], 40),
        ("lexio", [Keeper(), Sharp()], 40),
        ("classic", [Mine(), Keeper(), Sharp(), Mine()], 20),
        (four_blanks(), [Mine(), Sharp()], 40),
    ],
)
def test_the_games_are_those_of_choose(rules, bots, deals):
    compiled = turns = 0
    for deal in range(deals):
        quick, slow = (Game(rules, players=len(bots), deal=deal) for _ in range(2))
        seats = StaticSeats({n: static_leaves(bot)(quick.view(n)) for n, bot in enumerate(bots)})
        while not slow.over:
            slow.play(bots[slow.mover].choose(slow.view()))
        while not quick.over:
            compiled += (made := seats.play(quick))
            if not made:
                quick.play(bots[quick.mover].choose(quick.view()))
        assert (quick.history, quick.result) == (slow.history, slow.result)
        turns += len(slow.history)
    assert compiled > turns / 2


def test_it_stops_at_another_seat_a_count_or_the_clock():
    game, timed = Game("classic"), np.zeros((9, 3), np.int64)
    assert StaticSeats({1: None}).play(game) == 0
    assert StaticSeats({0: None}).play(game) == 1
    both = StaticSeats({0: None, 1: None}, timed)
    assert both.play(game, nanoseconds=-1) == 0
    assert both.play(game, most=3) == 3 and len(game.history) == 4
    assert timed[:, 2].astype(bool).tolist() == [False] + [True] * 3 + [False] * 5


def test_a_bot_that_chooses_for_itself_is_not_static():
    class Batched(Sharp):
        def choose_many(self, views):
            return ["-"] * len(views)

    patched = Sharp()
    patched.choose = lambda view: "-"
    passing = Sharp()
    passing.swap_or_pass = lambda view: "-"
    assert not any(map(static_leaves, [Master(), Batched(), patched, passing]))
