"""The figures that the built-in games are held to. docs/correctness.md says where each is from."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.proof.boards import Figure
from engine.rules.rules import BUILT_IN, Rules


class Targets(NamedTuple):
    """What is known of a rule set beforehand. Nothing is, for a user's own."""

    published: Mapping[str, Figure] = {}  # by others, and to be reached exactly
    recorded: Mapping[str, Figure] = {}  # by this project, and to be reached exactly
    beside: Mapping[str, str] = {}  # by others under other conditions, so only shown
    derived: bool = False  # whether its tiles come from the formula


_TARGETS = {
    "lexeme": Targets(
        published={
            "S tiles before inflections are dropped": 9,
            "S tiles by the formula": 5,
            "vowels by the formula": "38.3%",
            "shortest span of two word premiums": 7,
            "shortest span of two T": 9,
            "lines with both T and D": 0,
            "lines where a rack covers two word premiums": "row 2, row 12",
            "corners with T": 0,
            "word premiums in line with the start": 0,
            "symmetric about the diagonal": "no",
        },
        recorded={
            "distinct racks": 3_020_139,
            "draws": 11_919_192_480,
            "draws that spell a word": 1_664_490_337,
            "words counted": 34_632,
        },
        beside={
            "vowels before inflections are dropped": "32.7% published, which fits no 94 tiles",
            "board filled at the end": "described as a little over half",
        },
        derived=True,
    ),
    "lexio": Targets(
        published={
            "playable squares": 153,
            "squares of T, D, t, d": "8, 8, 8, 8",
            "T, D, t, d beside an edge or wall": "8, 8, 0, 0",
            "crossings": 4,
        },
        recorded={
            "distinct racks": 3_023_280,
            "draws": 18_466_953_120,
            "draws that spell a word": 2_639_488_477,
            "words counted": 34_632,
            "crossings within two steps of the start": 4,
        },
        derived=True,
    ),
    "classic": Targets(
        published={"distinct racks": 3_199_724, "draws": 16_007_560_800},
        recorded={"draws that spell a word": 2_022_733_809},
        beside={
            "chance of an opening bingo": "0.132601 published for the TWL list",
            "board filled at the end": "described as about 41%",
        },
    ),
}


def targets_for(rules: Rules) -> Targets:
    """By content, so that a variant that keeps a built-in's name is not held to its figures."""
    same = (name for name in BUILT_IN if Rules.load(name).hash == rules.hash)
    return _TARGETS.get(next(same, ""), Targets())
