"""`arena analyze`, for runs and for real games."""

import json
import shlex
import shutil

import duckdb
import pytest

import arena
from arena.store import read_grades
from tests.arena.small_runs import MARKUP, cli, faulty_run, play, replay
from tests.support import DATA

PLANTED = """
from bots.keeper import Keeper

class Tired(Keeper):
    def choose(self, view):
        return super().choose(view) if view.bag_size else view.rng.choice(view.plays() or ["-"])

class Shy(Keeper):
    def choose(self, view):
        move = super().choose(view)
        if move == "-" or len(move.placements) < 7:
            return move
        return next((play for play in view.top(500) if len(play.placements) < 7), "-")
"""
THREE = ["sharp", "basic", {"name": MARKUP, "use": "bot.py:Faulty"}]
GCG = """\
#player1 ann Ann
#player2 bob Bob
>ann: AEINRST 8D TRAIN +12 12
>bob: OW H8 .OW +6 6
>ann: AEEQSUV D8 .EVA +7 19
"""


def analyze(*arguments, expect=0):
    result = cli("analyze", *arguments)
    assert result.exit_code == expect, result.exception
    return result.stdout


def by_name(verdict):
    return {bot["name"]: bot for bot in verdict["bots"]}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    bots = ["keeper", "sharp", *({"name": n, "use": f"bot.py:{n}"} for n in ("Tired", "Shy"))]
    run = play(tmp_path_factory.mktemp("planted"), PLANTED, rules="classic", bots=bots, games=10)
    return run, json.loads(analyze(run.path, "--json", "--workers", 1))


def test_planted_weaknesses_are_found_where_they_are(planted):
    run, verdict = planted
    bots = by_name(verdict)
    assert verdict["games"] == 60 and verdict["bots"][0]["name"] == "keeper"
    assert (
        bots["keeper"]["phases"]["middle game"]["high"]
        < bots["sharp"]["phases"]["middle game"]["low"]
    )
    assert bots["Tired"]["phases"]["endgame"]["low"] > bots["keeper"]["loss"]["high"]
    assert bots["Tired"]["phases"]["endgame"]["value"] > 0.75 * bots["Tired"]["loss"]["value"]
    assert bots["Shy"]["kinds"]["missed bingo"]["value"] > 0.9 * bots["Shy"]["loss"]["value"] - 20
    blind_to_leaves = ("poor leave", "should have swapped", "wasted blank")
    lost = sum(bots["sharp"]["kinds"][kind]["value"] for kind in blind_to_leaves)
    assert lost > 0.6 * bots["sharp"]["loss"]["value"]
    for bot in bots.values():
        for parts in (bot["phases"], bot["kinds"]):
            total = sum(part["value"] for part in parts.values())
            assert total == pytest.approx(bot["loss"]["value"], abs=0.01)
    sentence = analyze(run.path, "--bot", "Tired").splitlines()[-1]
    assert sentence.startswith("Tired gives up") and "of them in the endgame." in sentence


def test_mistakes_come_with_a_command_and_can_start_games(planted, tmp_path):
    run, verdict = planted
    worst = verdict["mistakes"][0]
    shown = cli(*shlex.split(worst["command"])[1:]).stdout
    assert worst["best"] in shown and "Equity" in shown
    analyze(run.path, "--save", book := tmp_path / "mistakes.cgp")
    assert worst["cgp"] in book.read_text()
    again = play(tmp_path, rules="classic", bots=["keeper", "sharp"], positions=str(book), games=4)
    assert len(again.games) == 4


def test_duckdb_reads_the_grades_and_the_report_shows_them(planted):
    run, verdict = planted
    query = f"SELECT count(*), sum(loss) FILTER (bot = 'Shy') FROM '{run.path}/grades/*.parquet'"
    shy = by_name(verdict)["Shy"]
    total = pytest.approx(shy["loss"]["value"] * shy["games"], rel=1e-3)
    assert duckdb.sql(query).fetchall() == [(len(run.moves), total)]
    assert verdict["sentence"] in (run.path / "report.html").read_text()


@pytest.mark.long
def test_an_analysis_goes_on_where_it_stopped(planted, tmp_path):
    run, verdict = planted
    shutil.copytree(run.path, copy := tmp_path / "run", ignore=shutil.ignore_patterns("grades"))
    analyze(copy, "--games", 10, "--workers", 1)
    first = {path: path.read_bytes() for path in copy.glob("grades/*.parquet")}
    assert json.loads(analyze(copy, "--json"))["bots"] == verdict["bots"]
    assert all(path.read_bytes() == data for path, data in first.items())
    assert duckdb.sql(f"FROM '{copy}/grades/*.parquet'").shape[0] == len(run.moves)
    assert arena.open_run(copy).digest == run.digest
    next(iter(first)).write_bytes(b"PAR1")
    assert "is damaged. Delete it" in str(cli("analyze", copy).exception)


def test_a_grade_uses_only_what_the_mover_saw(tmp_path):
    """The run knows both racks and the bag. The exported game tells each turn only its own.

    There the mover is always seat 0, so the other seat's samples are dealt in another order.
    """
    run = play(tmp_path, rules="classic", bots=["sharp", "better"], games=2)
    game = run.games["game"][0].as_py()
    (file := tmp_path / "game.gcg").write_text(replay(run, game, "--gcg"))
    stored, real = (
        json.loads(analyze(*what, "--budget", 150, "--json"))["turns"][::2]
        for what in ([run.path, game], [file])
    )
    assert [(t["best"], t["loss"]) for t in stored] == [(t["best"], t["loss"]) for t in real]
    assert len({turn["loss"] for turn in real}) > 2


@pytest.mark.parametrize("config", [{"players": 3, "rules": "lexio", "bots": THREE}, {}])
def test_any_exported_game_reads_back_and_names_stay_text(tmp_path, config):
    run = faulty_run(tmp_path, **config, games=6)
    for row in run.games.to_pylist():
        (file := tmp_path / "game.gcg").write_text(replay(run, row["game"], "--gcg"))
        record = arena.read_gcg(file, run.rules)
        assert not record.problems
        assert record.ending == row["ending"].replace("forfeit", "unfinished")
    assert MARKUP in analyze(run.path, "--workers", 1)
    assert "<img src=x" not in (run.path / "report.html").read_text()


def test_real_games_in_each_command(tmp_path):
    (file := tmp_path / "a game.gcg").write_text(GCG)
    found = json.loads(analyze(file, "--json"))
    assert found["scores"] == [19, 6] and [turn["score"] for turn in found["turns"]] == [12, 6, 7]
    missed, unknown, _ = found["turns"]
    assert missed["kind"] == "missed bingo" and missed["loss"] > 30 and unknown["loss"] is None
    assert "D8 .EVA" in cli("replay", file).stdout
    assert missed["best"] in cli("replay", file, "--turn", 0).stdout
    assert cli("report", file).exit_code == 0 and "TRAIN" in file.with_suffix(".html").read_text()


def test_a_bad_file_is_named_and_the_others_are_graded(tmp_path):
    good, wrong, broken = (tmp_path / f"{name}.gcg" for name in "abc")
    for path, text in ((good, GCG), (wrong, GCG.replace("+7 19", "+8 20")), (broken, GCG + ">x")):
        path.write_text(text)
    assert "b.gcg:5: " in json.loads(analyze(wrong, "--json", expect=1))["problems"][0]
    result = cli("analyze", broken, good, "--json")
    assert result.exit_code == 2 and "c.gcg:6: " in result.stderr
    assert json.loads(result.stdout)["file"] == str(good)


def test_an_earlier_analysts_grades_are_shown_alone_and_then_set_aside(tmp_path):
    shutil.copytree(DATA / "run_graded", copy := tmp_path / "run")
    (old,) = copy.glob("grades/*.parquet")
    content, moves = old.read_bytes(), len(arena.open_run(copy).moves)
    assert cli("report", copy).exit_code == 0
    assert "by an earlier release" in (copy / "report.html").read_text()
    assert json.loads(analyze(copy, "--json"))["games"] == 2
    assert "by an earlier release" not in (copy / "report.html").read_text()
    assert (copy / "grades/analyst-1" / old.name).read_bytes() == content
    query = f"SELECT analyst, count(*) FROM '{copy}/grades/*.parquet' GROUP BY ALL"
    assert duckdb.sql(query).fetchall() == [(2, moves)]
    old.write_bytes(content)
    assert read_grades(copy)["analyst"].to_pylist() == [2] * moves
