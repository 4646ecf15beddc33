"""The files of MAGPIE and Macondo: word graphs, leave tables, layouts and letter distributions."""

import struct
from contextlib import suppress
from itertools import groupby
from random import Random

import pytest

from arena import Game, InputError, Leaves, Lexicon, Position, Rules
from bots.keeper import Keeper

WORDS = ["AB", "ABS", "BA", "CAB", "CABS", "ZA"]
LEAVES = {"?": 25.5, "??": 40, "?S": 31.25, "AB": -1.5, "Q": -9, "S": 8}


def rules_of(tiles):
    return Rules.from_dict({"extends": "classic", "tiles": tiles})


SPANISH = rules_of("spanish").alphabet


def graph(paths, root=0):
    """A trie in KWG's form. Its root hangs on node 0 for a DAWG, and on node 1 for a GADDAG."""
    nodes = [1 << 22, 1 << 22]

    def add(rests):
        groups = [(tile, [r[1:] for r in same]) for tile, same in groupby(rests, lambda r: r[0])]
        first = len(nodes) if groups else 0
        nodes.extend([0] * len(groups))
        for n, (tile, after) in enumerate(groups):
            flags = (() in after) << 23 | (n == len(groups) - 1) << 22
            nodes[first + n] = tile << 24 | flags | add(list(filter(None, after)))
        return first

    first = add(sorted(map(tuple, paths)))
    nodes[root] |= first
    return struct.pack(f"<{len(nodes)}I", *nodes)


def numbers(tiles):
    return [max(ord(tile) - 64, 0) for tile in tiles]


KWG = graph(map(numbers, WORDS))


def klv2(leaves, values):
    nodes = graph(leaves)
    tail = struct.pack(f"<I{len(values)}f", len(values), *values)
    return struct.pack("<I", len(nodes) // 4) + nodes + tail


KLV2 = klv2(map(numbers, LEAVES), LEAVES.values())


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def test_a_word_graph_is_the_list_that_it_holds(save):
    assert Lexicon.load(save("w.KWG", KWG)) == Lexicon(WORDS)
    gaddag = [
        [*n[:cut][::-1], *[0] * (cut < len(n)), *n[cut:]]
        for n in map(numbers, WORDS)
        for cut in range(1, len(n) + 1)
    ]
    assert Lexicon.load(save("g.kwg", graph(gaddag, root=1))) == Lexicon(WORDS)
    spanish = save("s.kwg", graph([[4, 10, 3, 17], [28, 1, 16]]))
    assert list(Lexicon.load(spanish, SPANISH)) == ["[CH]ICO", "ZAÑ"]
    with pytest.raises(InputError, match="for 28 letters, and the rules have 26"):
        Lexicon.load(spanish)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("l.klv2", KLV2),
        ("l.csv", "value,leave\n" + "".join(f"{v},{r}\n" for r, v in LEAVES.items())),
        ("l.csv", "".join(f"{v} {r}\n" for r, v in LEAVES.items())),
        (
            "l.csv",
            "Mine\n,Count,Equity,Rack\n" + "".join(f"0,9,{v},{r}\n" for r, v in LEAVES.items()),
        ),
        ("l.tsv", "LEAVE\tCOUNT\tVALUE\n" + "".join(f"{r}\t5\t{v}\n" for r, v in LEAVES.items())),
        ("l.csv", "".join(f"{rack},{value}\n" for rack, value in LEAVES.items())),
        (
            "l.csv",
            "Rack;Value\r\n"
            + "".join(f'"{r[::-1].lower()}";{v}\r\n\r\n' for r, v in LEAVES.items()).replace(
                ".", ","
            ),
        ),
    ],
)
def test_a_leave_table_gives_each_leave_its_own_value(save, name, content):
    leaves = Leaves.load(path := save(name, content))
    assert {rack: leaves.value(rack) for rack in [*LEAVES, "QS"]} == LEAVES | {"QS": 0}
    position = Position.from_cgp("/".join(["15"] * 15) + " ?ABCQS/ 0/0 0", "classic")
    expected = position.top(30, lambda kept: LEAVES.get(kept, 0))
    assert [(m, m.equity) for m in position.top(30, leaves)] == [(m, m.equity) for m in expected]
    assert Keeper(path)._leaves(Game("classic").view()).value("?S") == 31.25


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("A,1\nB,x\n", "line 2"),
        ("A,1\nÑ,2\n", "line 2 has 'Ñ'"),
        ("AB,1\nBA,2\n", "given twice"),
        ("rack,value\nA,n/a\nB,1\n", "line 2"),
        (",1\n,2\n", "1 to"),
        ("A,1,5\nB,2,5\n", "line 1 .*Name the columns"),
        ("A,1\nB," + "1" * 30_000 + "x\n", "line 2"),
        ("A,1\nB" + " " * 30_000 + "x\n", "line 2"),
        ("", "1 to"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_leave_table_is_refused(save, content, message):
    with pytest.raises(InputError, match=message):
        Leaves.load(save("l.csv", content))


@pytest.mark.parametrize(
    ("name", "sound", "load"), [("w.kwg", KWG, Lexicon.load), ("l.klv2", KLV2, Leaves.load)]
)
def test_a_cut_file_is_refused_and_a_damaged_one_never_crashes(
    save, name, sound, load, monkeypatch, tmp_path
):
    Game()  # the kernels come from the usual cache
    monkeypatch.setenv("ARENA_CACHE_DIR", str(tmp_path))
    for length in range(len(sound)):
        with pytest.raises(InputError, match=name):
            load(save(name, sound[:length]))
    rng = Random(0)
    for _ in range(500):
        data = bytearray(sound)
        for _ in range(rng.randint(1, 4)):
            data[rng.randrange(len(data))] ^= rng.choice([1, 2, 4, 8, 64, 128, rng.randrange(256)])
        with suppress(InputError):
            found = load(save(name, bytes(data)))
            assert len(found) if name == "w.kwg" else abs(found.value("S")) <= 1e6


def test_letters_side_by_side_in_a_leave_are_one_tile_only_if_they_must_be(save):
    spanish = Leaves.load(save("s.csv", "CH,-3\n[CH],-5\nll,-4\n[Ñ]?,2"), SPANISH)
    assert [spanish.value(rack) for rack in ("HC", "[CH]", "LL", "[LL]", "?Ñ")] == [
        -3,
        -5,
        -4,
        0,
        2,
    ]
    catalan = Leaves.load(save("c.csv", "ANY,1\nL·LL,2\n[QU],3"), rules_of("catalan").alphabet)
    assert [catalan.value(rack) for rack in ("A[NY]", "L[L·L]", "[QU]")] == [1, 2, 3]
    with pytest.raises(InputError, match="Save it as UTF-8"):
        Leaves.load(save("p.csv", "Ś,1\nĘ,2".encode("cp1250")), rules_of("polish").alphabet)


@pytest.mark.parametrize("own", ["english", "spanish", "german", "catalan", "polish"])
def test_a_file_of_numbered_letters_loads_under_its_own_tiles_alone(save, own):
    rules, rng = rules_of(own), Random(0)
    counts = {number: rules.counts[tile] for number, tile in enumerate(rules.alphabet, 1)}
    words = {tuple(rng.choices(list(counts), list(counts.values()), k=5)) for _ in range(200)}
    leaves = [[number] * size for number in counts for size in range(1, min(counts[number], 6) + 1)]
    files = {
        save("w.kwg", graph(words)): Lexicon.load,
        save("l.klv2", klv2(leaves, [1] * len(leaves))): Leaves.load,
    }
    for path, load in files.items():
        assert load(path, rules.alphabet)
        for other in {"english", "spanish", "german", "catalan", "polish"} - {own}:
            with pytest.raises(InputError, match="it is for"):
                load(path, rules_of(other).alphabet)


def test_a_graph_of_alphagrams_is_no_word_list(save):
    with pytest.raises(InputError, match="alphagrams"):
        Lexicon.load(save("w.kwg", graph(map(numbers, ["AEINRST", "ACT", "AZ"]))))


@pytest.mark.parametrize(
    ("name", "load", "what"),
    [
        ("l.klv", Leaves.load, "older format"),
        ("w.KBWG", Lexicon.load, "very large lists"),
        ("l.klv2", Lexicon.load, "table of leave values"),
        ("w.kwg", Leaves.load, "a word graph"),
        ("l.klv", Keeper, "older format"),
    ],
)
def test_a_file_of_another_format_is_called_what_it_is(save, name, load, what):
    with pytest.raises(InputError, match=what):
        load(save(name, KWG))


def test_a_graph_that_loops_or_explodes_is_refused(save):
    for siblings, message in ((1, "not a graph of words"), (26, "more than the limit")):
        loop = [n << 24 | 1 << 23 | (n == siblings) << 22 | 2 for n in range(1, siblings + 1)]
        with pytest.raises(InputError, match=message):
            Lexicon.load(
                save("w.kwg", struct.pack(f"<{2 + siblings}I", 2 | 1 << 22, 1 << 22, *loop))
            )


LAYOUT = "1, 2\n~ # =\n -^' \n     \n\"    \n    -"


@pytest.mark.parametrize(
    "layout", [LAYOUT, LAYOUT + "\n", "\r\n".join(map(str.rstrip, LAYOUT.split("\n")))]
)
@pytest.mark.parametrize(
    "tiles", ["?,?,1,0,0\nA,a,9,1,1\nNY,ny,8,10,0", "?;1;0;0\n\nA;9;1;1\n[NY];8;10;0\n"]
)
def test_a_rule_file_names_a_layout_and_a_distribution(save, layout, tiles):
    save("b.txt", layout), save("t.csv", tiles)
    rules = Rules.load(save("r.yaml", "board: b.txt\ntiles: t.csv"))
    assert (rules.board, rules.start) == (("Q.#.T", ".Dqd.", ".....", "t....", "....D"), (1, 2))
    assert dict(rules.counts) == {"?": 1, "A": 9, "[NY]": 8} and rules.values["[NY]"] == 10
    words = Lexicon(["any", "aa"], "w", rules.alphabet)
    assert Position.from_cgp("5/5/5/5/5 A[NY]/ 0/0 0", rules, words).parse("2B A[NY]").score == 82
    assert Position.from_cgp("1A3/5/5/5/5 A/ 0/0 0", rules, words).parse("1A A.").score == 8


@pytest.mark.parametrize(
    ("key", "content", "message"),
    [
        ("board", "7\n  \n  ", "f.txt:1: expected the start"),
        ("board", "0, 0\n x\n  ", "f.txt:2: unknown square 'x'"),
        ("board", "0, 0\n   \n   ", "a layout is square"),
        ("board", "0, 2\n  \n  ", "off the board"),
        ("tiles", "?,?,2,5,0\nA,a,50,1,1", "f.txt:1: a blank is always worth 0"),
        ("tiles", "A,a,50,1,1\nB,b", "f.txt:2: expected a tile"),
    ],
)
def test_a_bad_part_is_refused_at_its_line(save, key, content, message):
    save("f.txt", content)
    with pytest.raises(InputError, match=f"r.yaml:2: .*{message}"):
        Rules.load(save("r.yaml", f"extends: classic\n{key}: f.txt"))
