import json

import pytest

import arena
from arena.bench._compare import compare, read_saved
from tests.support import cli

SMALL = ["--rules", "lexio", "--games", 10, "--workers", 1]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("bench") / "saved.json"
    assert json.loads(cli("bench", *SMALL, "--json", path).stdout) == json.loads(path.read_text())
    return path


def test_the_slowest_positions_can_be_read_back(saved):
    (result,) = json.loads(saved.read_text())["results"]
    for times in result["generators"].values():
        assert (
            times["median_us"] <= times["p99_us"] <= times["worst_us"] == times["slowest"][0]["us"]
        )
        assert arena.Position.from_cgp(times["slowest"][0]["cgp"], "lexio").rack


def test_each_figure_is_judged_in_its_own_direction(saved):
    current = json.loads(saved.read_text())
    current["results"][0]["scaling"][0]["games_per_second"] /= 2
    current["results"][0]["generators"]["all"]["median_us"] /= 2
    current["results"][0]["peak_memory_mb"]["driver"] *= 2
    changes = compare(read_saved(saved), current)
    assert [round(change.worse_by) for change in changes if change.worse_by] == [50, -50, 100]
    current["results"][0]["identity"] = "other"
    with pytest.raises(arena.InputError, match="other rules"):
        compare(read_saved(saved), current)


def test_a_regression_exits_1(saved, tmp_path):
    (tmp_path / "lean.json").write_text(
        saved.read_text().replace('"driver": ', '"driver": 1, "x": ')
    )
    done = cli("bench", *SMALL, "--compare", tmp_path / "lean.json", expect=1)
    assert "lexio: driver MB: 1 to" in done.stderr and "Slowest for best play" in done.stdout
