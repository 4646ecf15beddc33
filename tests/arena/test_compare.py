"""`arena compare`."""

import json

import numpy as np
import pytest

import arena
from arena.stats import ByUnit, difference
from tests.arena.small_runs import cli, play


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    found = []
    for bonus in (50, 500):
        folder = tmp_path_factory.mktemp("rules")
        (folder / "r.yaml").write_text(f"name: '[b]{bonus}'\nextends: classic\nbonus: {bonus}")
        keys = {"rules": "r.yaml", "luck": bonus == 50}
        found.append(play(folder, bots=["sharp"], format="self_play", games=60, **keys))
    return found


def test_figures_are_those_of_each_run_and_a_real_change_is_marked(runs):
    first, second = json.loads(cli("compare", *(run.path for run in runs), "--json").stdout)["runs"]
    own = runs[0].ratings
    assert arena.compare(*runs)["runs"] == [first, second]
    assert first["figures"]["turns"] == own["self_play"]["turns"]["value"]
    assert first["figures"]["first_move_wins"] + 0.5 == pytest.approx(
        own["self_play"]["seat_win_rates"][0]["value"]
    )
    assert first["figures"]["luck_share"] == pytest.approx(own["luck"]["luck_share"])
    assert "luck_share" not in second["figures"] and not first["differences"]
    assert second["differences"]["score"]["low"] > 200
    assert (
        second["differences"]["stall_rate"]["low"] < 0 < second["differences"]["stall_rate"]["high"]
    )
    text = cli("compare", *(run.path for run in runs)).stdout
    assert "[b]500" in text and next(
        line for line in text.splitlines() if "Score" in line
    ).endswith("*")


@pytest.mark.parametrize("shared", [0, 100, 200])
def test_a_difference_covers_95_percent_however_many_deals_the_runs_share(shared):
    random, held = np.random.default_rng(shared), 0
    for _ in range(1000):
        deals, keys = random.normal(size=400), (np.arange(200), np.arange(200) + 200 - shared)
        sides = [ByUnit(k, np.ones(200), deals[k] + 0.3 * random.normal(size=200)) for k in keys]
        gap = difference(*sides, is_share=False)
        held += gap.low < 0 < gap.high
    assert 930 <= held <= 970


def test_only_self_play_runs_compare(runs, tmp_path):
    match = play(tmp_path, bots=["sharp", "basic"], games=2)
    for paths, message in (([match.path], "not a self-play run"), ([runs[0].path], "two or more")):
        error = cli("compare", runs[0].path, *paths).exception
        assert isinstance(error, arena.InputError) and message in str(error)
