from hashlib import sha256
from statistics import fmean, stdev

import pytest

from bots import _allowance
from bots.champion import Champion
from bots.keeper import Keeper
from engine import Game, InputError, View
from tests.bots.games import finish, when_the_bag_holds
from tests.support import DATA

QUICK = "15/15/15/15/15/15/15/5QUICK5/15/15/15/15/15/15/15"


@pytest.mark.parametrize(
    ("rules", "players", "budget", "digest"),
    [
        ("classic", 2, 0, "a6036343a4a5748c"),
        ("classic", 2, 3000, "5815c34f14bdcb41"),
        ("lexeme", 2, 600, "09793c99c0aa52b6"),
        ("lexio", 3, 600, "073f4efbc00ef6bf"),
        ("classic", 4, 600, "36905a1bd0097a31"),
    ],
)
def test_golden_games(rules, players, budget, digest):
    """If these change, raise the bot's version in the catalog."""
    game = finish(Game(rules, players=players, seed=1), [Champion(budget)] * players)
    assert sha256(repr(game.history).encode()).hexdigest()[:16] == digest


@pytest.mark.parametrize("budget", [0, 1000])
def test_it_knows_that_a_scoreless_turn_can_end_the_game(budget):
    def choice(scores, stalled, rack="IIOUUVW"):
        view = View.from_cgp(f"{QUICK} {rack}/ {scores} {stalled}", "classic")
        return Champion(budget).choose(view)

    assert not choice("0/40", 0).score
    assert choice("0/40", 5).score and choice("0/40", 4).score
    assert choice("40/0", 0, "ADEHLOT").score and not choice("40/0", 5, "ADEHLOT").score


# One tile is in the bag. In the first, a play worth 2 points sets up a bingo that is hard to
# block. In the second, every such play is blocked.
SETUP = (
    "LUNK2FEY1T2U1/3N1GATEFOLDS1/3OR5O1E2/3PA2M2T1R2/1I2JO1O2H1I2/1N3U1NAZI1S2/1C3T1G2E1I2/"
    "BURIAL1O2R1V2/1M3AWE4E2/1B3WIs7/1E4T8/1R4EH7/1I5O7/1N5ACIDITY1/AGAVE2X7 ?DEENPS/ 330/385 0"
)
GAMBLES = (
    "7BREW4/3C4AXONES1/3O4HUGELY1/3H5R3L1/3OD1AMEBIC1I1/3GO2I1A5/4R2K1N4A/RIOJA2E6G/"
    "4DIDST5A/REwROTE1AZON1LI/E3S5WOVEN/P10U1T1/A5QUININES1/V14/E14 ?AFILTY/ 330/385 0"
)


def test_it_finds_a_small_play_far_down_by_equity_and_sees_the_block():
    view = View.from_cgp(SETUP, "classic")
    assert str(Champion().choose(view)) == "4M .E" and 0.45 < view._notes["chance"] < 0.6
    view = View.from_cgp(GAMBLES, "classic")
    assert view.simulate("H13 .T", "all")[0].chance > 0.9
    assert len(Champion().choose(view).placements) > 1 and view._notes["chance"] < 0.1


def lead_over_keeper(bot, game):
    seat, seats = game.mover, [Keeper(), Keeper()]
    plain = finish(game.copy(), seats).scores
    seats[seat] = bot
    own = finish(game, seats).scores
    return (own[seat] - own[1 - seat]) - (plain[seat] - plain[1 - seat])


@pytest.mark.parametrize(
    ("budget", "deals"), [(0, 1000), pytest.param(1500, 120, marks=pytest.mark.long)]
)
def test_gains_on_keeper_late_in_the_game(budget, deals):
    gains = [lead_over_keeper(Champion(budget), when_the_bag_holds(4, n)) for n in range(deals)]
    assert fmean(gains) > 3 * stdev(gains) / deals**0.5


@pytest.mark.parametrize("bag", [60, 10, 2, 0])
def test_it_notes_its_chance_and_its_candidates(bag):
    view = when_the_bag_holds(bag, 3).view()
    move = Champion(2000).choose(view)
    assert next(iter(view._notes["candidates"].items())) == (str(move), view._notes["chance"])
    assert all(0 <= chance <= 1 for chance in view._notes["candidates"].values())


def test_it_stops_simulating_when_its_seconds_or_its_move_time_are_spent(monkeypatch):
    """On a clock that a position moves by 50 µs, and nothing else."""
    spent = []
    spend = _allowance.Budget.spend
    monkeypatch.setattr(_allowance.Budget, "spend", lambda own, n: (spent.append(n), spend(own, n)))
    monkeypatch.setattr(_allowance, "perf_counter", lambda: 50e-6 * sum(spent))
    for seconds, move_time, limit in [(0.05, 10, 0.05), (10, 0.05, 0.04)]:
        monkeypatch.setattr(View, "time_left", move_time)
        taken = []
        for deal in range(8):
            spent.clear()
            Champion(seconds=seconds).choose(when_the_bag_holds(60, deal).view())
            taken.append(50e-6 * sum(spent))
        assert 0.7 * limit < max(taken) <= limit


def test_a_short_game_clock_goes_to_close_games_at_the_end_of_the_bag(monkeypatch):
    def seconds(clock, bag, chance):
        monkeypatch.setattr(View, "game_time_left", (clock, clock))
        return _allowance.seconds_for_move(when_the_bag_holds(bag, 0).view(), chance)

    assert seconds(0.15, 60, 0.5) == 0 < seconds(2, 60, 0.5) < seconds(2, 5, 0.5) / 4
    assert seconds(0.06, 14, 0.5) == 0 < seconds(2, 14, 0.5) < seconds(2, 5, 0.5)
    assert 0 < 4 * seconds(2, 10, 0.999) < seconds(2, 10, 0.5)
    assert 0.1 < seconds(0.2, 5, 0.5) < 0.2 - 0.035
    assert seconds(0.035, 5, 0.5) == 0


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"budget": -1}, "budget must be a whole number of at least 0"),
        ({"budget": "many"}, "budget must be"),
        ({"seconds": 0}, "seconds must be a number above 0"),
        ({"seconds": True}, "seconds must be"),
        ({"seconds": 1, "budget": 5}, "not both"),
        ({"evaluation": 5}, "expected the path"),
        ({"evaluation": DATA / "missing.json"}, "missing.json"),
    ],
)
def test_refuses_bad_params(params, message):
    with pytest.raises(InputError, match=message):
        Champion(**params)
