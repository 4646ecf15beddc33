import json
from itertools import combinations
from statistics import correlation, fmean, stdev

import numpy as np
import pytest

from bots.endgame import solve
from bots.keeper import Keeper
from engine import (
    Evaluation,
    Game,
    IllegalMove,
    InputError,
    Leaves,
    Position,
    Rules,
    View,
    kept_after,
)
from engine.kernels.ahead.network import NETWORK_ROWS
from engine.learning.self_play import BAG, HELD, SCORE, WON
from engine.learning.wins import fit_wins
from tests.bots.games import finish, when_the_bag_holds
from tests.support import DATA

EMPTY = "/".join(["15"] * 15)


def evaluation_of(game):
    return game.view().evaluation


def static_move(game, leaves):
    plays, swap = game.top(1, leaves), game.best_swap(leaves)
    if swap and not (plays and plays[0].score >= 20):
        plays.append(swap)
    return max(plays, key=lambda move: move.equity)


@pytest.mark.parametrize(
    ("rules", "players"), [("classic", 2), ("lexeme", 2), ("lexio", 3), ("classic", 4)]
)
def test_a_rollout_is_the_game_that_a_sample_would_play(rules, players):
    for deal in range(12):
        view = when_the_bag_holds(70 - 3 * deal, deal, rules, players).view()
        evaluation = evaluation_of(view.sample(0))
        moves = [*view.top(2), view.best_swap(evaluation.leaves), view.parse("-")]
        for found in view.simulate(moves, 1, seed=deal, plies=players):
            game, held = view.sample(deal), [0] * players
            game.play(found.move)
            for _ in range(players):
                move = static_move(game, evaluation.leaves)
                held[game.mover] = move.equity - move.score
                game.play(move)
            per_point, per_held, *by_order = evaluation._models(game.rules, players)["wins"][
                0, game.bag_size
            ]
            standing = per_point * np.array(game.scores) + per_held * np.array(held)
            standing += np.roll(by_order[:players], game.mover)
            lead = standing[view.seat] - np.delete(standing, view.seat).max()
            assert found.chance == pytest.approx(
                np.exp(standing)[view.seat] / np.exp(standing).sum(), abs=1e-4
            )
            assert (found.spread, found.positions) == (
                pytest.approx(lead / per_point, abs=0.04),
                players,
            )


def test_the_errors_are_the_scatter_between_seeds():
    view = when_the_bag_holds(50, 1).view()
    found = [view.simulate(view.top(1), 20, seed=seed)[0] for seed in range(150)]
    assert stdev(e.chance for e in found) == pytest.approx(
        fmean(e.chance_error for e in found), rel=0.2
    )
    assert stdev(e.spread for e in found) == pytest.approx(
        fmean(e.spread_error for e in found), rel=0.2
    )


def test_a_move_gets_the_same_samples_whatever_is_tried_beside_it():
    view = when_the_bag_holds(12, 2).view()
    moves = view.top(3)
    together = view.simulate(moves, 10, seed=1)
    assert [view.simulate(str(move), 10, seed=1)[0].spreads.tolist() for move in moves] == [
        each.spreads.tolist() for each in together
    ]


@pytest.mark.parametrize(("bag", "players"), [(60, 2), (6, 2), (20, 3), (0, 4)])
def test_the_hidden_tiles_make_no_difference(bag, players):
    seen = Position.from_cgp(when_the_bag_holds(bag, 0, players=players).view().cgp(), "classic")
    games = [Game.from_position(seen, seed) for seed in (1, 2)]
    assert games[0].racks != games[1].racks
    first, second = (
        (
            [(move, move.equity, chance) for move, chance in view.candidates(12, 30)],
            [each.spread for each in view.simulate(view.top(2), 5, seed=1)],
        )
        for view in (game.view() for game in games)
    )
    assert first == second


def test_inference_reads_nothing_hidden():
    found = []
    for rack in ("AEIQSUZ", "BDIQUVZ"):
        game = Game.from_position(Position.from_cgp(f"{EMPTY} {rack}/CEGLNOR 0/0 0", "classic"))
        game.play("8G QUIZ")
        found.append(dict(game.view().infer(seed=1)[0]))
    assert found[0] == found[1] and sum(found[0].values()) == pytest.approx(1)
    assert {len(leave) for leave in found[0]} == {3}


@pytest.mark.long
def test_inference_finds_the_leave_better_than_chance_does():
    leaves, surprises = Leaves.load("classic"), []
    for deal in range(600):
        game = when_the_bag_holds(60, deal)
        seat, move = game.mover, Keeper().choose(game.view())
        truth = leaves.value(kept_after(move, game.rack))
        game.play(move)
        view, size = game.view(), 7 - len(move.used)
        inferred = sum(p * leaves.value(tiles) for tiles, p in view.infer()[seat].items())
        draws = view.rng.permuted([list(view.unseen)] * 100, axis=1)[:, :size]
        blind = fmean(leaves.value("".join(tiles)) for tiles in draws)
        surprises.append((truth - blind, inferred - blind))
    assert correlation(*zip(*surprises, strict=True)) > 4 / len(surprises) ** 0.5


def test_swapping_the_whole_bag_shows_the_other_rack():
    games = (when_the_bag_holds(7, deal) for deal in range(20))
    game = next(game for game in games if game.bag_size == 7)
    game.play("-" + game.rack)
    seat, kept = game.mover, kept_after(move := game.view().best_move(), game.rack)
    game.play(move)
    assert dict(game.view().infer()[seat]) == {kept: 1}


@pytest.mark.parametrize("swapped", [0, 1])
def test_an_unlikely_move_is_not_put_down_to_a_few_racks(swapped):
    for deal in range(10):
        game = when_the_bag_holds(60, deal)
        game.play("-" + game.rack[:swapped])
        (belief,) = game.view().infer(300).values()
        assert 1 / sum(share**2 for share in belief.values()) > 50


def test_only_seats_that_have_moved_are_inferred():
    game = Game("classic", players=3)
    assert game.view().infer() == {}
    game.play("-" + game.rack[:5])
    (belief,) = game.view().infer().values()
    assert {len(leave) for leave in belief} == {2}


def test_a_sample_holds_the_tiles_that_are_fixed_or_weighted():
    view = View.from_cgp(f"{EMPTY} AEINRST/ 0/0 0", "classic")
    assert all({*"QZ?"} <= {*view.sample(seed, {1: "zq?"}).racks[1]} for seed in range(20))
    games = [view.sample(seed, {1: {"??": 3, "JQXZ": 1, "K": 0}}) for seed in range(400)]
    assert 270 < sum(game.racks[1].startswith("??") for game in games) < 330
    assert {(len(game.racks[1]), game.bag_size, game.view().unseen) for game in games} == {
        (7, 86, view.unseen)
    }
    plain, feared = (
        view.simulate("8D RETAINS", 50, racks={1: r}, seed=1)[0] for r in ("VVWW", "??S")
    )
    assert plain.spread > feared.spread + 40


@pytest.mark.parametrize(
    ("racks", "message"),
    [
        ({0: "Q"}, "other seats are"),
        ({1: "QQ"}, "takes 2 of Q, and 1 are unseen"),
        ({1: "Q", 2: "Q"}, "takes 2 of Q"),
        ({1: "Q3"}, "a rack holds letters"),
        ({1: "EEEEEEEE"}, "has 8 tiles"),
        ({1: {"Q": -1}}, "must be 0 or more"),
        ({1: {"Q": float("nan")}}, "must be 0 or more"),
        ({1: {}}, "any weight"),
        ({1: 5}, "expected tiles"),
        ("QU", "expected racks by seat"),
    ],
)
def test_bad_racks_are_refused(racks, message):
    with pytest.raises(InputError, match=message):
        View.from_cgp(f"{EMPTY} AEINRST// 0/0/0 0", "classic").sample(1, racks)


def test_bad_simulations_are_refused():
    game = Game("classic", seed=1)
    view, moves = game.view(), game.top(1)
    for call, message in [
        (lambda: view.simulate(moves, 0), "samples must be a whole number from 1 to 100,000"),
        (lambda: view.simulate(moves * 200, 100_000), "moves times samples"),
        (lambda: view.simulate(moves, "all"), "at most 4 tiles in the bag"),
        (lambda: view.simulate(moves, plies=-1), "plies must be"),
        (lambda: view.simulate(moves, seconds="soon"), "a number of seconds"),
        (lambda: view.simulate(moves, evaluation="mine.json"), "expected an Evaluation"),
        (lambda: view.simulate(5), "a list of moves"),
        (lambda: game.view(1).simulate(moves), "whose turn it is"),
        (lambda: view.candidates(201), "k must be"),
        (lambda: view.candidates(margin=-1), "margin must be"),
    ]:
        with pytest.raises(InputError, match=message):
            call()
    with pytest.raises(IllegalMove, match="refused"):
        view.simulate(Game("classic", seed=2).top(1))
    assert view.simulate([]) == []


def test_trying_every_draw_is_the_mean_of_the_solved_endgames():
    game = next(
        g
        for deal in range(99)
        if (g := when_the_bag_holds(2, deal)).bag_size == 2
        and "?" not in g.view().unseen + g.rack
        and max(len(m.used) for m in g.top(30)) > 4
    )
    view, seat = game.view(), game.mover
    move = max(view.top(30), key=lambda move: len(move.used))
    leads = {}
    for rack in combinations(view.unseen, 7):
        after = view.sample(0, {1 - seat: "".join(rack)})
        after.play(move)
        leads.setdefault(rack, []).append(
            after.scores[seat] - after.scores[1 - seat] - solve(after, 200).gain
        )
    (found,) = view.simulate(move, "all", endgame=200)
    assert found.spread == pytest.approx(fmean(lead for each in leads.values() for lead in each))
    one, other = list(leads)[:2]
    (found,) = view.simulate(
        move, "all", endgame=200, racks={1 - seat: {"".join(one): 3, "".join(other): 1}}
    )
    assert found.spread == pytest.approx(0.75 * leads[one][0] + 0.25 * leads[other][0])


def test_racks_of_blanks_are_judged_and_simulated():
    usual = evaluation_of(Game("classic"))
    rules = Rules.from_dict(Rules.load("classic").to_dict() | {"blanks": 4})
    evaluation = Evaluation(usual.leaves, usual._learnt)
    game = Game.from_position(Position.from_cgp(f"{EMPTY} ????AEQ/ 0/0 0", rules))
    moves = [move for move, _ in game.view().candidates(evaluation=evaluation)]
    assert game.view().simulate(moves, 20, evaluation=evaluation)[0].chance > 0.6
    game.play("8H ab")
    view = Game.from_position(Position.from_cgp(f"{EMPTY} ????ERS/ 0/0 0", rules)).view()
    found = [move for move, _ in view.candidates(evaluation=evaluation)]
    assert found.count(best := view.best_move(usual.leaves)) == 1 and len(best.placements) == 7
    assert len(game.view().infer(200, evaluation=evaluation)[0]) > 100


@pytest.mark.parametrize(("rules", "players"), [("classic", 2), ("lexeme", 2), ("lexio", 4)])
def test_the_chances_are_calibrated_on_fresh_games(rules, players):
    said, won = [], []
    for deal in range(500):
        game = when_the_bag_holds(deal % 50 + 7, deal, rules, players)
        seat = game.mover
        said.append(game.view().candidates(1, 0)[0].chance)
        places = finish(game, [Keeper()] * players).result.places
        won.append((places[seat] == 1) / places.count(1))
    for part in np.array_split(np.argsort(said), 4):
        chances = np.take(said, part)
        error = np.sqrt((chances * (1 - chances)).sum())
        assert abs(np.take(won, part).sum() - chances.sum()) < 3.3 * error


def test_the_fit_recovers_known_chances():
    dice = np.random.default_rng(1)
    seen = np.zeros((30_000, 3, 4))
    seen[..., BAG], seen[..., SCORE], seen[..., HELD] = (
        9,
        *dice.normal(0, [[[40]], [[10]]], (2, 30_000, 3)),
    )
    standing = 0.03 * seen[..., SCORE] + 0.02 * seen[..., HELD] + [0.4, 0, -0.4]
    seen[range(30_000), (standing + dice.gumbel(size=standing.shape)).argmax(1), WON] = 1
    ((bag, per_point, per_held, *by_order),), _ = fit_wins(seen)
    assert (bag, per_point, per_held) == pytest.approx((9, 0.03, 0.02), abs=0.002)
    assert by_order == pytest.approx([0.4, 0, -0.4], abs=0.03)


def test_a_point_keeps_its_worth_with_a_full_bag_though_nobody_has_scored():
    dice, seen = np.random.default_rng(1), np.zeros((20_000, 2, 4))
    seen[:10_000, :, BAG], seen[10_000:, :, BAG] = 70, 86
    seen[:10_000, :, SCORE] = dice.normal(0, 40, (10_000, 2))
    standing = 0.02 * seen[..., SCORE] + dice.gumbel(size=(20_000, 2))
    seen[range(20_000), standing.argmax(1), WON] = 1
    rows, _ = fit_wins(seen)
    assert [row[1] for row in rows] == pytest.approx([0.02], abs=0.002)


@pytest.mark.parametrize("rules", ["classic", "lexeme", "lexio"])
def test_a_shipped_point_is_worth_nearly_as_much_after_one_move_as_after_four(rules):
    for rows in when_the_bag_holds(40, 0, rules).view().evaluation._learnt.wins.values():
        assert rows[-1][1] > 0.8 * rows[-2][1]


@pytest.mark.parametrize("rules", ["classic", "lexeme", "lexio"])
def test_a_shipped_evaluation_is_nearer_to_rollouts_than_equity_is(rules):
    rows = []
    for deal in range(50):
        view = when_the_bag_holds(30 + deal, deal, rules).view()
        found = view.simulate([move for move, _ in view.candidates(4)], 200, seed=deal)
        moves = [each.move for each in found]
        plain = [move.score + view.leaves.value(kept_after(move, view.rack)) for move in moves]
        errors = np.array([[move.equity for move in moves], plain]) - [e.spread for e in found]
        rows.append(errors.var(1))
    judged, by_equity = np.sum(rows, 0)
    assert judged < by_equity


def test_a_stored_evaluation_of_format_1_still_judges_as_it_did():
    evaluation = Evaluation.load(DATA / "evaluation_format_1.json")
    found = when_the_bag_holds(40, 1).view().candidates(3, 20, evaluation)
    assert [(str(move), move.equity, round(chance, 3)) for move, chance in found] == [
        ("2B ...TER", 16.8, 0.13),
        ("3I TRIER", 15.57, 0.122),
        ("2B ...TE", 14.237, 0.125),
        ("-IIT", 6.554, 0.11),
    ]


@pytest.mark.parametrize(("per_point", "is_named"), [(0.013, False), (0.0001, True)])
def test_an_old_evaluation_that_misfitted_the_full_bag_says_so(
    tmp_path, caplog, per_point, is_named
):
    fields = json.loads((DATA / "evaluation_format_1.json").read_text())
    fields["evaluation"]["wins"]["2"].append([84, per_point, 0.02, 0.1, -0.1])
    (path := tmp_path / "e.json").write_text(json.dumps(fields))
    assert Evaluation.load(path).players == [2]
    assert ("e.json has a fault of Arena 0.1.0" in caplog.text) == is_named


def test_a_stored_evaluation_of_format_2_still_judges_as_it_did():
    evaluation = Evaluation.load(DATA / "evaluation_format_2.json")
    views = [when_the_bag_holds(bag, 1).view() for bag in (40, 0)]
    found = [move for view in views for move, _ in view.candidates(2, 20, evaluation)]
    assert [(str(move), move.equity) for move in found] == [
        ("2B ...TE", 56.233),
        ("7G ..T", 51.86),
        ("-T", 43.794),
        ("8J CADE.S", 21.0),
        ("12G C.ASED", 18.345),
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "later release"),
        ({"weights": {"replies": [1]}}, "`network` is malformed"),
        ({"network": [[0.5] * 16]}, "`network` is malformed"),
        ({"network": [[0.5]] * NETWORK_ROWS}, "`network` is malformed"),
        ({"wins": {"2": [[0, 0.1]]}}, "malformed"),
        ({"wins": {"2": [[0, 0, 0, 0, 0]]}}, "malformed"),
        ({"wins": {"9": []}}, "damaged"),
        ({"weights": {"leave": [1] * 99}}, "no room for 'leave'"),
        ({"usual_leave": float("nan")}, "damaged"),
        (None, "leave values, but no evaluation"),
    ],
)
def test_a_damaged_evaluation_is_refused(tmp_path, change, message):
    fields = json.loads((DATA / "evaluation_format_1.json").read_text())
    fields["evaluation"] = change and fields["evaluation"] | change
    (path := tmp_path / "e.json").write_text(json.dumps(fields))
    with pytest.raises(InputError, match=message):
        Evaluation.load(path)


def test_an_evaluation_is_refused_for_other_rules_or_seats():
    evaluation = Evaluation.load(DATA / "evaluation_format_1.json")
    for game, message in [(Game("lexio"), "other rules"), (Game("classic", players=3), "not 3")]:
        with pytest.raises(InputError, match=message):
            game.view().candidates(evaluation=evaluation)
