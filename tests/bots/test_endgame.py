import json
from itertools import islice
from pathlib import Path

import pytest

from bots.endgame import solve
from bots.keeper import Keeper
from engine import Game, InputError, Lexicon, Move, Position, Rules
from engine.lookahead.endgame import Memory
from tests.bots.games import finish

CASES = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "data" / "endgames.jsonl").read_text().splitlines()
]
PASS = Move.swap("")


def position(index):
    return Position.from_cgp(CASES[index]["cgp"], CASES[index]["rules"])


def lead(game, seat):
    return game.scores[seat] - game.scores[1 - seat]


def gain_of(line, start):
    game = Game.from_position(start)
    for move in line:
        game.play(move)
    assert game.over
    return lead(game, start.mover) - lead(start, start.mover)


def minimax(game, memory):
    """Every move to the very end, with the engine keeping the score. Nothing is pruned."""
    seat = game.mover
    key = game.board.tobytes(), game.racks, seat, game.stalled
    if key not in memory:
        memory[key] = max(value_of(move, game, memory) for move in [*game.plays(), PASS])
    return memory[key]


def value_of(move, game, memory):
    seat, after = game.mover, game.copy()
    after.play(move)
    return lead(after, seat) - lead(game, seat) - (0 if after.over else minimax(after, memory))


@pytest.mark.parametrize("index", range(len(CASES)))
def test_matches_the_reference_solver(index):
    solution = solve(position(index))
    assert (solution.gain, solution.exact) == (CASES[index]["gain"], True)
    assert gain_of(solution.line, position(index)) == solution.gain


def tiny_rules(ending, free):
    """A small board and few words keep the whole tree small. `free` tiles are worth nothing."""
    tiles = {"A": [4, 1], "T": [3, 2], "O": [3, 1], "X": [1, 8], "Q": [1, 10], "N": [3, 3]}
    tiles = {tile: [count, 0 if tile in free else value] for tile, (count, value) in tiles.items()}
    board = ["T . d . D", ". . . t .", "d . . . .", ". D . x .", "# . . . T"]
    changes = {"board": board, "start": "C3", "tiles": tiles, "blanks": 1, "ending": ending}
    changes["players"] = [2, 2]
    return Rules.from_dict(Rules.load("classic").to_dict() | changes)


def small_endgames(rules, count):
    """Random games, stopped when few tiles are left, some of them part way to a stalled end."""
    words = "AT TA TO ON NO AN OX AX TAX TAN ANT NOT TON OAT TOT NAN TAT TOO ANON ONTO AXON"
    lexicon = Lexicon(words.split())
    for deal in range(10_000):
        game = Game(rules, lexicon, seed=7, deal=deal)
        bits = game.view().rng.bit_generator
        while not game.over and (game.bag_size or len("".join(game.racks)) > 7):
            plays = game.plays()
            game.play(plays[int(bits.random_raw()) % len(plays)] if plays else PASS)
        for _ in range(deal % 3 * (deal % rules.stall_limit(2)) // 2):
            if not game.over:
                game.play(PASS)
        if not game.over:
            yield game
            count -= 1
            if not count:
                return
    raise AssertionError("too few games reached an endgame")


@pytest.mark.parametrize("free", ["", "AO", "AOTN"])
@pytest.mark.parametrize(
    "ending",
    [
        *({"after": after} for after in (6, 3, 2)),
        {"after": 4, "counting": "no_play"},
        *({"after": 3, "racks": racks} for racks in ("double", "deduct", "none")),
    ],
    ids=str,
)
def test_exact_answers_agree_with_plain_minimax(ending, free):
    rules = tiny_rules(ending, free)
    for game in small_endgames(rules, 25):
        memory = {}
        truth = minimax(game, memory)
        solution = solve(game)
        assert (solution.gain, solution.exact) == (truth, True), game.cgp()
        assert value_of(solution.line[0], game, memory) == truth
        assert gain_of(solution.line, game) == truth
        for budget in (1, 10, 30, 100):
            hurried = solve(game, budget)
            assert hurried.gain == truth or not hurried.exact, game.cgp()
            assert gain_of(hurried.line, game) == hurried.gain


@pytest.mark.parametrize("name", ["classic", "lexeme", "lexio"])
def test_agrees_with_plain_minimax_on_full_boards(name):
    checked = 0
    for deal in range(12):
        game = Game(name, seed=3, deal=deal)
        while not game.over and (game.bag_size or len("".join(game.racks)) > 4):
            plays = game.plays()
            game.play(plays[-1 if not game.bag_size else 0] if plays else PASS)
        if not game.over and "?" not in "".join(game.racks):
            solution = solve(game)
            assert (solution.gain, solution.exact) == (minimax(game, {}), True), game.cgp()
            checked += 1
    assert checked >= 5


def test_a_small_budget_gives_a_whole_line_and_no_proof():
    solution = solve(position(7), 200)
    assert (solution.exact, solution.positions) == (False, 200)
    assert gain_of(solution.line, position(7)) == solution.gain


def test_golden_line():
    assert [str(move) for move in solve(position(0)).line] == ["11A ..N", "11A ...FUL", "D11 .ROZE"]


def test_an_unknown_rack_is_the_tiles_not_placed():
    hidden = Position.from_cgp(CASES[0]["cgp"].replace("/FILNU", "/"), "classic")
    assert solve(hidden) == solve(position(0))


def test_leaves_the_game_as_it_was():
    game = Game.from_position(position(0))
    solve(game)
    assert (game.cgp(), game.history) == (CASES[0]["cgp"], ())


def test_refuses_what_is_no_two_player_endgame():
    finished = Game.from_position(position(0))
    for move in solve(finished).line:
        finished.play(move)
    for start, message in [
        (Game("classic"), "empty bag. It holds 86"),
        (Game("classic", players=3), "2 players, not 3"),
        (finished, "game is over"),
        (Position.from_cgp(CASES[0]["cgp"].replace("ENORZ/", "/"), "classic"), "rack is empty"),
    ]:
        with pytest.raises(InputError, match=message):
            solve(start)


@pytest.mark.parametrize("budget", [0, -1, 2.5, "9", True, None])
def test_refuses_a_bad_budget(budget):
    with pytest.raises(InputError, match="budget must be"):
        solve(position(1), budget)


STUCK = (
    "TOW3AIL6/AHA1MORTICES3/U1D2A4NEXT1/T1I2K5QUIN/E3pE5U3/NA2IN1V3O1B1/1G2C1BO3I1U1/JO2I1AE3AERY/"
    "E1Z1F1P6L1/EDITORS6I1/D1NOR2EPiSTLER/2GEM8R1/HAY12/AG13/E14 DFLNOSW/V 345/412 0"
)


def test_against_a_stuck_tile_even_the_first_line_plays_out_slowly():
    start = Game.from_position(Position.from_cgp(STUCK, "classic"))
    slow, hurried = solve(start, 1), finish(start.copy(), [Keeper()] * 2)
    assert {move.kind for move in slow.line[1::2]} == {"pass"}
    gain = (hurried.scores[0] - hurried.scores[1]) - (start.scores[0] - start.scores[1])
    assert len(slow.line) > len(hurried.history) and slow.gain >= gain + 10


def test_with_no_time_it_still_gives_a_whole_line():
    solution = solve(position(7), seconds=0)
    assert not solution.exact and solution.positions < 20
    assert gain_of(solution.line, position(7)) == solution.gain


def test_a_rack_of_blanks_is_solved_too(monkeypatch):
    rules = Rules.from_dict(
        tiny_rules({"after": 2, "per_player": False, "counting": "scoreless"}, "").to_dict()
        | {"blanks": 4}
    )
    monkeypatch.setattr(Memory, "lister", Memory.lister._replace(plays=Memory.lister.plays[:8]))
    games = (game for game in small_endgames(rules, 2000) if "???" in "/".join(game.racks))
    for game in islice(games, 3):
        assert solve(game)[:2] == (minimax(game, {}), True), game.cgp()
    assert len(Memory.lister.plays) > 8
