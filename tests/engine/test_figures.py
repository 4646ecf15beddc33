"""Opening racks, derived tiles and board constraints."""

from collections import Counter
from itertools import combinations
from string import ascii_uppercase

import pytest

from engine import BUILT_IN, Lexicon, Rules
from engine.proof import checks, published
from engine.proof.boards import board_figures
from engine.proof.racks import count_racks, enumerate_openings, rack_text
from engine.rules.tile_formula import counted_words, derive_tiles
from tests.engine.boards import small_rules


@pytest.mark.parametrize(
    ("name", "racks", "draws", "bingos"),
    [
        ("classic", 3_199_724, 16_007_560_800, 2_022_733_809),
        ("lexeme", 3_020_139, 11_919_192_480, 1_664_490_337),
        ("lexio", 3_023_280, 18_466_953_120, 2_639_488_477),
    ],
)
def test_opening_racks(name, racks, draws, bingos):
    findings = list(checks.check_racks(Rules.load(name), Lexicon.load(), 1, 0))
    assert [finding.value for finding in findings[:3]] == [racks, draws, bingos]
    assert [finding.status for finding in findings] == ["exact"] * 3 + ["info", "exact"]


def test_the_enumeration_equals_drawing_every_seven_tiles():
    tiles = "???AAACKSTTTZZ"
    drawn = Counter(map("".join, combinations(tiles, 7)))
    counts = {tile: tiles.count(tile) for tile in "?" + ascii_uppercase}
    openings = enumerate_openings(counts, Lexicon(["ATTACKS", "CAT"]))
    racks = [rack_text(rack, Rules.load()) for rack in openings.racks]
    assert dict(zip(racks, openings.weights, strict=True)) == drawn
    assert count_racks(counts) == len(drawn)
    spelling = [rack for rack in drawn if Counter(rack.replace("?", "")) <= Counter("ATTACKS")]
    assert openings.bingo_draws == sum(map(drawn.get, spelling))


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_known_figure_is_computed_and_reached(name):
    rules = Rules.load(name)
    findings = {f.label: f for f in checks.check_design(rules, Lexicon.load(), 1, 0)}
    assert [finding for finding in findings.values() if finding.status == "FAILED"] == []
    targets = published.targets_for(rules)
    of_racks = {"distinct racks", "draws", "draws that spell a word"}
    for label in {*targets.published, *targets.recorded} - of_racks:
        assert findings[label].status == "exact"
    assert findings["board filled at the end"].status == "info"


@pytest.mark.parametrize(("name", "letters"), [("lexeme", 94), ("lexio", 100)])
def test_the_formula_gives_the_tile_set(name, letters):
    rules = Rules.load(name)
    tiles = derive_tiles(counted_words(Lexicon.load()), letters)
    assert tiles == {tile: (rules.counts[tile], rules.values[tile]) for tile in ascii_uppercase}


def test_the_formula_over_the_whole_list_misses_the_published_figures():
    words = set(Lexicon.load())
    stems = words - {word + ending for word in words for ending in ("S", "ES", "ED", "ING")}
    tiles = derive_tiles(stems, 94)
    assert (tiles["S"][0], sum(tiles[vowel][0] for vowel in "AEIOU")) == (6, 35)


def test_a_list_with_few_letters_still_gives_the_total_and_every_letter():
    tiles = derive_tiles(["AAB", "BA"], 30)
    assert sum(count for count, _ in tiles.values()) == 30
    assert tiles["Z"] == (1, 10) and tiles["A"][1] == 1


def test_the_classic_set():
    rules = Rules.load("classic")
    assert sum(rules.counts.values()) == 100
    assert sum(rules.counts[tile] * rules.values[tile] for tile in rules.counts) == 187
    assert rules.board[7][7] == "D" and rules.start == (7, 7)


def test_board_figures_notice_a_board_that_breaks_the_constraints():
    figures = board_figures(small_rules("T..D..T ...*... D.#.D.x"))
    assert figures["shortest span of two word premiums"] == 3
    assert figures["shortest span of two T"] == 7
    assert figures["lines with both T and D"] == 2
    assert figures["lines where a rack covers two word premiums"] == "row 1, column A"
    assert figures["corners with T"] == 2
    assert figures["word premiums in line with the start"] == 1
    assert figures["playable squares"] == 20


def test_a_variant_is_not_held_to_the_figures_of_its_namesake():
    variant = Rules.from_dict({"extends": "classic", "name": "classic", "blanks": 3})
    assert published.targets_for(variant) == published.Targets()
