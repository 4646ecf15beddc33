"""Both fast generators against the reference, and all three against another program's figures."""

import ast
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import BUILT_IN, Lexicon, Move, Position, Rules
from engine.game.search import BOUNDED_LIMIT
from engine.proof import reference
from engine.proof.backwards import Backwards
from engine.proof.compare import Comparisons, compare
from engine.proof.samples import Variant, positions
from tests.engine.boards import RECORDS, examples, listed, position, small_rules


def placements(text):
    return frozenset(Move.parse(text).placements)


def assert_agreement(sample, rng):
    compared = Comparisons()
    for each in sample:
        compare(each, rng, compared)
    assert compared.mismatches == []
    return compared


@pytest.mark.parametrize("line", range(len(RECORDS)))
def test_recorded_position(line):
    record = RECORDS[line]
    here = Position.from_cgp(record["cgp"], record["rules"])
    plays = here.plays()
    assert (len(plays), plays.score.sum()) == (record["plays"], record["score_sum"])
    top = here.top(BOUNDED_LIMIT)
    assert listed(top) == listed(plays[:BOUNDED_LIMIT])
    assert listed(here.top(1)) == listed(plays[:1])
    assert (top[0].score if top else None) == record["best_score"]
    best = {frozenset(move.placements) for move in top if move.score == record["best_score"]}
    assert best >= set(map(placements, record["best"]))
    if "all" in record:
        expected = {placements(text): score for text, score in record["all"].items()}
        assert {frozenset(move.placements): move.score for move in plays} == expected


@pytest.mark.parametrize("rules", BUILT_IN)
def test_reference_on_recorded_positions(rules):
    compared, rng = Comparisons(), Random(0)
    for record in (record for record in RECORDS if record["rules"] == rules):
        plays = compare(Position.from_cgp(record["cgp"], rules), rng, compared)
        assert (len(plays), sum(p.score for p in plays)) == (record["plays"], record["score_sum"])
    assert compared.mismatches == []
    assert compared.counts["1 blanks"]
    assert 0 < compared.counts["legal"] < compared.counts["legality"]


@pytest.mark.parametrize("rules", BUILT_IN)
def test_reference_on_recorded_boards_with_two_blanks(rules):
    """No recorded rack has two."""
    board, racks, *_ = [r["cgp"] for r in RECORDS if r["rules"] == rules][6].split()
    rack = "??" + racks.split("/")[0].replace("?", "")[:5]
    here = Position.from_cgp(f"{board.upper()} {rack}/ 0/0 0", rules)
    assert len(rack) == 7 and assert_agreement([here], Random(0)).counts["listed"] > 1000


@pytest.mark.parametrize("rules", BUILT_IN)
def test_played_and_built_positions(rules):
    rng = Random(rules)
    assert_agreement(positions(Rules.load(rules), Lexicon.load(), rng, 3), rng)


@examples(30)
@given(
    st.builds(
        Variant,
        rows=st.integers(2, 21),
        columns=st.integers(2, 21),
        letters=st.integers(2, 7),
        blanks=st.integers(0, 4),
        premiums=st.sampled_from([0.2, 0.6, 1]),
        walls=st.sampled_from([0, 0.1, 0.3]),
        seed=st.integers(0, 2**32),
    )
)
def test_random_variants(variant):
    rng = Random(variant.seed)
    assert_agreement(positions(*variant.build(), rng, 3), rng)


@pytest.mark.parametrize(("rows", "columns"), [(21, 21), (2, 21), (21, 3), (2, 2)])
def test_extreme_boards_with_every_square_a_premium_and_four_blanks(rows, columns):
    rng = Random(0)
    variant = Variant(rows, columns, letters=3, blanks=4, premiums=1, walls=0, seed=rows + columns)
    compared = assert_agreement(positions(*variant.build(), rng, 3), rng)
    assert compared.counts["3 blanks"] and compared.counts["4 blanks"] and compared.counts["listed"]


def test_the_largest_scores_fit():
    tiles = {"A": [400, 100], "B": [10, 0]}
    rules = Rules.from_dict({"board": ["T" * 21] * 21, "tiles": tiles, "bonus": 1000})
    words = Lexicon(["a" * 21, "ab", "ba", "b" + "a" * 20])
    rows = ["A" * 14 + "7", *["14" + "A" * 7] * 20]
    here = Position.from_cgp(f"{'/'.join(rows)} AAAAAAA/ 0/0 0", rules, words)
    assert here.top(1)[0].score == 2100 * 3**7 + 7 * 2100 * 3 + 1000
    mixed = Position.from_cgp(f"{'/'.join(rows)} ??AAABB/ 0/0 0", rules, words)
    assert_agreement([here, mixed], Random(0))


def test_no_play_changes_when_the_filters_let_everything_through(monkeypatch):
    words = Lexicon.load()
    full = {name: np.full(8, -1) for name in ("completions", "anagram_filter")}
    monkeypatch.setattr(words, "_tables", words._tables._replace(**full))
    for record in RECORDS[1::25]:
        here = Position.from_cgp(record["cgp"], record["rules"], words)
        assert here._tables.completions is full["completions"]
        assert len(here.plays()) == record["plays"]
        board, spare = record["cgp"].split()[0], here.rules.counts["?"]
        for blanks in range(spare - sum(map(str.islower, board)) + 1):
            rack = ("?" * blanks + here.rack.replace("?", ""))[:7]
            held = Position.from_cgp(f"{board} {rack}/ 0/0 0", here.rules, words)
            assert listed(held.top(20)) == listed(held.plays()[:20])


def test_a_word_list_with_nothing_short_enough_for_any_board():
    here = Position.from_cgp("9/9/4A4/9/9 ?AT/ 0/0 0", small_rules(), Lexicon(["a" * 22]))
    assert list(here.plays()) == here.top(5) == []


def test_an_uncovered_start_square_is_no_anchor_once_tiles_are_down():
    rules = small_rules()
    assert position(rules, {}, "AT/").top(1)  # leaves the empty board's slots in the search
    here = position(rules, {1: "Q"}, "AT/")
    assert list(here.plays()) == here.top(5) == []


@pytest.mark.parametrize("rules", BUILT_IN)
def test_a_generator_that_lays_prefixes_backwards_is_caught(rules):
    record = next(record for record in RECORDS if record["rules"] == rules)
    wrong = Backwards(Position.from_cgp(record["cgp"], rules))
    assert (len(wrong.plays()), wrong.plays().score.sum()) == (record["plays"], record["score_sum"])
    compared = Comparisons()
    compare(wrong, Random(0), compared)
    assert "but the reference has" in compared.faults["plays"][0]


def test_a_search_that_forgets_leaves_is_caught():
    here = Position.from_cgp(RECORDS[0]["cgp"])
    here.top = lambda k, leaves: Position.top(here, k)
    compared = Comparisons()
    compare(here, Random(0), compared)
    assert compared.faults["top"] and not compared.faults["plays"]


def test_a_judge_that_accepts_anything_is_caught():
    here = Position.from_cgp(RECORDS[0]["cgp"])
    here.parse = Move.parse
    compared = Comparisons()
    compare(here, Random(0), compared)
    assert compared.faults["legality"]


def test_the_reference_imports_nothing_of_the_engine():
    tree = ast.parse(Path(reference.__file__).read_text())
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert {node.module for node in imports} == {"collections.abc", "string", "typing"}
