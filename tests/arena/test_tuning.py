"""`arena tune`: its searches on known curves, and the whole command."""

import json
import math
import re
import signal
from itertools import product

import numpy as np
import pytest

import arena
from arena.output.tuning import why_missed
from arena.plan import load_config
from arena.stats import Calibration, Estimate, Spsa, expected_score
from arena.store import Level, Step, Tuning, read_tuning
from arena.studies import tune
from tests.support import DATA, LOCAL, Background, cli, cli_json, until

BOT = """
import os, time
class Picky:
    def __init__(self, rank, blank, tag):
        assert type(rank) is int and type(blank) is float and tag == "kept"
        self.rank, self.worth = rank, {"?": blank}

    def choose(self, view):
        time.sleep(0.005 * os.path.exists("gate"))
        return (view.top(self.rank, self.worth) or ["-"])[-1]
"""
CONFIG = """
games: 200
bots:
  - sharp
  - name: mine
    use: bot.py:Picky
    params: {rank: 7, tag: kept}
    tune: {rank: [1, 9], blank: [0.0, 30.0]}
"""


def test_spsa_finds_a_known_peak():
    random, peak, spsa = np.random.default_rng(1), np.array([0.6, 0.4, 0.1, 0.9]), Spsa(200)
    at, results, path = np.array([0.0, 1, 1, 0]), [], []
    for step in range(spsa.steps):
        signs = random.choice([-1.0, 1.0], 4)
        up, down = (np.clip(at + side * spsa.reach(step) * signs, 0, 1) for side in (1, -1))
        gap = 100 * (np.sum((down - peak) ** 2) - np.sum((up - peak) ** 2))
        results.append(random.binomial(200, expected_score(gap)) / 200)
        path.append(at := spsa.advance(at, signs, results))
    assert 100 * np.sum((Spsa.answer(path) - peak) ** 2) < 5


def calibrate(curve, targets, seed, unit=80):
    random, rows = np.random.default_rng(seed), []

    def search(target):
        return Calibration.of(target, [(*row[:3], row[3] == target) for row in rows])

    for step, target in product(range(30), targets):
        at, games = search(target).next_trial(), round(unit * (step + 6))
        rows.append((at, games, random.binomial(games, expected_score(curve(at))) / games, target))
    return [search(target) for target in targets]


@pytest.mark.parametrize("target", [-20, -150, -300])
@pytest.mark.parametrize("flip", [False, True])
def test_calibration_lands_within_10_elo_on_a_bent_curve(target, flip):
    def curve(at):
        return -220 * math.log(1 + 29 * (1 - at if flip else at))

    found = [calibrate(curve, [target], seed)[0] for seed in range(20)]
    assert max(abs(curve(each.estimate()) - target) for each in found) < 10
    assert {each.end_out_of_reach() for each in found} == {None}
    assert calibrate(curve, [80], 1)[0].end_out_of_reach() == flip


@pytest.mark.parametrize("flip", [False, True])
def test_ends_that_both_lose_their_first_games_are_played_until_they_differ(flip):
    def curve(at):
        return -495 - 617 * (1 - at if flip else at) ** 0.4

    found = [calibrate(curve, [-150], seed, unit=1)[0] for seed in range(100)]
    assert {each.direction() for each in found} <= {0, 1 if flip else -1}
    assert max(abs(each.estimate() - flip) for each in found) < 0.05


@pytest.mark.parametrize(
    ("bounds", "trials", "value", "said"),
    [
        ((1.0, 30.0), [(0, 6, 0), (1, 6, 0)], 30, "too few to tell whether 1.0 or 30.0"),
        ((1.0, 30.0), [(0, 99, 0.2), (1, 99, 0)], 30, "was found that reaches -150 Elo. 30 rates"),
        ((1.0, 30.0), [(0, 99, 0.2), (1, 99, 0)], 1, "cannot reach -150 Elo. The nearest is 1,"),
        ((1, 3), [(0, 99, 0.5), (1, 99, 0)], 2, "No whole value .* between 2 and 1"),
        ((1, 5), [(0, 99, 0.5), (1, 99, 0)], 3, "was found that reaches"),
    ],
)
def test_a_miss_claims_only_what_the_games_show(bounds, trials, value, said):
    steps = [Step(at=[at], games=games, result=result) for at, games, result in trials]
    plan = {"bot": "b", "bounds": {"top": bounds}, "start": {}, "games": 600, "luck": False}
    tuning = Tuning(
        **plan, steps=steps, levels=[Level(bot="b", target=-150, params={"top": value})]
    )
    assert re.search(said, why_missed(tuning, 0, Estimate(-500, -600, -400)))


def test_several_targets_each_land_within_10_elo():
    def curve(at):
        return -700 * at**0.6

    targets = [-100, -250, -500]
    found = [[curve(each.estimate()) for each in calibrate(curve, targets, n)] for n in range(30)]
    assert (np.mean(np.abs(np.array(found) - targets) < 10, axis=0) >= 0.85).all()


@pytest.mark.long
def test_a_set_of_levels_comes_from_one_command_ready_to_paste(tmp_path):
    bot = {"name": "easy", "use": "better", "tune": {"top": [1.0, 14.0]}}
    (tmp_path / "c.yaml").write_text(json.dumps({"bots": [bot, "sharp"], "games": 2400} | LOCAL))
    command = ["tune", "c.yaml", "--out", "t", "--target", -400, "--target", 300, "--target", -100]
    done = cli(*command, cwd=tmp_path, expect=1)
    assert "cannot reach +300 Elo" in done.stderr
    hard, beyond, soft = levels = arena.rate(tmp_path / "t")["levels"]
    assert [level["target"] for level in levels] == [-400, 300, -100]
    assert [level["reached"] for level in levels] == [True, False, True]
    assert hard["params"]["top"] > soft["params"]["top"] > beyond["params"]["top"] == 1
    (tmp_path / "p.yaml").write_text(done.stdout[done.stdout.index("bots:") :])
    pasted = {entry.name: entry.params for entry in load_config(tmp_path / "p.yaml").entries}
    assert pasted == {level["name"]: level["params"] for level in levels}
    assert cli(*command, cwd=tmp_path, expect=1).stdout == done.stdout
    assert "it had targets" in cli(*command[:-2], cwd=tmp_path, expect=2).stderr


@pytest.mark.long
def test_a_killed_tuning_goes_on_to_the_same_end_on_another_backend(tmp_path):
    (tmp_path / "bot.py").write_text(BOT)
    (tmp_path / "c.yaml").write_text(CONFIG)
    command = ["tune", "c.yaml", "--backend", "local", "--workers", 1, "--out"]
    whole = cli_json(*command, "whole", cwd=tmp_path)
    assert whole["params"]["rank"] <= 3 and whole["params"]["tag"] == "kept"
    (mine,) = (row for row in whole["ratings"] if row["name"] == "mine")
    assert whole["low"] < whole["elo"] < whole["high"] and abs(whole["elo"] - mine["elo"]) < 30
    assert (whole["tuning_games"], whole["games"]) == (200, 100)
    page = (tmp_path / "whole" / "report.html").read_text()
    assert 'aria-label="rank"' in page and 'aria-label="blank"' in page

    (tmp_path / "gate").touch()
    with Background(*command, "cut", cwd=tmp_path) as cut:
        until(lambda: (found := read_tuning(tmp_path / "cut")) and found.steps)
        cut.process.send_signal(signal.SIGKILL)
    (tmp_path / "gate").unlink()
    with pytest.raises(arena.InputError, match="is being tuned"):
        arena.run(tmp_path / "c.yaml", tmp_path / "cut")
    (tmp_path / "bot.py").write_text(BOT.replace("[-1]", "[0]"))
    with pytest.raises(arena.InputError, match='bot "mine" has changed'):
        tune(load_config(tmp_path / "c.yaml"), tmp_path / "cut", None)
    text = cli("resume", "cut", "--backend", "ray", "--workers", 2, cwd=tmp_path).stdout
    assert read_tuning(tmp_path / "cut") == read_tuning(tmp_path / "whole")
    assert whole["digest"] in text
    pasted = CONFIG.replace("params: {rank: 7, tag: kept}", text.splitlines()[-1])
    (tmp_path / "c.yaml").write_text(pasted)
    assert load_config(tmp_path / "c.yaml").entries[1].params == whole["params"]


@pytest.mark.long
def test_a_target_beyond_the_range_says_so(tmp_path):
    config = {"bots": [{"use": "better", "tune": {"top": [3.0, 9.0]}}, "sharp"], "games": 4000}
    (tmp_path / "c.yaml").write_text(json.dumps(config | LOCAL))
    done = cli("tune", "c.yaml", "--target", 200, "--json", cwd=tmp_path, expect=1)
    found = json.loads(done.stdout)
    assert (found["params"], found["reached"]) == ({"top": 3.0}, False)
    assert found["tuning_games"] < 200 and "cannot reach +200 Elo" in done.stderr


@pytest.mark.parametrize(
    ("keys", "others", "target", "message"),
    [
        ({}, ["sharp"], None, "one bot must have a `tune`"),
        ({"tune": {"top": [1, 5]}}, ["sharp", "basic"], None, "one opponent"),
        ({"tune": {"top": 5}}, ["sharp"], None, "a lowest and a highest number"),
        ({"tune": {"top": [5, 1]}}, ["sharp"], None, "must rise"),
        ({"tune": {"top": [1, 5]}, "params": {"top": 9}}, ["sharp"], None, "outside its range"),
        ({"tune": {"top": [1, 5]}, "params": {"top": 1.5}}, ["sharp"], None, "range is whole"),
        ({"tune": {"top": [0, 5]}}, ["sharp"], None, "at least 1, not 0"),
        ({"tune": {"tip": [1, 5]}}, ["sharp"], None, 'unknown param "tip"'),
        ({"tune": {"top": [1, 5], "x": [0, 1]}}, ["sharp"], -50, "sets one param"),
        ({"tune": {"top": [1, 5]}}, ["sharp"], [-50, -50.0], "given twice"),
        ({"tune": {"top": [1, 5]}}, ["sharp"], math.nan, "-800 to 800"),
    ],
)
def test_bad_input_is_named_and_leaves_no_folder(tmp_path, keys, others, target, message):
    with pytest.raises(arena.InputError, match=message):
        tune(load_config({"bots": [{"use": "better", **keys}, *others]}), tmp_path / "t", target)
    assert not (tmp_path / "t").exists()


def test_a_stored_tuning_stays_readable():
    found = arena.open_run(DATA / "run_tuned").ratings
    assert 1 <= found["params"]["top"] < 3 and found["tuning_games"] == 200
    levels = read_tuning(DATA / "tuning_format_2").levels
    assert [(level.bot, level.target) for level in levels][:1] == [("easy-400", -400)]
