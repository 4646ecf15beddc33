"""A clock for the whole game. The sleeps are long beside the limits that they overrun."""

import json
import shutil
import sys
from math import ceil, inf

import pyarrow as pa
import pytest

import arena
from arena.entrants import Overtime, TimeControl
from arena.plan import load_config
from arena.store.shards import Shard, write_shards
from bots._allowance import seconds_for_move
from engine import Clocks, show_clocks
from tests.arena.small_runs import cli, replay
from tests.support import LOCAL, play, shards

SLEEPER = """
import time

class Sleeper:
    def __init__(self, nap=0.0, turn=2, batch=1):
        self.nap, self.turn, self.batch = nap, turn, batch

    def choose(self, view):
        view.note(clocks=view.game_time_left, move=view.time_left, increment=view.increment)
        is_real = view.game_time_left[1 - view.seat] > 70  # not a test game
        if is_real and len(view.history) // 2 == self.turn:
            time.sleep(self.nap)
        return view.best_move()

class Batched(Sleeper):
    def choose_many(self, views):
        return [self.choose(view) for view in views]
"""
PROGRAM = """
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "hello":
        print(json.dumps({"type": "ready"}), flush=True)
    elif message["type"] == "turn":
        notes = {"clocks": message["game_time_left"], "move": message["time_left"]}
        notes["increment"] = message["increment"]
        answer = {"type": "move", "id": message["id"], "move": "-", "notes": notes}
        print(json.dumps(answer), flush=True)
"""


def match(folder, bot, **keys):
    (folder / "bot.py").write_text(SLEEPER)
    bot = {"name": "mine", "use": f"{folder}/bot.py:{bot.pop('use', 'Sleeper')}"} | bot
    rival = {"use": "sharp", "game_time": 100}
    return play(
        {"rules": "classic", "games": 2, "bots": [bot, rival]} | LOCAL | keys, folder / "run"
    )


@pytest.fixture(scope="module")
def overtime(tmp_path_factory):
    keys = {"game_time": 0.2, "overtime": {"points": 100, "per": 0.1, "limit": 60}}
    return match(tmp_path_factory.mktemp("overtime"), {"params": {"nap": 0.55}}, **keys)


def test_the_arithmetic():
    clock = TimeControl(1, 0.5, Overtime(10, 1, 3))
    assert [clock.penalty([us]) for us in (10**6, 10**6 + 1, 2 * 10**6, 2 * 10**6 + 1)] == [
        0,
        10,
        10,
        20,
    ]
    times = [1_200_000, 0, 0]  # the increments make up for it, but the period was begun
    assert (clock.left_us(times), clock.penalty(times)) == (1_300_000, 10)
    assert not clock.has_run_out([4 * 10**6]) and clock.has_run_out([4 * 10**6, 500_001])
    assert TimeControl(1).has_run_out([10**6 + 1]) and not TimeControl(1).penalty([10**7])


def test_a_bot_has_the_configs_clock_or_its_own():
    bots = ["sharp", {"use": "basic", "game_time": 9, "overtime": "Forfeit", "move_time": 1}]
    keys = {"game_time": 2.5, "increment": 0.05, "overtime": {"points": 10, "per": 60}}
    config = load_config(keys | {"bots": [*bots, {"use": "better", "game_time": None}]})
    assert [(entry.clock, entry.move_time) for entry in config.entries] == [
        (TimeControl(2.5, 0.05, Overtime(10, 60, 600)), None),
        (TimeControl(9, 0.05), 1),
        (None, 10),
    ]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"increment": 1}, "`increment` goes with `game_time`"),
        ({"bots": ["sharp", {"use": "basic", "overtime": {"points": 1, "per": 1}}]}, "goes with"),
        ({"game_time": 1, "overtime": 10}, "write `forfeit`, or its cost"),
        ({"game_time": 1, "overtime": {"points": 10}}, "per"),
        ({"game_time": 0}, "0.001"),
        ({"clock": 5}, "`game_time`"),
    ],
)
def test_a_bad_clock_is_named(keys, said):
    with pytest.raises(arena.InputError, match=said):
        load_config({"bots": ["sharp", "basic"]} | keys)


@pytest.mark.parametrize("kind", ["Sleeper", "Batched", "command"])
def test_every_kind_of_bot_sees_all_clocks(tmp_path, kind):
    bot = {"use": kind, "params": {"batch": 1 + (kind == "Batched")}}
    if kind == "command":
        (tmp_path / "p.py").write_text(PROGRAM)
        bots = [
            {"name": "mine", "command": [sys.executable, str(tmp_path / "p.py")]},
            {"use": "sharp", "game_time": 100},
        ]
    keys = {"bots": bots} if kind == "command" else {}
    run = match(tmp_path, bot, game_time=30, increment=2, **keys)
    for row in run.games.to_pylist():
        left = [30.0 if name == "mine" else 100.0 for name in row["bots"]]
        for move in (move for move in run.moves.to_pylist() if move["game"] == row["game"]):
            if row["bots"][seat := move["seat"]] == "mine":
                seen = json.loads(move["notes"])
                assert seen["clocks"][1 - seat] == pytest.approx(left[1 - seat], abs=1e-5)
                assert left[seat] - 10 < seen["clocks"][seat] < left[seat]
                assert 0 < seen["move"] < left[seat] and seen["increment"] == 2
            left[seat] += 2 - move["think_us"] / 1e6
        assert row["penalties"] == [0, 0]


def test_overtime_that_costs_nothing_is_counted_too(tmp_path):
    keys = {"game_time": 0.1, "overtime": {"points": 0, "per": 60}}
    uses = match(tmp_path, {"params": {"nap": 0.3}}, **keys).ratings["time_use"]
    assert (uses["mine"]["overtime_games"], uses["mine"]["penalty_per_game"]) == (2, 0)
    assert uses["sharp"]["overtime_games"] == 0


def test_overtime_is_in_the_scores_and_in_all_that_tells_of_them(overtime, tmp_path):
    for row in overtime.games.to_pylist():
        seat = row["bots"].index("mine")
        cost = 100 * ceil((row["think_us"][seat] - 200_000) / 100_000)
        assert row["penalties"][seat] == cost >= 400 and row["places"][seat] == 2
        own = [
            m for m in overtime.moves.to_pylist() if (m["game"], m["seat"]) == (row["game"], seat)
        ]
        assert row["scores"][seat] == sum(m["score"] for m in own) + row["adjustments"][seat] - cost
        assert json.loads(own[-1]["notes"])["move"] == 0
        assert f"Overtime cost mine {cost:,} points." in replay(overtime, row["game"])
        (path := tmp_path / "game.gcg").write_text(text := replay(overtime, row["game"], "--gcg"))
        record = arena.read_gcg(path)
        assert f" (time) -{cost} " in text.splitlines()[-1] and not record.problems
        assert record.scores[0] - record.scores[1] == row["scores"][0] - row["scores"][1]
    use = overtime.ratings["time_use"]["mine"]
    assert (use["overtime_games"], use["time_losses"]) == (2, 0) and use["seconds_per_game"] > 0.5
    assert "In overtime" in cli("rate", overtime.path).stdout
    assert "Overtime, as well" in cli("analyze", overtime.path, "--workers", 1).stdout
    assert "On the clock" in (overtime.path / "report.html").read_text()


def test_verify_works_the_penalties_out_again(overtime, tmp_path):
    assert cli("verify", overtime.path).exit_code == 0
    forged = shutil.copytree(overtime.path, tmp_path / "run")
    for shard in shards(forged):
        shard.unlink()
    column = overtime.moves.schema.get_field_index("think_us")
    quick = overtime.moves.set_column(column, "think_us", pa.array([1] * len(overtime.moves)))
    write_shards(forged, 9, [Shard.of(overtime.games, quick)])
    assert "`hash` is" in cli("verify", forged).stdout


@pytest.mark.parametrize(
    ("kind", "nap", "games"), [("Sleeper", 0.25, 10), ("Sleeper", 600, 2), ("Batched", 600, 2)]
)
@pytest.mark.long
def test_a_seat_that_runs_out_loses_on_time(tmp_path, kind, nap, games):
    params = {"nap": nap, "batch": 1 + (kind == "Batched")}
    run = match(tmp_path, {"use": kind, "params": params}, game_time=0.2, games=games)
    for row in run.games.to_pylist():
        seat = row["bots"].index("mine")
        assert (row["forfeit_seat"], row["places"][seat], row["turns"][seat]) == (seat, 2, 2)
    use = run.ratings["time_use"]["mine"]
    assert (use["time_losses"], use["seconds_per_game"]) == (games, pytest.approx(0.2))
    assert "mine lost on time after" in replay(run, row["game"])
    assert cli("verify", run.path).exit_code == 0


@pytest.mark.long
def test_the_clock_is_part_of_who_played(overtime, tmp_path):
    other = match(tmp_path, {"params": {"nap": 0.55}}, game_time=60, seed=2)
    found = arena.rate(overtime, other)
    assert sorted(each["called"][0] for each in found["versions"]) == ["mine", "mine", "sharp"]
    with pytest.raises(arena.InputError, match="its clock is 61 s, not 60 s"):
        match(tmp_path, {"params": {"nap": 0.55}}, game_time=61, seed=2)
    borrowed = load_config({"bots": [f"{other.path}:mine", "sharp"]}).entries
    assert [entry.clock for entry in borrowed] == [TimeControl(60), None]
    assert arena.resume(other.path).digest == other.digest


@pytest.mark.parametrize(("seconds", "increment"), [(0.05, 0), (2.5, 0), (2.5, 0.05), (0.1, 1)])
def test_champion_shares_out_its_time_and_keeps_some_back(seconds, increment):
    game, left, spent = arena.Game("classic", seed=3), seconds, 0
    while not game.over:
        if game.mover == 0:
            view = show_clocks(game.view(), Clocks([left, inf], increment, inf))
            spent += (taken := seconds_for_move(view, 0.5))
            assert left - taken > 0.035
            left += increment - taken
        game.play(game.view().best_move())
    assert spent > (seconds - 0.05) / 2
