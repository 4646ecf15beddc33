"""Word lists as people save them."""

import gzip
import pickle
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from engine import LATIN, InputError, Lexicon, Rules, lexicon, rules_and_words
from engine.files import decode, word_list
from engine.rules.lexicon import ENABLE_HASH

PLAIN = "aa\ncafé\nno\nzebra\n"
ROWS = 'aa,"rough, cindery lava"\ncafé,a small restaurant\nno,a refusal\nzebra,an animal\n'
SPACED = "AA rough, cindery lava [n -S]\nCAFÉ a small restaurant\nNO a refusal\nZEBRA an animal\n"
TABBED = "AA\trough lava\nCAFÉ\ta small restaurant\nNO\ta refusal\nZEBRA\tan animal\n"
EXPECTED = ["AA", "CAFE", "NO", "ZEBRA"]


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE_DIR", str(tmp_path / "cache"))

    def load(content):
        path = tmp_path / "words.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Lexicon.load(path)

    return load


def test_enable():
    enable = Lexicon.load("Enable")
    assert (len(enable), enable.hash) == (172_820, ENABLE_HASH)
    assert sum(len(word) > 13 for word in enable) == 12_591
    assert "Zyzzyvas" in enable and "knickknack" not in enable and 7 not in enable
    assert pickle.loads(pickle.dumps(enable)) == enable


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "latin-1"]
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings(load, encoding, ending):
    content = PLAIN.replace("\n", ending).encode(encoding)
    assert list(load(content)) == list(load(gzip.compress(content))) == EXPECTED


LAYOUTS = {
    "untidy": "# mine\n\n Zebra \n\tNO\n// note\ncafe\u0301\naa\nAA\nno # again",
    "spaced": SPACED,
    "no-break spaces": SPACED.replace(" ", "\u00a0"),
    "tabbed": TABBED,
    "dashes and colons": "aa - lava\ncafé: a place\nno (adverb)\nzebra = an animal\n",
    "frequencies": "aa 12\ncafé 7\nno 900\nzebra 3\n",
    "title": "My word list\n" + PLAIN,
    "title in capitals": "ENABLE word list\n" + PLAIN,
    "title over definitions": "Club words (2024), with definitions.\n\n" + SPACED,
    "one-word title": "Values\t\n" + TABBED,
    "heading of one column": "word\n" + PLAIN,
    "heading": "word,definition\n" + ROWS,
    "heading under titles": "Club report,\nSpring,\n,\nWord,Definition\n" + ROWS,
    "separator line": "sep=,\nword,definition\n" + ROWS,
    "fenced": "```csv\nword,definition\n" + ROWS + "```\n",
    "second column": 'meaning;word\n"lava; rough";aa\na place;café\nnot so;no\nan animal;zebra\n',
    "empty first cell": "rank\tword\n1\taa\n\tcafé\n3\tno\n4\tzebra\n",
    "marks of the source": "AA#\nCAFÉ+\nNO$\nZEBRA\n",
    "marks before definitions": SPACED.replace("AA ", "AA# ").replace("NO ", "NO+ "),
    "parts of speech": "aa,noun\ncafé,noun\nno,noun\nzebra,noun\n",
    "alphagrams under a heading": "Alphagram\tWord\nAA\tAA\nACEF\tCAFE\nNO\tNO\nABERZ\tZEBRA\n",
    "declared column": "# column: 2\nAA\tAA\nACEF\tCAFE\nNO\tNO\nABERZ\tZEBRA\n",
    "declared, with spaces": "#Column 2\n1. aa\n2. café\n3. no\n4. zebra\n",
    "declared all": "# column: all\naa café,\nno; zebra\n",
    "declared, mostly lost": "# column: 1\n" + PLAIN + "cat/SM\n" * 20,
    "cell of several lines": ROWS.replace("rough, cindery lava", "rough\ncindery\nlava"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(load, layout):
    assert list(load(LAYOUTS[layout])) == EXPECTED


@pytest.mark.parametrize(
    "content", ["word\nzebra\naa\nno\n", "word\nwords\nworm\nzoo\n", "Aaron\nab\nno\n", "words\n"]
)
def test_a_first_word_is_not_taken_for_a_title(load, content):
    assert list(load(content)) == sorted(content.upper().split())


def test_one_warning_for_folding_and_one_for_skipping_cached_or_not(load, monkeypatch):
    warnings = []
    monkeypatch.setattr(lexicon._log, "warning", lambda _, path, text: warnings.append(text))
    for _ in range(2):
        words = load("été\ndon't\nice cream\nx-ray\na\nb2b\nstraße\nслово\ncat\ndog\n")
        assert list(words) == ["CAT", "DOG", "ETE", "STRASSE"]
    assert warnings == 2 * [
        "folded letters to A-Z: ß to SS, é to E.",
        "skipped 6 entries that cannot be played, such as \"don't\", 'ice cream', 'x-ray'.",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no playable word"),
        ("word,definition\n", "no playable word"),
        ("rough lava\tAA\nan animal\tZEBRA\nthe life force\tQI\n", "in column 2"),
        ("1,the\n2,of\n3,and\n", "in column 2"),
        ("aa, ab, ad, ae, ag, ah\n", "all on one line"),
        ("6\ncat/SM\ndog/SM\nhouse/DSMG\nwalk/DSGM\naha\noho\n", "Hunspell.*unmunch"),
        ("AA AB AD AE\nAH AI AL AM\nAR\n", "more than one word.*column: all"),
        ("aa,ab,ad\nah,ai,al\n", "more than one word"),
        ("ACT\tCAT\tan animal\nDGO\tDOG\tanother\n", "more than one word.*column: 2"),
        ("Title: club list\nAuthor: unknown\nLicence: free\n\ncat\ndog\ntea\n", "may be a header"),
        ("name = club\nyear = 2027\n" + TABBED, "may be a header"),
        ("cat\n" + "слово\n" * 30, "30 of 31 lines have no playable word"),
        (b"PK\x03\x04\0\0\0\0abcdefghijklmnop", "not a text file"),
        (gzip.compress(b"cat\n" * 99, mtime=0)[:-9], "gzip file is damaged"),
    ],
)
def test_refusals(load, content, cause):
    with pytest.raises(InputError, match=cause):
        load(content)


def test_names_in_a_lower_case_list_get_a_warning():
    _, [warning] = word_list.parse_words("cat\nBill\nbill\nParis\ndog\nNASA\ntea\n", "", LATIN)
    assert "names are played as words: 2, such as 'Paris', 'NASA'" in warning
    for alike in ("Cat\nDog\n", "CAT\nDOG\ntea\n"):
        assert word_list.parse_words(alike, "", LATIN)[1] == []


@seed(1)
@given(st.lists(st.sampled_from([*'\n\n\t ,;:#"/é1', "cat", "DOG", "word", "# column: 2"])))
def test_any_text_gives_playable_words_or_a_refusal(parts):
    with suppress(InputError):
        words, _ = word_list.parse_words("".join(parts), "", LATIN)
        assert len(Lexicon(words)) == len(words)


def test_limits(load, monkeypatch):
    monkeypatch.setattr(word_list, "MAX_WORDS", 3)
    monkeypatch.setattr(word_list, "MAX_MEGABYTES", 1)
    assert len(load("aa\nab\nad\nAA\n")) == 3
    with pytest.raises(InputError, match="limit of 3 words"):
        load(PLAIN)
    with pytest.raises(InputError, match="limit of 1 MB"):
        load(gzip.compress(b"aa\n" * 400_000))


def test_a_missing_file_or_a_misspelt_name(tmp_path):
    (tmp_path / "words.txt").touch()
    with pytest.raises(InputError, match=r'Did you mean "words\.txt"'):
        Lexicon.load(tmp_path / "word.txt")
    with pytest.raises(InputError, match='Did you mean "enable"'):
        Lexicon.load("enabel")


@pytest.mark.parametrize("words", [[], ["a"], ["don't"], ["été"], ["a\nb"]])
def test_words_given_in_code_are_checked(words):
    with pytest.raises(InputError):
        Lexicon(words)


def test_small_lists_in_any_encoding_are_never_taken_for_another():
    rng, letters = Random(1), "abcdeghilmnorstuéèêàçñöüßœ"
    for _ in range(60):
        words = [
            "".join(rng.choices(letters, k=rng.randint(2, 22))) for _ in range(rng.randint(1, 6))
        ]
        text = "\n".join(words) + "\n"
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"):
            assert decode(text.encode(encoding), "") == text


@pytest.mark.parametrize(
    ("words", "encoding", "tiles"),
    [
        ("być śnieg kot dom woda las", "cp1250", "polish"),
        ("być śnieg kot dom woda las", "iso-8859-2", "polish"),
        ("ağaç ışık ev su", "cp1254", {letter: [3, 1] for letter in "AÇEĞIİKSŞUV"}),
        ("слово дом кот", "cp1251", "derived"),
        ("слово дом кот", "koi8-r", "english"),
        ("λόγος και", "cp1253", "derived"),
    ],
)
def test_an_8_bit_list_that_is_not_western_is_refused(tmp_path, words, encoding, tiles):
    (path := tmp_path / "words.txt").write_bytes(words.replace(" ", "\n").encode(encoding))
    with pytest.raises(InputError, match="Save it as UTF-8"):
        Lexicon.load(path, Rules.from_dict({"extends": "classic", "tiles": tiles}, path).alphabet)


@pytest.mark.parametrize(
    ("words", "tiles", "expected"),
    [
        ("OÙ ÇA ÉTÉ", "english", ["CA", "ETE", "OU"]),
        ("où çà", "french", ["CA", "OU"]),
        ("año ñu él", "spanish", ["AÑO", "EL", "ÑU"]),
        ("öl süß", "german", ["ÖL", "SÜSS"]),
    ],
)
def test_a_short_western_list_loads(tmp_path, words, tiles, expected):
    (path := tmp_path / "words.txt").write_bytes(f"{words} ".replace(" ", "\n").encode("latin-1"))
    alphabet = Rules.from_dict({"extends": "classic", "tiles": tiles}).alphabet
    assert list(Lexicon.load(path, alphabet)) == expected


def test_a_combining_mark_is_no_derived_tile(tmp_path):
    (path := tmp_path / "words.txt").write_text("مثلا\u064b\nسلام\n", encoding="utf-8")
    (tmp_path / "r.yaml").write_text("extends: classic\ntiles: derived")
    rules, words = rules_and_words(tmp_path / "r.yaml", path)
    assert set(rules.alphabet) == set("مثلاس") and set(words) == {"مثلا", "سلام"}
