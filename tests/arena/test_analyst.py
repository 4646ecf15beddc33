"""The analyst's grades, against what is known to be true."""

from statistics import fmean, stdev

import pytest

from arena import Game, View
from arena.analysis import Analyst
from bots.champion import Champion
from bots.keeper import Keeper
from bots.sharp import Sharp

# Playing off the T sets up a bingo, and the reply blocks it.
GAMBLE = (
    "7BREW4/3C4AXONES1/3O4HUGELY1/3H5R3L1/3OD1AMEBIC1I1/3GO2I1A5/4R2K1N4A/RIOJA2E6G/4DIDST5A/"
    "REwROTE1AZON1LI/E3S5WOVEN/P10U1T1/A5QUININES1/V14/E14 ?AFILTY/ 330/385 0"
)
LAST_TURN = "15/15/15/15/15/15/15/7CAT5/15/15/15/15/15/15/15 IIUUVVW/ 0/60 5"


def grade(cgp, move, budget):
    view = View.from_cgp(cgp, "classic")
    return Analyst(view.evaluation, budget).grade(view, view.parse(move))


def graded_game(game, seats):
    analyst, grades = Analyst(game.view().evaluation, 0), [[] for _ in seats]
    while not game.over:
        move = game.parse(seats[game.mover].choose(game.view()))
        grades[game.mover].append(analyst.grade(game.view(), move))
        game.play(move)
    return grades


@pytest.mark.parametrize("budget", [0, 150, 2000])
def test_a_gamble_that_the_reply_blocks_is_a_blunder(budget):
    found = grade(GAMBLE, "H13 .T", budget)
    assert found.win < 0.02 and found.loss > 10 and found.win_loss > 0


@pytest.mark.parametrize("budget", [0, 2000])
def test_a_swap_that_ends_the_game_gives_up_every_chance(budget):
    found = grade(LAST_TURN, "-IUUVVW", budget)
    assert found.win < 0.01 and found.win_loss > 0.1 and not found.best.startswith("-")


@pytest.mark.long
def test_by_default_a_better_bot_is_charged_less_and_no_move_gains():
    gaps = []
    for deal in range(60):
        order = slice(None, None, 1 if deal % 2 else -1)
        game = Game("classic", seed=3, deal=deal // 2)
        champion, keeper = graded_game(game, [Champion(0), Keeper()][order])[order]
        assert all(min(each.loss, each.win_loss) >= 0 for each in champion + keeper)
        gaps.append(sum(each.loss for each in keeper) - sum(each.loss for each in champion))
    assert fmean(gaps) > 2 * stdev(gaps) / len(gaps) ** 0.5


def test_with_four_seats_the_chances_add_up_to_one_win():
    games = (Game("classic", players=4, seed=3, deal=deal) for deal in range(30))
    graded = (graded_game(game, [Keeper(), Sharp()] * 2) for game in games)
    means = [fmean(each.win for each in seat) for game in graded for seat in game]
    assert fmean(means) == pytest.approx(0.25, abs=0.015)
