"""Games at a chosen stage, for tests of the bots that look ahead."""

from bots.keeper import Keeper
from engine import Game


def finish(game, seats):
    while not game.over:
        game.play(seats[game.mover].choose(game.view()))
    return game


def when_the_bag_holds(tiles, deal, rules="classic", players=2):
    game, keeper = Game(rules, players=players, seed=5, deal=deal), Keeper()
    while game.bag_size > tiles:
        game.play(keeper.choose(game.view()))
    return game
