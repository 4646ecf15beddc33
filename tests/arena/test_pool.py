"""Matches on warm workers, and what a notebook needs."""

import linecache
import subprocess
import sys

import psutil
import pytest

import arena
from arena.store import Writer
from arena.studies import verify_run
from arena.tournament import dispatch
from tests.support import DATA, stored

MATCH = {"bots": ["sharp", "better"], "games": 20}
CELL = """
import arena
WORTH = {"?": 20}
def best(view): return view.top(1, WORTH)
class Mine(arena.Bot):
    def choose(self, view): return (best(view) or ["-"])[0]
"""


@pytest.fixture(scope="module")
def pool():
    with arena.Pool(backend="local", workers=2) as pool:
        yield pool


def runners(pool):
    return {runner.process.pid for runner in pool._workers._backend._runners.values()}


def test_matches_share_workers_and_leave_no_folder_unless_asked(pool, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    held, first = pool.run(MATCH), runners(pool)
    assert held.path is None and not list(tmp_path.iterdir()) and "path" not in held.ratings
    other = pool.run(MATCH, rules="classic", seed=2)
    kept = pool.run(MATCH, "run")
    assert runners(pool) == first
    assert (
        held.digest == kept.digest == arena.run(MATCH, "plain", debug=True).digest != other.digest
    )
    assert held.ratings["head_to_head"] == kept.ratings["head_to_head"]
    assert len(list(held.positions())) == len(held.moves) == len(kept.moves)
    assert (tmp_path / "run" / "report.html").is_file()
    assert arena.rate(held, "run", [pool.run(MATCH, seed=5)])["games"] == 40
    assert arena.rate("run", anchor="better")["anchor"] == "better"


def test_games_left_over_from_a_stopped_test_never_reach_the_next_match(pool):
    expected = pool.run(MATCH).digest
    for _ in range(3):
        test = pool.run({"bots": ["sharp", "basic"], "format": "sprt", "sprt": {"elo1": 60}})
        assert test.ratings["sprt"]["verdict"] == "H1"
        assert pool.run(MATCH).digest == expected


@pytest.mark.long
def test_a_long_study_leaks_no_files_or_processes(pool):
    def held():
        pool.run({"bots": ["sharp", f"{DATA}/misbehaving.py:Talker"], "games": 8})
        pool.run(MATCH)
        return max(psutil.Process(pid).num_fds() for pid in runners(pool))

    before = held()
    assert max(held() for _ in range(4)) < before + 20


def test_a_failed_match_says_why_and_the_next_one_plays(pool, tmp_path):
    (tmp_path / "bot.py").write_text("class Bad:\n    def choose(self, view): 1 / 0")
    with pytest.raises(arena.InputError, match='unknown param "tip"'):
        pool.run({"bots": ["sharp", {"use": "better", "params": {"tip": 2}}]})
    with pytest.raises(arena.RunError, match="ZeroDivisionError"):
        pool.run({"bots": ["sharp", f"{tmp_path}/bot.py:Bad"]})
    assert len(pool.run(MATCH).games) == 20


def test_a_class_with_no_file_plays_is_kept_and_sees_later_edits(pool, tmp_path):
    cells = {"__name__": "a_notebook"}
    exec(CELL, cells)
    first = pool.run(MATCH | {"bots": [cells["Mine"], "sharp"]}, tmp_path / "run")
    cells["WORTH"]["?"] = -20
    edited = pool.run(MATCH | {"bots": [cells["Mine"], "sharp"]})
    kept = pool.run(MATCH | {"bots": [f"{tmp_path}/run:Mine", "sharp"]})
    assert kept.digest == first.digest != edited.digest
    assert first.ratings["faults"] == {"Mine": 0, "sharp": 0}
    cells["WORTH"]["lock"] = pool._turn
    with pytest.raises(arena.InputError, match="Mine cannot be sent to the workers"):
        pool.run({"bots": [cells["Mine"], "sharp"]})


def test_a_run_shows_as_a_table_and_names_stay_text(pool):
    html = pool.run(MATCH | {"bots": ["sharp", {"name": "<b>", "use": "basic"}]})._repr_html_()
    assert html.count("<tr>") == 3 and "&lt;b&gt;" in html and "<b>" not in html


def test_bad_options_and_a_closed_pool_are_refused():
    with pytest.raises(arena.InputError, match="backend"):
        arena.Pool(backend="cloud")
    with arena.Pool() as closed:
        pass
    with pytest.raises(arena.RunError, match="closed"):
        closed.run(MATCH)


@pytest.mark.long
def test_shards_that_workers_encode_hold_the_same_games(pool, tmp_path, monkeypatch):
    (tmp_path / "r.yaml").write_text("extends: classic\nboard: [.., ..]")
    quick = MATCH | {"rules": str(tmp_path / "r.yaml"), "games": 6000}
    encoded, add_shard = [], Writer.add_shard
    monkeypatch.setattr(Writer, "add_shard", lambda *call: (encoded.append(1), add_shard(*call)))
    monkeypatch.setattr(dispatch, "_SOONEST", (60, 60))
    monkeypatch.setattr(dispatch, "_LATEST", 60)
    run = pool.run(quick, tmp_path / "run")
    assert encoded and run.digest == pool.run(quick).digest and len(run.games) == 6000
    findings = verify_run(stored(run))
    assert (findings.games, findings.failed, findings.damaged) == (6000, {}, [])


def test_a_notebook_can_give_rules_as_a_dict_and_sees_its_cells_lines_in_a_traceback(
    pool, tmp_path
):
    source = "class Late:\n  def choose(self, view): return 1 / 0 if 'Q' in view.rack else '-'\n"
    linecache.cache["<cell>"] = (0, None, source.splitlines(True), "<cell>")
    exec(compile(source, "<cell>", "exec"), cells := {"__name__": "a_notebook"})
    config = {"rules": {"extends": "classic", "bonus": 7}, "bots": [cells["Late"], "sharp"]}
    run = pool.run(config, tmp_path / "run", games=60)
    assert "return 1 / 0 if" in run.games["forfeit_reason"].drop_null()[0].as_py()
    assert arena.resume(run.path, debug=True).rules.bonus == 7
    with pytest.raises(arena.InputError, match="give the class Late, and not an instance"):
        pool.run({"bots": [cells["Late"](), "sharp"]})


def test_no_progress_widget_is_looked_for():
    code = "import sys, arena.output.progress; sys.exit('tqdm.auto' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
