import json
import statistics

import numpy as np
import pytest

import arena
from arena.studies import compare_saved, read_saved
from arena.studies.bench import measuring
from bots.sharp import Sharp
from tests.support import cli

SMALL = ["--rules", "lexio", "--games", 10, "--workers", 1]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("bench") / "saved.json"
    assert json.loads(cli("bench", *SMALL, "--json", path).stdout) == json.loads(path.read_text())
    return path


def test_the_times_of_a_generator_on_a_made_up_clock(monkeypatch):
    game, positions = arena.Game("lexio"), []
    while not game.over:
        positions.append(game.cgp())
        game.play(Sharp().choose(game.view()))
    # Turn n takes n + 1 µs, but turn 3 takes 900. Each first pass is also held up at turn 5.
    micros = [900 if turn == 3 else turn + 1 for turn in range(len(positions))]
    unlucky = [taken + 5000 * (turn == 5) for turn, taken in enumerate(micros)]
    readings = (reading for taken in 2 * (unlucky + micros) for reading in (0, 1000 * taken))
    monkeypatch.setattr(measuring, "perf_counter_ns", lambda: next(readings))
    for times in measuring.time_generators(game.rules, game.lexicon, 1).values():
        assert (times["median_us"], times["worst_us"]) == (statistics.median(micros), 900)
        percentiles = statistics.quantiles(micros, n=100, method="inclusive")
        assert times["p99_us"] == pytest.approx(percentiles[-1], abs=0.1)
        assert [slow["cgp"] for slow in times["slowest"]] == [positions[n] for n in (3, -1, -2)]


@pytest.mark.long
def test_a_change_counts_only_when_it_stands_out_from_the_scatter(saved):
    before, current = read_saved(saved), json.loads(saved.read_text())
    costs, random = current["results"][0]["costs"], np.random.default_rng(0)

    def alarms(slower, scatter):
        for _ in range(400):
            for name, key in zip(costs, before, strict=False):
                before[key], now = random.lognormal(0, scatter, (2, len(costs[name])))
                costs[name] = list(slower * now)
            yield any(
                each.is_clear and each.worse_by > 10 for each in compare_saved(before, current)
            )

    assert (
        sum(alarms(1, 0.5)) <= 20 and sum(alarms(1.2, 0.05)) >= 396 and not any(alarms(0.5, 0.05))
    )
    current["results"][0]["identity"] = "other"
    with pytest.raises(arena.InputError, match="other rules"):
        compare_saved(before, current)


@pytest.mark.long
def test_a_regression_exits_1(saved, tmp_path):
    (tmp_path / "lean.json").write_text(
        saved.read_text().replace('"driver": ', '"driver": 1, "x": ')
    )
    done = cli("bench", *SMALL, "--compare", tmp_path / "lean.json", expect=1)
    assert "lexio: driver MB: 1 to" in done.stderr and "Slowest for best play" in done.stdout
