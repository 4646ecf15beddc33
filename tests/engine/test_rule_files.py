"""Rule files as people write them, and their limits."""

import gzip
import json
import re
from pathlib import Path

import pytest

from arena.output import rule_file
from engine import BUILT_IN, InputError, Lexicon, Rules

FILE = """\
name: café
board: |
  # . T .
  . * . x
  d . . t
tiles:
  A: [10, 1]
  N: [6, 2]
  Y: [2, 4]
bonus: 1000
swap: as_many
ending: {after: 2, per_player: true, counting: no_play}
players: [2, 2]
"""


@pytest.fixture
def load(tmp_path):
    def load(content, lexicon="enable"):
        path = tmp_path / "mine.yaml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Rules.load(path, lexicon)

    return load


def test_every_key_is_read(load):
    rules = load(FILE)
    assert (rules.name, rules.board, rules.start) == ("café", ("#.T.", "...x", "d..t"), (1, 1))
    assert (rules.counts["N"], rules.values["Y"], rules.counts["?"]) == (6, 4, 2)
    assert (rules.bonus, rules.swap, rules.stall_limit(2)) == (1000, "as_many", 4)
    assert not rules.zero_play_stalls


SAME = {
    "windows": FILE.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": FILE.encode("utf-16"),
    "latin-1": FILE.encode("latin-1"),
    "gzip": gzip.compress(FILE.encode()),
    "no-break spaces": FILE.replace(" ", "\u00a0"),
    "document marks": f"---\n{FILE}...\n",
    "letter case": FILE.replace("swap: as_many", "Swap: As-Many").replace("A:", "a:"),
    "underscore": FILE.replace("1000", "1_000"),
    "exponent": FILE.replace("1000", "1e3"),
    "grouped": FILE.replace("1000", "1,000"),
    "yes": FILE.replace("true", "Yes"),
    "one number of seats": FILE.replace("[2, 2]", "2"),
    "start by name": FILE.replace("*", ".") + "start: b2\n",
    "rows as a list": re.sub(
        r"board:.*?(?=tiles)", 'board: ["#.T.", .*.x, d..t]\n', FILE, flags=re.S
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_other_ways_to_write_it(load, form):
    assert load(SAME[form]) == load(FILE)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_rule_set_round_trips_and_extends(load, name):
    rules = Rules.load(name.upper())
    assert Rules.from_dict(rules.to_dict()) == rules
    assert load(f"extends: {name}").hash == rules.hash
    changed = load(f"extends: {name}\nbonus: 7\nending: {{after: 3}}")
    assert (changed.name, changed.bonus, changed.board) == ("mine", 7, rules.board)
    assert changed.zero_play_stalls == rules.zero_play_stalls and changed.hash != rules.hash


def test_the_built_in_hashes_stay():
    hashes = [Rules.load(name).hash[:12] for name in BUILT_IN]
    assert hashes == [
        "15f57322e91c",
        "edcfb9f40fb6",
        "5b069b773a6a",
    ]


@pytest.mark.parametrize(
    "keys",
    ["bonus: {7: 50}", "bonus: {6: 0, 7: 50}", "start: [h8, 8H]", "ending: {racks: Transfer}"],
)
def test_a_rule_that_changes_nothing_keeps_the_hash(load, keys):
    assert load(f"name: classic\nextends: classic\n{keys}") == Rules.load("classic")


@pytest.mark.parametrize(
    ("keys", "name", "value"),
    [
        ("bonus: {6: 20, 7: 50}", "bonuses", {6: 20, 7: 50}),
        ("bonus:\n  '6': 1,000", "bonuses", {6: 1000}),
        ("start: Anywhere", "starts", ()),
        ("start: [O15, a1]", "starts", ((0, 0), (14, 14))),
        ("start: O15, a1", "starts", ((0, 0), (14, 14))),
        ("board: ['*.', '.*']", "starts", ((0, 0), (1, 1))),
        ("ending: {racks: none}", "last_racks", "none"),
    ],
)
def test_the_rules_of_other_games_are_read_and_written(load, keys, name, value):
    rules = load(f"extends: classic\n{keys}")
    assert getattr(rules, name) == value and rules.hash != Rules.load("classic").hash
    assert Rules.from_dict(json.loads(json.dumps(rules.to_dict()))) == rules
    assert load(rule_file(rules)) == rules


def test_a_file_extends_another_from_its_own_folder(load, tmp_path):
    (club := tmp_path / "club").mkdir()
    (club / "base.yaml").write_text("extends: classic\nstart: anywhere\nending: {racks: double}")
    (club / "rules.yaml").write_text("extends: base.yaml\nbonus: {6: 20}")
    rules = load("extends: club/rules.yaml\nending: {after: 4}\nboard: ['...', '...']")
    assert (rules.name, rules.starts, rules.bonuses) == ("mine", (), {6: 20})
    assert (rules.last_racks, rules.stall_limit(2)) == ("double", 4)
    (club / "base.yaml").write_text("extends: classic\nbonus: many")
    with pytest.raises(InputError, match=r"base\.yaml:2: bonus"):
        load("extends: club/rules.yaml")
    (club / "base.yaml").write_text("extends: ../mine.yaml")
    with pytest.raises(InputError, match=r"base\.yaml:1: .* circle: mine.yaml extends rules.yaml"):
        load("extends: club/rules.yaml")


def test_a_chain_of_files_has_a_limit(load, tmp_path):
    for number in range(11):
        (tmp_path / f"{number}.yaml").write_text(f"extends: {number + 1}.yaml")
    (tmp_path / "11.yaml").write_text("extends: lexio")
    assert load("extends: 2.yaml").hash == Rules.load("lexio").hash
    with pytest.raises(InputError, match="limit of 10 files"):
        load("extends: 1.yaml")


def test_derived_tiles_follow_the_word_list(load):
    assert load("extends: lexio\ntiles: derived").hash == Rules.load("lexio").hash
    rules = load("extends: lexeme\ntiles: derived\nletters: 40", Lexicon(["zzz", "za"]))
    assert (sum(rules.counts.values()), rules.values["Z"], rules.values["E"]) == (42, 1, 10)


def test_the_example_loads():
    rules = Rules.load(Path(__file__).parents[2] / "configs" / "example_rules.yaml")
    assert (rules.rows, rules.columns, sum(rules.counts.values())) == (9, 15, 68)


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9))
FAULTS = [
    (FILE.replace("bonus", "bonsu"), ':10: unknown key "bonsu". Did you mean "bonus"?'),
    (FILE + "bonus: 1\n", ':14: duplicate key "bonus", first on line 10'),
    (FILE.replace(". * . x", ". * ."), ":4: row 2 has 3 squares"),
    (FILE.replace(". * . x", ". * . Z"), ':4: unknown square "Z"'),
    (FILE + "start: [A2, C2]", ":14: start is A2, C2, but the board's * is on B2"),
    (FILE + "start: anywere", 'Did you mean "anywhere"?'),
    (FILE + "start: []", "a list of squares, or `anywhere`"),
    (FILE.replace("1000", "{8: 5}"), ':10: "8" is not a number of tiles from 1 to 7'),
    (FILE.replace("1000", "{6: -5}"), "bonus: must be greater than or equal to 0"),
    (FILE.replace("after: 2", "racks: doubel"), 'Did you mean "double"?'),
    (FILE + "rack: 8", "A rack always holds 7 tiles"),
    (FILE + "Rack Size: 8", "A rack always holds 7 tiles"),
    (FILE + "challenge: double", "There are no challenges"),
    (FILE + "clock: 25", "It goes in a config, as `game_time` or `move_time`"),
    ("extends: classic\nboard: random", ":2: there are no random boards"),
    ("extends: mine.yaml", ":1: extends: these files make a circle: mine.yaml extends mine.yaml"),
    ("extends: gone.yaml", ":1: extends: there is no file"),
    (FILE.replace("*", ".") + "start: A1", ":14: the start square A1 is a wall"),
    (FILE.replace("*", ".") + "start: E1", "off the board"),
    (FILE.replace("[6, 2]", "6"), ":8: write N as [count, value]"),
    (FILE.replace("[6, 2]", "[6, 101]"), "less than or equal to 100"),
    (FILE.replace("[6, 2]", "[600, 1]"), "limit of 500"),
    (FILE.replace("[10, 1]", "[1, 1]"), "11 tiles cannot fill 2 racks"),
    (FILE.replace("Y:", "7:"), "not a letter"),
    (FILE.replace("1000", "1.000"), "two ways"),
    (FILE.replace("1000", "1001"), "less than or equal to 1000"),
    (FILE.replace("[2, 2]", "[2, 5]"), "less than or equal to 4"),
    (FILE + "blanks: 5", "less than or equal to 4"),
    (FILE + "letters: 50", "only goes with `tiles: derived`"),
    (FILE.replace("  N:", "\tN:"), "Use spaces, not tabs"),
    ("bonus: 3", 'the key "board" is missing'),
    ("extends: clasic", 'Did you mean "classic"'),
    ("", "the file is empty"),
    ("extends: lexeme\nboard: |\n" + "  ..\n" * 22, "limit of 21x21"),
    ("extends: lexeme\nboard: |\n" + f"  {'.' * 22}\n" * 2, "limit of 21x21"),
    ("name: " + "[" * 5000, "limit of 20 levels"),
    (LAUGHS, "limit of 50,000 values"),
    ("#" * (2**20 + 1), "limit of 1 MB"),
    ("name: !!python/name:os.getcwd", "tags"),
]


@pytest.mark.parametrize(("content", "cause"), FAULTS, ids=[cause for _, cause in FAULTS])
def test_a_fault_names_the_file_and_the_cause(load, content, cause):
    with pytest.raises(InputError, match=rf"mine\.yaml.*{re.escape(cause)}"):
        load(content)


def test_a_name_cannot_steer_a_terminal():
    assert Rules.from_dict({"extends": "classic", "name": "é\x1b[2J"}).name == "é\\x1b[2J"
