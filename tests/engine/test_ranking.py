"""What a bot ranks on: the columns of `Plays`, `Leaves` and `best_swap`."""

from itertools import combinations
from string import ascii_uppercase

import numpy as np
import pytest

from engine import InputError, Leaves, Position, View
from engine.game import search
from engine.kernels.search.slots import SLOTS_PER_LINE
from engine.leaves.leaves import subset_values
from tests.engine.boards import RECORDS, game, listed, position, small_rules
from tests.support import ROOT

CGP = RECORDS[1]["cgp"]  # the rack is ?CENOPP


def test_columns_agree_with_the_moves():
    plays = Position.from_cgp(CGP).plays()
    moves, tiles = list(plays), "?" + ascii_uppercase
    for name in ("score", "row", "column", "down"):
        assert getattr(plays, name).tolist() == [getattr(move, name) for move in moves]
    assert plays.placed.tolist() == [len(move.tiles) for move in moves]
    assert plays.length.tolist() == [len(str(move).split()[1]) for move in moves]
    assert plays.used.tolist() == [list(map(move.used.count, tiles)) for move in moves]
    assert (plays.used + plays.kept == list(map("?CENOPP".count, tiles))).all()


def test_indexing():
    plays = Position.from_cgp(CGP).plays()
    moves = list(plays)
    assert (plays[np.argmax(plays.score)], plays[-1]) == (moves[0], moves[-1])
    assert list(plays[10:2:-3]) == moves[10:2:-3]
    assert list(plays[[4, 1]]) == [moves[4], moves[1]]
    down = plays[plays.down]
    assert list(down) == [move for move in moves if move.down]
    assert (down.kept == plays.kept[plays.down]).all()
    with pytest.raises(IndexError):
        plays[len(plays)]


def test_no_plays_have_empty_columns():
    plays = position(small_rules(), {}, "Q/").plays()
    assert (len(plays), plays.score.shape, plays.kept.shape) == (0, (0,), (0, 27))


def test_a_leave_is_the_sum_over_its_groups_plus_balance():
    leaves = Leaves({"i": 1, "II": -5, "UQ": 6, "?": 25.0004}, balance=[[0.5, 1], [2, 3]])
    assert leaves.value("III") == 3 - 15
    assert leaves.value("QU?") == 6 + 25 + 3
    assert (leaves.value(""), leaves.value("?")) == (0.5, 25.5)


def test_top_ranks_by_equity_and_still_reports_the_score():
    here, leaves = Position.from_cgp(CGP), Leaves({"?": 25, "PP": -4})
    assert listed(here.top(1)) == [("I5 OPiNE", 38)]
    for form in (leaves, {"?": 25, "PP": -4}, leaves.value):
        (best,) = here.top(1, form)
        assert (str(best), best.score, best.equity) == ("6E COPEN", 37, 62)


@pytest.mark.parametrize("points", [3900, 3990, 4090, 9000, -4090, -9000, 1e6, -1e6])
def test_leaves_of_any_size_rank_as_among_all_plays(points):
    for line in RECORDS[:30]:
        at = Position.from_cgp(line["cgp"], line["rules"])
        leaves = Leaves({at.rack[-1]: points, "EI": -points})
        values = subset_values(leaves, at._state, at.mover, at.rules.alphabet)
        assert at.top(3, leaves) == search.top_of_every_play(at.plays(), 3, values)


def test_top_of_none_and_of_more_than_there_are():
    here = Position.from_cgp(CGP)
    assert here.top(0) == []
    assert here.top(10**9) == list(here.plays())
    with pytest.raises(InputError, match="best -1"):
        here.top(-1)


@pytest.mark.parametrize(
    ("leaves", "cause"),
    [
        ({"S1": 1}, "not 1 to 7 tiles"),
        ({"": 1}, "not 1 to 7 tiles"),
        ({"QU": 1, "uq": 2}, "given twice"),
        ({"S": "8"}, "needs a number"),
        ({"S": float("nan")}, "needs a number"),
        ({"S": 1e30}, "needs a number"),
        ({"S": [8]}, "needs a number"),
        (lambda kept: None, "needs a number"),
        ([("S", 8)], "must be a Leaves"),
    ],
)
def test_bad_leaves(leaves, cause):
    with pytest.raises(InputError, match=cause):
        Position.from_cgp(CGP).top(1, leaves)


def test_best_swap_equals_trying_every_swap():
    view = View.from_cgp(CGP)
    leaves = Leaves({"?": 25, "E": 2, "P": 1, "PP": -4, "CO": 3, "N": -1, "O": -1})
    kept = ["".join(tiles) for size in range(7) for tiles in combinations(view.rack, size)]
    swap = view.best_swap(leaves)
    assert (str(swap), swap.equity) == ("-NP", max(map(leaves.value, kept)))


def test_best_swap_gives_up_a_tile_even_when_all_are_good():
    assert str(View.from_cgp(CGP).best_swap(dict.fromkeys("?CENO", 5) | {"P": 1})) == "-P"


@pytest.mark.parametrize(("rule", "swap"), [("as_many", "-QQ"), ("full_rack", "None")])
def test_best_swap_obeys_a_small_bag(rule, swap):
    rules = small_rules(tiles={"A": [12, 1], "Q": [4, 10]}, blanks=0, players=2, swap=rule)
    assert str(game(rules, {}, "AAAQQQQ/").view().best_swap({"Q": -9})) == swap


def test_the_worked_example_in_the_docs():
    position = Position.from_cgp("15/" * 7 + "5CAT7" + "/15" * 7 + " DSUZ/ 0/10 0", "classic")
    assert repr(position.top(1)) == "[<Move G8 .DZ +15>]" and position.parse("8D DUCAT").score == 10
    (slot,) = [
        s
        for s in search.SEARCHER.slots[8 * SLOTS_PER_LINE :][
            : search.SEARCHER.works["slot_counts"][0, 8]
        ]
        if (s["start"], s["length"]) == (4, 5)
    ]
    page = (ROOT / "docs" / "search.md").read_text()
    for field in ("size", "base", "multiplier", "top_extra", "other_extras"):
        assert f"| `{field}` | {slot[field]} |" in page
