"""A bot on rules that nothing is shipped for, with an empty cache and a short clock."""

import json
import re

import pytest

import arena
from engine.files import cache_path
from tests.support import ROOT, cli

WARY = re.search(r"```python\n(.*?)```", (ROOT / "docs/simulation.md").read_text(), re.S)[1]
# It asks for nothing on any rack that its trial deals.
LATE = """
from arena import Bot

class Late(Bot):
    def choose(self, view):
        if view.rack == {rack!r}:
            view.note(blank=view.leaves.value("?"), time=view.time_left)
        return (view.top(1) or ["-"])[0]
"""


@pytest.fixture
def match(tmp_path, monkeypatch):
    """Small rules, so that the course is short, and a cache that has all but what is learnt."""
    (cache := tmp_path / "cache").mkdir()
    for part in cache_path().iterdir():
        if part.name != "learnt":
            (cache / part.name).symlink_to(part)
    monkeypatch.setenv("ARENA_CACHE_DIR", str(cache))
    (tmp_path / "rules.yaml").write_text("extends: classic\ntiles: derived\nletters: 32\nblanks: 1")

    def match(source, name):
        (tmp_path / "bot.py").write_text(source)
        (tmp_path / "match.yaml").write_text(
            f"{{rules: rules.yaml, games: 4, move_time: 0.5, bots: [sharp, 'bot.py:{name}']}}"
        )
        done = cli("run", "match.yaml", "--backend=local", "--workers=2", "--out=run", cwd=tmp_path)
        run = arena.open_run(tmp_path / "run")
        assert run.games["faults"].to_pylist() == [[0, 0]] * 4 and "cut short" not in done.stderr
        return run, done.stderr

    return match


@pytest.mark.long
def test_the_bot_of_the_docs_is_taught_before_the_run(match):
    _, said = match(WARY, "Wary")
    assert said.count("Learning what racks") == said.count("Learning what moves") == 1
    assert said.rindex("Learning") < said.index("Playing")


@pytest.mark.long
def test_a_bot_that_first_asks_in_a_game_plays_that_game_again(match, tmp_path):
    rack = arena.Game(tmp_path / "rules.yaml", seed=1, deal=1).rack
    run, said = match(LATE.format(rack=rack), "Late")
    assert said.count("Learning what racks") == 1 and said.index("Playing") < said.index("Learning")
    (notes,) = map(json.loads, run.moves["notes"].drop_null().to_pylist())
    assert notes["blank"] > 0 and notes["time"] > 0
