"""Scoring and refusals, with scores worked out in the test. A 1, C 3, K 5, S 1, T 2, Q 10."""

import pytest

from engine import IllegalMove, Move, Position
from tests.engine.boards import bag, game, listed, position, small_rules


def with_row(row, **keys):
    return small_rules(f"......... ......... {row} ......... .........", start="C3", **keys)


@pytest.mark.parametrize(
    ("row", "move", "score"),
    [
        (".........", "3B CAT", 6),
        (".d.t.....", "3B CAT", 6 + 1 + 6),
        ("..D......", "3B CAT", 12),
        (".D.T.....", "3B CAT", 36),
        (".t.D.....", "3B CAT", (9 + 1 + 2) * 2),
        (".t.......", "3B cAT", 3),
        (".T.......", "3B cAT", 9),
        ("..x......", "3B CAT", 6),
        (".........", "3A ATTACKs", 14 + 50),
        ("D........", "3A ATTACKs", 28 + 50),
    ],
)
def test_premiums_blanks_and_the_bonus(row, move, score):
    assert position(with_row(row), {}, "?AACKTT/").parse(move).score == score


def test_a_premium_counts_only_for_the_play_that_covers_it():
    assert position(with_row(".tT......"), {3: ".CAT"}, "S/").parse("3B ...S").score == 7


def test_a_blank_on_the_board_keeps_its_letter_and_is_worth_nothing():
    here = position(with_row("........."), {3: ".cAT"}, "S/")
    assert (here.parse("3B ...S").score, here.words("3B ...S")) == (4, ["CATS"])


@pytest.mark.parametrize(
    ("square", "score"), [(".", 7 + 2), ("t", 9 + 4), ("D", 14 + 4), ("x", 14 + 4)]
)
def test_a_premium_applies_in_both_words(square, score):
    here = position(with_row(f"....{square}...."), {3: ".CAT"}, "AS/")
    assert (here.parse("E2 AS").score, here.words("E2 AS")) == (score, ["AS", "CATS"])


def test_a_crossing_does_nothing_for_a_tile_in_one_word():
    assert position(with_row("....x...."), {3: ".CAT"}, "S/").parse("3B ...S").score == 7


def test_a_crossing_doubles_both_words_of_one_tile():
    assert position(with_row("....x...."), {2: "....A", 3: ".CAT"}, "S/").parse("3E S").score == 18


def test_a_crossing_multiplies_with_other_word_premiums():
    rules = small_rules("......... ....T.... ..*.x.... ......... .........")
    assert position(rules, {3: ".CAT"}, "AS/").parse("E2 AS").score == 2 * 6 + 7 * 2


def test_a_wall_ends_a_word_and_holds_no_tile():
    here = position(with_row("....#...."), {3: ".CA..Q"}, "ST/")
    assert (here.parse("3B ..T").score, here.words("3B ..T")) == (6, ["CAT"])
    assert here.board[2, 4] == "#"
    with pytest.raises(IllegalMove, match="E3 is a wall"):
        here.parse("3B ..TS")


def test_one_tile_that_makes_two_words_is_one_play_written_across():
    here = position(small_rules(), {2: "....A", 3: ".CAT"}, "S/")
    assert str(here.parse("E2 .S")) == "3B ...S"
    assert [m.placements for m in here.plays()].count(((2, 4, "S"),)) == 1


def test_openings_count_across_and_down_in_the_documented_order():
    plays = position(small_rules(), {}, "AT/").plays()
    order = ["E2 AT", "E2 TA", "3D AT", "3D TA", "3E AT", "3E TA", "E3 AT", "E3 TA"]
    assert listed(plays) == [(move, 3) for move in order]


@pytest.mark.parametrize(
    ("rows", "move", "reason"),
    [
        ({}, "1A CAT", "must cover E3"),
        ({}, "3E A", "two or more letters"),
        ({}, "3E CATS", "lacks S"),
        ({}, "3E cat", "Lower case stands for a blank"),
        ({}, "3E C.T", "no tile on F3"),
        ({}, "3H CAT", "off the board"),
        ({}, "0A CAT", "off the board"),
        ({}, "3A AACKTTTT", "1 to 7 tiles, not 8"),
        ({}, "-Q", "lacks Q"),
        ({}, "-AACKTTTT", "at most 7"),
        ({}, "CAT", "is not a move"),
        ({}, None, "expected a Move or its notation"),
        ({3: "...CAT"}, "1A CAT", "must join"),
        ({3: "CA"}, "3E AT", "must join"),
        ({3: "...CAT"}, "3D TAT", "D3 already holds C"),
        ({3: "...CAT"}, "3D CAT", "places no tile"),
        ({3: "...CAT"}, "3G AT", "not in the word list: CATAT"),
        ({3: "...CAT"}, "4D KTC", "not in the word list: KTC, CK, TC"),
    ],
)
def test_a_refusal_gives_the_reason_and_changes_nothing(rows, move, reason):
    here = game(small_rules(), rows, "AACKTTT/")
    before = here.cgp(), bag(here)
    with pytest.raises(IllegalMove, match=reason):
        here.play(move)
    assert (here.cgp(), bag(here), here.mover, here.history) == (*before, 0, ())


def test_a_move_from_another_board_is_judged_and_scored_afresh():
    move = position(with_row("..T......"), {}, "ACT/").parse("3B CAT")
    here = game(with_row("........."), {}, "ACT/")
    here.play(move)
    assert (move.score, here.scores[0]) == (18, 6)
    with pytest.raises(IllegalMove):
        game(small_rules(), {}, "ACT/").play(Move.parse("21S CAT"))


def test_the_classic_start_square_doubles_and_the_others_do_not():
    for name, side, move, score in [
        ("classic", 15, "8H AT", 4),
        ("lexeme", 13, "7G AT", 3),
        ("lexio", 13, "7G AT", 3),
    ]:
        board = "/".join([str(side)] * side)
        assert Position.from_cgp(f"{board} AT/ 0/0 0", name).parse(move).score == score
