"""GCG files as other programs and people write them."""

import random
import re

import pytest

from arena import Game, InputError, Lexicon, Rules, read_gcg

PLAYERS = "#player1 ann Ann A\n#player2 bob Bob B\n"
GAME = f"""{PLAYERS}\
>ann: AEINRST 8D TRAIN +12 12
>bob: ?DEGOSW H8 .oW +5 5
>ann: AEEQSUV -QV +0 12
>bob: DEGIOST D8 .OGS +5 10
"""


def read(folder, text, encoding="utf-8", **options):
    (path := folder / "game.gcg").write_bytes(text.encode(encoding))
    return read_gcg(path, **options)


def outline(record):
    return [(t.seat, t.move, t.score, t.position.cgp()) for t in record.turns], record.scores


def test_a_game_gives_its_positions_with_only_the_movers_rack(tmp_path):
    record = read(tmp_path, GAME)
    assert record.players == ["Ann A", "Bob B"] and record.scores == [12, 10]
    assert [turn.score for turn in record.turns] == [12, 5, 0, 5] and not record.problems
    assert record.ending == "unfinished" and record.turns[1].words == ["NOW"]
    assert record.positions[1].cgp().endswith("3TRAIN7/15/15/15/15/15/15/15 ?DEGOSW/ 0/12 0")


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeffClub night\n\n" + text.replace("\n", " \n\n"),
        lambda text: text.replace(" +", "\t+").replace(": ", ":  "),
        lambda text: text.replace("8D", "8d").replace("AEINRST", "tsrniea"),
        lambda text: text.replace(".oW", "NoW").replace(".OGS", "(T)OGS"),
        lambda text: "#lexicon NWL2018\n#title A game\n#id x 1\n" + text.rstrip(),
        lambda text: text.replace("+5 10", "+5 10  TO, 2 more").replace("+0 12", "+0 12 3 4"),
        lambda text: text.replace("ann Ann", "zoë:x Ann").replace(">ann", ">zoe\u0308:x"),
        lambda text: (
            "#game-type Classic\n#board-layout standard15\n#tile-distribution english\n" + text
        ),
        lambda text: text.replace("12\n>bob", "12\n#note one\ntwo\n> three\n>bob"),
    ],
)
def test_other_ways_to_write_it_give_the_same_game(tmp_path, change):
    assert outline(read(tmp_path, change(GAME))) == outline(read(tmp_path, GAME))


def test_notes_run_over_lines_and_the_declared_encoding_holds(tmp_path):
    text = "#character-encoding ISO-8859-2\n" + GAME.replace("Ann A", "Łucja") + "#note żal\nmore"
    record = read(tmp_path, text, "iso-8859-2")
    assert record.players[0] == "Łucja" and record.turns[-1].note == "żal\nmore"


def test_phonies_bonuses_and_penalties(tmp_path):
    record = read(
        tmp_path,
        PLAYERS
        + ">ann: AEINRST 8D TNIRA +12 12\n>ann: AEINRST -- -12 0\n"
        + ">bob: DEGOSWX 8H XOW +26 26\n>bob: DEGS (challenge) +5 31\n>ann: (time) -10 -10\n",
    )
    assert [turn.withdrawn for turn in record.turns] == [True, False] and not record.problems
    assert record.scores == [-10, 31] and record.turns[1].total == 31
    assert "XOW" in record.last.cgp() and "TNIRA" not in record.last.cgp()


@pytest.mark.parametrize(("ending", "problems"), [("+0 0", 0), ("-12 0", 0), ("+0 12", 1)])
def test_a_withdrawal_may_be_written_as_no_change(tmp_path, ending, problems):
    record = read(tmp_path, f"{PLAYERS}>ann: AEINRST 8D TNIRA +12 12\n>ann: AEINRST -- {ending}")
    assert len(record.problems) == problems and record.scores == [12 * problems, 0]


def test_the_tiles_of_a_withdrawn_play_are_known_until_they_go(tmp_path):
    moves = (
        ">ann: AEINRST 8D TNIRA +12 12\n>ann: AEINRST -- -12 0\n>bob: DEGOSWX - +0 0\n"
        ">ann: ES - +0 0\n>bob: DEGOSWX - +0 0\n>ann: AN 8G AN +4 4\n>bob: DEGOSWX - +0 0\n"
        ">ann: -1 +0 4\n>bob: DEGOSWX - +0 0\n"
    )
    record = read(tmp_path, PLAYERS + moves)
    assert [p.racks[1] for p in record.positions[1::2]] == ["AINRT", "AINRT", "IRT", ""]
    assert [p.rack for p in record.positions[::2]] == ["AEINRST", "AEINRST", "AINRT", "IRT"]
    assert [p.racks[1] for p in record.positions[::2]] == [""] * 4 and not record.problems


CATALAN = f"#tile NY ny\n#tile L·L l·l\n{PLAYERS}>ann: AAEINYST 8G ANY +22 22\n"


@pytest.mark.parametrize("pragma", ["#tile-distribution Catalan", "#lexicon DISC2"])
def test_the_tiles_are_those_that_the_file_names(tmp_path, pragma):
    record = read(tmp_path, f"{pragma}\n{CATALAN}>bob: ?AEIOL·LS H8 .Al·lE +12 12\n")
    assert record.rules == Rules.from_dict(
        {"extends": "classic", "tiles": "catalan", "name": record.rules.name}
    )
    assert [turn.move for turn in record.turns] == [
        "8G A[NY]",
        "H8 .A[l·l]E",
    ] and not record.problems
    assert pragma in record.lacking and "--lexicon" in record.lacking


@pytest.mark.parametrize(("declared", "score"), [("#tile CH ch", 12), ("#tile [CH] [ch]", 16)])
def test_bare_letters_are_one_tile_only_where_that_is_declared(tmp_path, declared, score):
    text = f"#tile-distribution spanish\n{declared}\n{PLAYERS}>ann: CHE 8G CHE +{score} {score}"
    assert not read(tmp_path, text).problems


@pytest.mark.parametrize(
    ("pragma", "options", "needs"),
    [
        ("#lexicon CSW21", {}, "--lexicon"),
        ("#lexicon CSW21", {"rules": "classic"}, "--lexicon"),
        ("#lexicon CSW21", {"lexicon": "enable"}, ""),
        ("#lexicon ENABLE", {}, ""),
        ("#tile-distribution french", {"lexicon": Lexicon(["train"])}, ""),
        ("#tile-distribution french", {}, "--lexicon"),
        ("#tile-distribution klingon", {}, "--rules and --lexicon"),
        ("#board-layout mine", {"lexicon": "enable"}, "--rules"),
        ("#board-layout mine", {"rules": "classic"}, ""),
    ],
)
def test_a_game_that_is_not_ours_is_scored_and_says_what_it_lacks(tmp_path, pragma, options, needs):
    record = read(tmp_path, f"{pragma}\n{PLAYERS}>ann: AEINRST 8D TRAIN +12 12", **options)
    assert record.turns[0].score == 12 and not record.problems
    assert record.lacking.endswith(f"`{pragma}`. Moves are graded only with {needs}.") == bool(
        needs
    )
    assert bool(record.lacking) == bool(needs)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#game-type wordsmog\n" + GAME, "1: the game type is 'wordsmog'"),
        ("#board-layout standard21\n" + GAME.replace("8D", "11G"), "1: .*standard21.*--rules"),
        ("#tile-distribution dutch\n" + GAME.replace("+12", "+14"), "1: .*dutch.*--rules"),
        (CATALAN, "1: classic has no tile NY"),
    ],
)
def test_another_game_is_refused_by_name(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"game\.gcg:{message}"):
        read(tmp_path, text)


def test_racks_may_be_partial_or_missing_and_a_swap_a_count(tmp_path):
    moves = ">ann: 8D TRAIN +12 12\n>bob: OW H8 .OW +6 6\n>ann: AEEQSUV -2 +0 12\n#rack2 DEGIOST\n"
    record = read(tmp_path, PLAYERS + moves)
    assert not any(turn.is_known for turn in record.turns) and not record.problems
    assert record.last.rack == "DEGIOST" and record.turns[2].move == "-2"


def test_the_stalled_ending(tmp_path):
    passes = ">ann: AEINRST - +0 0\n>bob: DEGOSWX - +0 0\n" * 3
    ending = ">ann: AEINRST (AEINRST) -7 -7\n>bob: (DEGOSWX) -19 -19\n"
    record = read(tmp_path, PLAYERS + passes + ending)
    assert (record.ending, record.scores, record.problems) == ("stalled", [-7, -19], [])


def test_a_pass_after_the_last_play_is_no_turn(tmp_path):
    game, lines = Game("classic"), [PLAYERS]
    while not game.over:
        seat, move = game.mover, game.top(1)[0]
        total = game.scores[seat] + move.score
        lines.append(f">{('ann', 'bob')[seat]}: {game.rack} {move} +{move.score} {total}\n")
        game.play(move)
    ended = read(tmp_path, "".join(lines))
    late = read(
        tmp_path, "".join(lines) + f">{('bob', 'ann')[seat]}: - +0 {ended.scores[1 - seat]}"
    )
    assert (late.ending, late.problems, outline(late)) == ("out", [], outline(ended))
    with pytest.raises(InputError, match="a move comes after the end"):
        read(tmp_path, "".join(lines + lines[-1:]))


def test_each_score_that_disagrees_is_named_with_its_line(tmp_path):
    record = read(tmp_path, GAME.replace("+5 5", "+7 7").replace("+0 12", "+0 21"))
    assert [problem.partition("gcg:")[2] for problem in record.problems] == [
        "4: H8 .oW scores 5 in classic, not 7.",
        "5: the total is 21, but the scores add up to 12.",
        "6: the total is 10, but the scores add up to 12.",
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("8D TRAIN +12 12", "8D TRAIN", "3: expected a move"),
        (">bob: ?", ">bib: ?", "4: no #player line has the nickname 'bib'"),
        ("H8 .oW", "A1 oW", "4: .*Is it a game of classic"),
        ("AEINRST", "AEINRSE", "3: the rack .* lacks T"),
        ("AEINRST", "AEINRS%", "3: '%' is no tile"),
        ("AEEQSUV -QV +0", "AEEQSUV -- -12", "5: there is no play of this player's"),
        ("#player2 bob Bob B\n", "", "2: a game starts with its players"),
        ("#player1", "#character-encoding nothing\n#player1", "1: the file cannot be read as"),
        (">ann: AEEQ", "ann: AEEQ", "5: expected a line that starts with"),
    ],
)
def test_a_broken_line_is_named(tmp_path, old, new, message):
    with pytest.raises(InputError, match=rf"game\.gcg:{message}"):
        read(tmp_path, GAME.replace(old, new))


def test_a_file_past_the_limits_is_refused(tmp_path):
    with pytest.raises(InputError, match="1 MB"):
        read(tmp_path, GAME + "#note x\n" * 200_000)


def test_any_damage_gives_a_game_or_an_error_with_a_line(tmp_path):
    rng, read_well = random.Random(0), 0
    pieces = [*re.findall(r"\S+", GAME), *"\n\n\n ?.()[]-+#>:é\x00", "--", "(time)", "#rack1", "99"]
    for _ in range(600):
        parts = re.split(r"(\s)", GAME)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(parts))
            parts[at : at + rng.randint(0, 2)] = rng.choices(pieces, k=rng.randint(0, 2))
        try:
            read_well += bool(read(tmp_path, "".join(parts)).players)
        except InputError as error:
            assert re.search(r"game\.gcg:(\d+:| not a text file)", str(error)), error
    assert 0 < read_well < 600


def test_two_players_with_one_nickname_are_told_apart_by_turn_and_total(tmp_path):
    lines = ["#player1 me Ann", "#player2 me Bob", ">me: AEINRST - +0 0", ">me: ABCDEFG -G +0 0"]
    lines += [">me: AEINRST 8D TRAIN +12 12", ">me: AEINRST -- -12 0", ">me: ABCDEFG 8G CAB +14 14"]
    (path := tmp_path / "game.gcg").write_text("\n".join(lines))
    record = read_gcg(path)
    assert [turn.seat for turn in record.turns] == [0, 1, 0, 1]
    assert (record.players, record.scores, record.problems) == (["Ann", "Bob"], [0, 14], [])
