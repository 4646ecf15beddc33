import json
import logging
from hashlib import sha256

import pytest

from bots.keeper import Keeper
from bots.master import Master
from bots.sharp import Sharp
from engine import (
    Game,
    InputError,
    Leaves,
    Lexicon,
    Rules,
    View,
    Wanted,
    kept_after,
    leave_file_text,
)
from tests.bots.games import finish, when_the_bag_holds

EMPTY = "/".join(["15"] * 15)
CAT = "15/15/15/15/15/15/15/7CAT5/15/15/15/15/15/15/15"
CLASSIC = Rules.load("classic")
OTHER = Rules.from_dict(CLASSIC.to_dict() | {"name": "house", "bonus": 35})


def opening(rack):
    return View.from_cgp(f"{EMPTY} {rack}/ 0/0 0", "classic")


def leave_file(folder, groups, rules=CLASSIC):
    path = folder / "leaves.json"
    path.write_text(leave_file_text(rules, Lexicon.load(), groups, []))
    return path


@pytest.mark.parametrize(
    ("rules", "players", "digest"),
    [
        ("classic", 2, "2ef3ba3f57f555ff"),
        ("lexeme", 2, "e3c87b3a1b498514"),
        ("lexio", 4, "c405459e5ecc103f"),
    ],
)
def test_golden_games(rules, players, digest):
    """If these change, raise the bot's version in the catalog."""
    seats = [Keeper() for _ in range(players)]
    games = [finish(Game(rules, players=players, seed=1, deal=deal), seats) for deal in range(30)]
    assert sha256(repr([game.history for game in games]).encode()).hexdigest()[:16] == digest


@pytest.mark.parametrize("rules", ["classic", "lexeme", "lexio"])
def test_beats_sharp(rules):
    keeper, wins = Keeper(), 0
    for deal in range(200):
        wins += finish(Game(rules, seed=2, deal=deal), [keeper, Sharp()]).result.places == (1, 2)
        wins += finish(Game(rules, seed=2, deal=deal), [Sharp(), keeper]).result.places == (2, 1)
    assert wins > 220  # of 400; two deviations above an even match


def test_keeps_a_blank_that_sharp_spends():
    assert "?" in Sharp().choose(opening("?BFHOWZ")).used
    assert "?" not in Keeper().choose(opening("?BFHOWZ")).used


def test_swaps_a_bad_rack_although_it_has_a_play():
    view = opening("IIIUUVT")
    assert view.top(1)
    assert Keeper().choose(view).kind == "swap"


def test_swaps_when_it_has_no_play_and_passes_when_it_may_not(tmp_path):
    assert Keeper().choose(opening("BCDFGVV")).kind == "swap"
    few = {"name": "few", "tiles": {"V": [16, 4]}, "blanks": 0, "players": [2, 2]}
    rules = Rules.from_dict(CLASSIC.to_dict() | few)
    assert Keeper(leave_file(tmp_path, {}, rules)).choose(Game(rules).view()).kind == "pass"


def test_goes_out_for_fewer_points_when_the_racks_make_up_for_it():
    keeper, found = Keeper(), 0
    for deal in range(60):
        game = Game("classic", seed=4, deal=deal)
        while not game.over:
            view = game.view()
            move = keeper.choose(view)
            game.play(move)
        if game.result.ending == "out":
            assert move.score == max(p.score for p in view.plays() if p.used == view.rack)
            found += move.score < view.top(1)[0].score
    assert found


def test_plays_by_the_file_that_it_is_given(tmp_path):
    view = opening("AEINRST")
    assert len(Keeper().choose(view).used) == 7
    assert "T" not in Keeper(leave_file(tmp_path, {"T": 500})).choose(view).used


def test_a_kept_tile_costs_the_same_with_or_without_a_blank_once_the_bag_is_empty():
    checked = 0
    for deal in range(150):
        game = when_the_bag_holds(0, deal)
        if "?" in game.rack and (move := Keeper().choose(game.view())).used != game.rack:
            kept = kept_after(move, game.rack)
            assert move.equity == move.score - sum(2 * CLASSIC.values[tile] + 2 for tile in kept)
            checked += "?" in kept
    assert checked


@pytest.mark.parametrize("bot", [Keeper(), Master(budget=1), Master(budget=1000)])
def test_it_does_not_stall_into_a_loss(bot):
    def choice(scores, stalled):
        return bot.choose(View.from_cgp(f"{CAT} IIUUVVW/ {scores} {stalled}", "classic"))

    assert choice("0/60", 5).score and choice("0/60", 4).score  # at 4, the other would pass
    assert not choice("0/60", 0).score and not choice("60/0", 5).score


def test_nor_with_a_play_that_scores_nothing():
    free = {"tiles": {"A": [20, 0], "T": [20, 1], "C": [5, 3]}, "blanks": 0}
    rules, words = Rules.from_dict(CLASSIC.to_dict() | free), Lexicon(["aa", "at"])
    views = [View.from_cgp(f"{EMPTY} AAAAAAT/ 0/60 {n}", rules, words) for n in (0, 5)]
    assert [view.best_move(Leaves({"T": 9})).tiles for view in views] == ["AA", "AT"]


def test_it_uses_every_blank_of_a_rack_with_many():
    rules = Rules.from_dict(CLASSIC.to_dict() | {"blanks": 4})
    move = View.from_cgp(f"{EMPTY} ???AEQU/ 0/0 0", rules).best_move(Leaves({}))
    assert move.used == "???AEQU"


def test_shipped_values_go_by_the_rules_not_their_name():
    renamed = Rules.from_dict(CLASSIC.to_dict() | {"name": "mine"})
    assert Wanted(renamed, Lexicon.load()).find().path.name == "classic.json"
    impostor = Rules.from_dict(OTHER.to_dict() | {"name": "classic", "bonus": 36})
    assert not Wanted(impostor, Lexicon.load()).find()


def test_shipped_values_serve_another_word_list_with_a_warning(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("arena"), "propagate", True)
    Keeper().run_start(Game(CLASSIC, Lexicon(["keep", "peek"], "two words")).view())
    assert 'word list "enable", not "two words"' in caplog.text


def test_a_file_for_other_rules_or_words_is_refused(tmp_path):
    keeper = Keeper(leave_file(tmp_path, {}))
    with pytest.raises(InputError, match=r'rules "classic", not "lexio".*--rules lexio'):
        keeper.choose(Game("lexio").view())
    with pytest.raises(InputError, match=r'word list "enable", not "custom".*--lexicon'):
        keeper.run_start(Game(CLASSIC, Lexicon(["at"])).view())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "its format is 2"),
        ({"groups": None}, '"groups" is missing or malformed'),
        ({"rules_hash": 1}, '"rules_hash" is missing or malformed'),
        ({"groups": {"S": "8"}}, "'S' needs a number"),
        ({"groups": {"S": float("nan")}}, "'S' needs a number"),
        ({"groups": {"1": 8}}, "'1' is not 1 to 7 tiles"),
        ({"balance": [1]}, "balance.*a valid list"),
    ],
)
def test_a_bad_field_is_named(tmp_path, change, message):
    path = leave_file(tmp_path, {})
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=rf"leaves\.json: .*{message}"):
        Keeper(path)


@pytest.mark.parametrize("content", [b"", b'{"format": 1, "ru', b"\xff\x00\xfe", b"[1]", b"{}"])
def test_a_damaged_file_is_refused(tmp_path, content):
    (tmp_path / "x.json").write_bytes(content)
    with pytest.raises(InputError, match=r"x\.json: .*not a leave file"):
        Keeper(tmp_path / "x.json")


def test_leaves_must_name_a_file(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        Keeper(tmp_path / "none.json")
    with pytest.raises(InputError, match="must be the path"):
        Keeper({"S": 8})
