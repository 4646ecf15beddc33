"""Runs whose deals start from a book of positions."""

import json
import re
from collections import Counter

import numpy as np
import pytest

import arena
from arena import Game, Move, Position
from arena.plan import load_config
from arena.ratings.columns import by_seat
from arena.studies import verify_run
from tests.arena.small_runs import play, replay
from tests.support import DATA, stored

EMPTY = "/".join(["15"] * 15)


def position(deal, bag, hidden=True):
    game = Game("classic", deal=deal)
    while game.bag_size > bag:
        game.play((game.top(1) or ["-"])[0])
    return game.view().cgp() if hidden else game.cgp()


BOOK = [position(deal, 30) for deal in range(5)] + [f"{EMPTY} Q/ZX 10/0 0"]
MATCH = {"rules": "classic", "positions": "book.cgp", "bots": ["sharp", "keeper"]}


def from_book(folder, lines, **keys):
    (folder / "book.cgp").write_text("\n".join(lines))
    return play(folder, **MATCH | keys)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return from_book(tmp_path_factory.mktemp("book"), ["# a title", "", *BOOK], games=36)


def test_every_row_agrees_with_playing_on_from_its_position(run):
    racks = Counter()
    for row in run.games.to_pylist():
        start, moves = (
            Position.from_cgp(BOOK[row["deal"] % 6], "classic"),
            stored(run).find(row["game"])[1],
        )
        game = stored(run).deal(row)
        assert (game.board == start.board).all() and game.scores == start.scores
        assert all(
            Counter(known) <= Counter(rack)
            for known, rack in zip(start.racks, game.racks, strict=True)
        )
        racks[row["deal"] % 6, game.racks] += 1
        for move in moves:
            board, made = game.board, Move.parse(move["move"])
            for r, c, tile in made.placements:
                board[r, c] = tile
            runs = {
                word for line in (*board, *board.T) for word in "".join(line).upper().split(".")
            }
            assert set(move["words"]) <= runs and move["words"] == game.words(made)
            game.play(made)
        assert (row["tiles"], tuple(row["scores"])) == (
            np.char.isalpha(game.board).sum(),
            game.scores,
        )
    assert list(racks.values()) == [2] * 18, "each deal differs, and is played from both sides"
    assert not verify_run(stored(run)).failed and run.manifest["format_version"] == 3


def test_replays_and_the_report_begin_with_the_position(run):
    row = next(row for row in run.games.to_pylist() if row["deal"] == 0)
    board = BOOK[0].split()[0]
    assert f"CGP: {board} " in replay(run, row["game"], "--turn", 0)
    end = replay(run, row["game"], "--turn", sum(row["turns"]))
    assert "\n".join(end.splitlines()[2:18]) in replay(run, row["game"])
    assert "same as the stored one" in replay(run, row["game"], "--debug")
    with pytest.raises(arena.InputError, match="GCG cannot start from a position"):
        replay(run, row["game"], "--gcg")
    data = re.search(r'viewer-data">(.*?)</script', (run.path / "report.html").read_text())[1]
    starts = [game["start"] for game in json.loads(data)["games"].values()]
    assert max(len(start["placed"]) for start in starts) > 50


def test_a_run_resumes_from_its_own_copy_and_takes_no_other_book(run, tmp_path):
    before = from_book(tmp_path, BOOK, games=36).digest
    next((tmp_path / "run" / "games").iterdir()).unlink()
    with pytest.raises(arena.InputError, match="start positions differ"):
        from_book(tmp_path, BOOK[::-1])
    assert arena.resume(tmp_path / "run", debug=True).digest == before == run.digest
    with pytest.raises(arena.InputError, match="different start positions"):
        arena.rate(
            run,
            arena.run(
                {"rules": "classic", "bots": MATCH["bots"], "games": 2}, tmp_path / "b", debug=True
            ),
        )


def test_repeating_positions_with_no_luck_in_them_adds_no_evidence(tmp_path):
    endgames, spreads = [position(deal, 0, hidden=False) for deal in range(20)], []
    for games in (40, 400):
        found = from_book(tmp_path, endgames, games=games).ratings
        spreads.append(found["head_to_head"][0]["spread"])
    assert spreads[0] == pytest.approx(spreads[1]) and spreads[0]["low"] is not None
    assert (found["deals"], found["positions"]) == (200, 20)
    test = load_config(MATCH | {"positions": str(tmp_path / "book.cgp"), "format": "sprt"})
    assert test.settings.games == 40


def test_only_the_unknown_tiles_have_luck_and_it_averages_zero(tmp_path):
    run = from_book(
        tmp_path, [position(1, 10)], bots=["sharp"], format="self_play", games=300, luck=True
    )
    games = stored(run).read("games", ["deal_luck", "luck_points"])
    dealt, totals = by_seat(games, "deal_luck"), by_seat(games, "luck_points")
    assert not dealt[:, 0].any() and dealt[:, 1].std() > 3
    for luck in (dealt[:, 1], *totals.T):
        assert abs(luck.mean()) < 3 * luck.std() / len(luck) ** 0.5


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "1 to 100,000 positions"),
        ([BOOK[0], "", "15/15 A/ 0/0 0"], "book.cgp:3: the position has 2 rows"),
        ([BOOK[0], f"{EMPTY} // 0/0/0 0"], "book.cgp:2: the position has 3 seats"),
        ([f"{EMPTY} / 0/0 6"], "so it is over"),
    ],
)
def test_a_bad_book_is_refused_at_its_line(tmp_path, lines, message):
    with pytest.raises(arena.InputError, match=message):
        from_book(tmp_path, lines)


def test_the_stored_example_stays_readable():
    run = arena.open_run(DATA / "run_format_2")
    assert run.ratings["positions"] == 2 and len(list(run.positions())) == len(run.moves) > 0
    assert not verify_run(stored(run)).failed
