"""Many games' best moves as arrays, against one move at a time."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from arena import Bot, Game, IllegalMove, InputError, Leaves, Move, Rules, View, Views
from bots import chooser
from bots.keeper import Keeper
from engine import Vocabulary

LEAVES = Leaves.load("classic")
CLASSIC = Rules.load("classic").to_dict()
CROWDED = Rules.from_dict(
    CLASSIC | {"blanks": 4, "tiles": CLASSIC["tiles"] | {"V": [4, 4], "W": [4, 4]}}
)
MANY_BLANKS = "15/15/15/15/15/15/15/6CAT6/15/15/15/15/15/15/15 ???QVVW/ 0/5 0"
COLUMNS = "mask score equity placed kept boards board rack unseen scores bag_size stalled"


def views_of_a_game(rules="classic", players=2, seed=3):
    game, views = Game(rules, players=players, seed=seed), []
    while not game.over:
        views.append(view := game.view())
        game.play(view.best_move(LEAVES))
    return views


def counts(tiles):
    return [tiles.count(tile) for tile in "?ABCDEFGHIJKLMNOPQRSTUVWXYZ"]


def kept(view, move):
    return "".join((Counter(view.rack) - Counter(move.used)).elements())


def every_equity(view):
    """Of every play and every distinct swap, best first, while the bag has tiles."""
    sizes = range(1, view.rules.swap_limit(view.bag_size) + 1)
    swaps = {Move.swap("".join(tiles)) for n in sizes for tiles in combinations(view.rack, n)}
    moves = [*view.top(40, LEAVES), *swaps]
    return sorted((move.score + LEAVES.value(kept(view, move)) for move in moves), reverse=True)


@pytest.mark.parametrize(("rules", "players"), [("classic", 2), ("lexio", 2), ("classic", 3)])
def test_the_arrays_say_what_each_view_says(rules, players):
    views = Views([*views_of_a_game(rules, players), *views_of_a_game(rules, players, seed=4)])
    best, kinds = views.best_moves(40, LEAVES), set()
    for game, view in enumerate(views):
        moves = [best.move(index, game) for index in np.flatnonzero(best.mask[game])]
        listed, seat = slice(len(moves)), view.seat
        kinds |= {move.kind for move in moves}
        assert len(set(moves)) == len(moves)
        assert best.score[game, listed].tolist() == [view.parse(move).score for move in moves]
        assert best.kept[game, listed].tolist() == [counts(kept(view, move)) for move in moves]
        assert best.placed[game, listed].tolist() == [len(move.placements) for move in moves]
        assert (best.boards[game, listed] == view.boards_after(moves)).all()
        assert (best.board[game] == view.boards_after([Move.swap("")])).all()
        assert best.rack[game].tolist() == counts(view.rack)
        assert best.unseen[game].tolist() == counts(view.unseen)
        assert tuple(best.scores[game]) == view.scores[seat:] + view.scores[:seat]
        assert (best.bag_size[game], best.stalled[game]) == (view.bag_size, view.stalled)
        assert moves[0] == view.best_move(LEAVES)
        if view.bag_size:
            wanted = every_equity(view)[:40]
            assert best.equity[game, : len(wanted)] == pytest.approx(wanted, abs=1e-3)
        alone = view.best_moves(40, LEAVES)
        for name in COLUMNS.split():
            assert np.array_equal(getattr(alone, name), getattr(best, name)[game]), name
    assert {"play", "swap"} <= kinds


def test_a_rack_with_no_play_has_every_swap_once_and_then_the_pass():
    view = View.from_cgp("15/" * 14 + "15 QVVVWWW/ 0/0 0", CROWDED)
    best = view.best_moves(40, {"V": -5, "W": -3, "Q": -11})
    assert best.mask.tolist() == [True] * 32 + [False] * 8  # 2 × 4 × 4 leaves
    assert [str(best.move(index)) for index in (0, 1, 31)] == ["-QVVVWWW", "-QVVVWW", "-"]
    assert (best.kept[32:] == best.rack).all() and not best.boards.any()


def test_three_blanks_are_listed_too():
    view = View.from_cgp(MANY_BLANKS, CROWDED)
    assert view.best_moves(40, LEAVES).equity == pytest.approx(every_equity(view)[:40], abs=1e-3)


def test_a_limited_vocabulary_limits_every_game(tmp_path):
    games = [Game("classic", seed=seed) for seed in range(3)]
    short = {word for word in games[0].lexicon if len(word) <= 3}
    (tmp_path / "short.txt").write_text("\n".join(short))
    known, words = Vocabulary(tmp_path / "short.txt", games[0].lexicon), set()
    for _ in range(6):
        views = Views([known.view(game, game.mover) for game in games])
        best = views.best_moves(8, {})
        for number, (game, view) in enumerate(zip(games, views, strict=True)):
            assert best.move(0, number) == view.top(1)[0]
            words.update(*(view.words(best.move(index, number)) for index in range(8)))
            game.play(best.move(0, number))
    assert len(words) > 30 and words <= short


def test_an_index_with_no_move_is_refused_in_its_own_game():
    games = [Game("classic", seed=seed) for seed in range(4)]
    views = Views([game.view() for game in games])
    views.best_moves(9)
    best = views.best_moves(3)
    moves = views.moves(np.array([2, 3, -1, 0]))
    assert (moves[0], moves[3]) == (best.move(2, 0), best.move(0, 3))
    for game, move in zip(games[1:3], moves[1:3], strict=True):
        with pytest.raises(IllegalMove, match="no move at index"):
            game.play(move)
    assert views.moves(["-", np.int8(1), moves[0], None]) == ["-", best.move(1, 1), moves[0], None]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "not NoneType"),
        ("--", "not str"),
        (np.int64(0), "not int"),
        (["-"], "1 answers for 2 views"),
        (np.zeros(2), "gave float"),
        (np.zeros((2, 3), int), "several values"),
        ([0, 0], "never called"),
    ],
)
def test_an_answer_of_the_wrong_form_is_named(answer, cause):
    with pytest.raises(InputError, match=cause):
        Views(views_of_a_game()[:2]).moves(answer)


def test_views_that_fit_no_one_array_are_refused():
    with pytest.raises(InputError, match="differ in rules"):
        Views([Game("classic").view(), Game("lexio").view()]).best_moves(4)
    with pytest.raises(InputError, match="k must be a whole number from 1 to 500"):
        Game().view().best_moves(0)
    with pytest.raises(InputError, match="expected a View, not Game"):
        Views([Game()])


def test_either_method_answers_for_the_other():
    class Second(Bot):
        def choose_many(self, views):
            return views.best_moves(2).mask.sum(axis=1) - 1

    class Heir(Keeper):
        choose_many = Second.choose_many

    views = Views(views_of_a_game()[:5])
    seconds = [view.best_moves(2).move(1) for view in views]
    assert [Second().choose(view) for view in views] == seconds
    assert [chooser(Heir())(view) for view in views] == seconds
    assert Keeper().choose_many(views) == [view.best_move() for view in views]
    with pytest.raises(NotImplementedError, match="needs a method choose"):
        Bot().choose_many(views)
