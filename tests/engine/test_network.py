"""The network that foresees the reply, and how it is trained."""

from hashlib import sha256
from itertools import combinations

import numpy as np
import pytest

from bots.endgame import solve
from engine import Evaluation, Game, Leaves, Lexicon, Rules
from engine.kernels.ahead.model import FEATURES
from engine.learning.replies import fit_network, watch_replies
from engine.learning.self_play import SelfPlay
from engine.lookahead.evaluation import Learnt
from engine.lookahead.simulation import features, judged
from tests.bots.games import when_the_bag_holds

GAMES = SelfPlay(Rules.load("classic"), Lexicon.load(), Leaves.load("classic"), 2, 0)
BARE = Learnt(usual_leave=0, wins={2: [[0, 0.1, 0.1, 0.3, -0.3]]})


def trained(count):
    return fit_network(GAMES, BARE, count, [watch_replies(GAMES, range(count))])


@pytest.mark.parametrize("players", [2, 3])
def test_the_replies_are_keepers_game_and_other_racks_on_its_boards(players):
    games = GAMES._replace(players=players)
    (replies,), game = watch_replies(games, range(1)), games.game(0)
    for own, *_ in replies.tolist():
        game.play(move := game.view().best_move())
        assert own == [move._code, move._span, move.score]
    assert game.over and len(set(replies[3, :, 0])) > 4


def test_training_gives_the_same_weights_on_any_machine():
    assert sha256(repr(trained(12)).encode()).hexdigest()[:16] == "b9cbfa391b708a4b"


def test_a_short_training_foresees_which_moves_give_most_away():
    evaluation = Evaluation(GAMES.leaves, BARE.model_copy(update={"network": trained(200)}))
    foreseen, found = [], []
    for deal in range(40):
        game = when_the_bag_holds(30 + deal, deal)
        moves = [move for move, _ in judged(game, game.mover, 8, 30, evaluation)]
        reach = features(len(moves), 26).reshape(-1).view(FEATURES)["replies"][:, 0].sum((1, 2))
        tried = game.view().simulate(moves, 150, plies=1, seed=deal, evaluation=evaluation)
        given_away = np.array([each.move.equity - each.spread for each in tried])
        foreseen += list(reach - reach.mean())
        found += list(given_away - given_away.mean())
    assert np.corrcoef(foreseen, found)[0, 1] > 0.7


def test_with_an_empty_bag_the_evaluation_sees_the_reply_that_equity_does_not():
    right = {"evaluation": 0, "equity": 0}
    for game in (when_the_bag_holds(0, deal) for deal in range(60)):
        plain = {
            move: move.equity
            for move, _ in judged(game, game.mover, 4, 15, Evaluation(GAMES.leaves, BARE))
        }
        moves = [move for move, _ in game.view().candidates(4, 15)]
        worth = {move: lead_after(game.copy(), move) for move in moves}
        for one, other in combinations(moves, 2):
            better = np.sign(worth[one] - worth[other])
            right["evaluation"] += better
            right["equity"] += better * np.sign(plain[one] - plain[other])
    assert right["evaluation"] > 1.5 * right["equity"] > 0


def lead_after(game: Game, move):
    seat = game.mover
    game.play(move)
    return game.scores[seat] - game.scores[1 - seat] - (0 if game.over else solve(game, 200).gain)
