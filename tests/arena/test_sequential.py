"""A run with `format: sprt`."""

import shutil

import pytest

import arena
from tests.support import cli, hashes

CONFIG = "format: sprt\nsprt: {elo0: 0, elo1: 30}\nbots: [sharp, {use: better, params: {top: 2}}]"


@pytest.fixture(scope="module")
def decided(tmp_path_factory):
    path = tmp_path_factory.mktemp("sprt") / "c.yaml"
    path.write_text(CONFIG)
    return arena.run(path, path.with_name("run"), backend="local", workers=2)


def test_it_stops_at_the_same_deal_however_it_is_played(decided, tmp_path):
    sprt = decided.ratings["sprt"]
    assert sprt["verdict"] == "H1"
    assert sorted(hashes(decided, "sharp")) == [
        (d, s) for d in range(sprt["pairs"]) for s in (0, 1)
    ]
    assert set(decided.moves["game"].to_pylist()) == set(decided.games["game"].to_pylist())
    config = decided.path.with_name("c.yaml")
    capped = arena.run(config, tmp_path, games=2 * sprt["pairs"] - 2, debug=True)
    assert capped.ratings["sprt"]["verdict"] == "undecided"
    assert arena.run(config, tmp_path, debug=True).digest == decided.digest


def test_a_gap_in_its_games_is_filled(decided, tmp_path):
    shutil.copytree(decided.path, tmp_path / "run")
    min((tmp_path / "run" / "games").iterdir()).unlink()
    assert arena.resume(tmp_path / "run", debug=True).digest == decided.digest


def test_it_ends_on_a_sentence_and_can_set_the_exit_code(decided):
    done = cli("rate", decided.path, "--require", "H1", "--max-faults", 0)
    assert done.stdout.splitlines()[-1].startswith("sharp is stronger than better")
    assert "verdict is H1" in cli("rate", decided.path, "--require", "H0", expect=1).stderr
