"""Whole runs: what is played, what is stored, and that it repeats."""

import json
import os
import pty
import re
import subprocess
import termios
from collections import Counter

import pytest

import arena
from tests.support import ARENA, DATA, LOCAL, ROOT, cli, cli_json, play, stored

CONFIG = f"""
games: 40
check: 0.05
bots: [basic, sharp, '{DATA}/misbehaving.py:Dicey', '{DATA}/misbehaving.py:Talker']
"""


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    path = tmp_path_factory.mktemp("tournament") / "c.yaml"
    path.write_text(CONFIG)
    return path


@pytest.fixture(scope="module")
def run(config):
    return arena.run(config, config.with_name("run"), backend="local", workers=2)


def check_tags(run):
    log = (run.path / "run.log").read_text()
    for row in run.games.to_pylist():
        if "Talker" in row["bots"]:
            rack = stored(run).deal(row).racks[row["bots"].index("Talker")]
            for how in ("printed", "INFO logged", "written"):
                assert log.count(f"[game {row['game']}] {how} {rack}\n") == 1


def test_the_folder_holds_what_the_docs_say(run):
    names = {path.name for path in run.path.iterdir()} - {".lock"}
    assert names == {
        "manifest.json",
        "games",
        "moves",
        "ratings.json",
        "report.html",
        "run.log",
        "bots",
    }
    assert json.loads((run.path / "ratings.json").read_text()) == run.ratings
    assert Counter(map(frozenset, run.games["bots"].to_pylist())).most_common()[-1][1] == 40
    assert (len(run.games), run.manifest["format_version"]) == (240, 3)
    assert run.ratings["positions_checked"] == pytest.approx(0.05 * len(run.moves), abs=2)


def test_a_games_rows_agree_with_playing_it(run):
    row, moves = stored(run).find(run.games["game"][0].as_py()[:10])
    game = arena.Game(seed=1, deal=row["deal"])
    for turn, move in enumerate(moves):
        seat, parsed = game.mover, game.parse(move["move"])
        assert (move["turn"], move["seat"], move["rack"]) == (turn, seat, game.rack)
        assert (move["score"], move["words"]) == (parsed.score, game.words(parsed))
        game.play(parsed)
        assert Counter(game.racks[seat] + parsed.used) == Counter(move["rack"] + move["drawn"])
    assert {key: row[key] for key in game.result._fields} == json.loads(
        json.dumps(game.result._asdict())
    )
    assert row["think_us"] == [sum(m["think_us"] for m in moves[seat::2]) for seat in (0, 1)]


def test_what_bots_say_is_tagged_with_its_game(run):
    check_tags(run)


@pytest.mark.long
def test_ray_gives_the_same_games_and_logs_from_a_folder_with_a_bots_package(run, config, tmp_path):
    (tmp_path / "bots").mkdir()
    (tmp_path / "bots" / "__init__.py").write_text("raise ImportError('the wrong bots')")
    done = cli("run", config, "--workers", 1, "--json", cwd=tmp_path)
    found = json.loads(done.stdout)
    assert found["digest"] == run.digest
    assert "\r" not in done.stderr  # no progress bar off a terminal
    check_tags(arena.open_run(tmp_path / found["path"]))


@pytest.mark.long
def test_bots_on_ray_keep_the_priority_of_the_command(tmp_path):
    (tmp_path / "bot.py").write_text(
        "import os, arena\n"
        "class Polite(arena.Bot):\n"
        "    def choose(self, view):\n"
        "        view.note(nice=os.nice(0))\n"
        "        return '-'"
    )
    (tmp_path / "c.yaml").write_text("{format: self_play, games: 1, bots: ['bot.py:Polite']}")
    cli("run", "c.yaml", "--workers", 1, "--out", "r", cwd=tmp_path, preexec_fn=lambda: os.nice(1))
    notes = arena.open_run(tmp_path / "r").moves["notes"].to_pylist()
    assert {json.loads(note)["nice"] for note in notes} == {min(os.nice(0) + 1, 19)}


@pytest.mark.long
def test_debug_gives_the_same_games_and_shows_a_bar_on_a_terminal(run, config, tmp_path):
    ours, theirs = pty.openpty()
    command = [*ARENA, "run", config, "--debug", "--json", "--out", tmp_path]
    termios.tcsetwinsize(theirs, (24, 80))
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:
            pass
        assert json.load(process.stdout)["digest"] == run.digest
    assert re.search(rb"/240 games, +[\d.]+ games/s, \d\d:\d\d left", shown)


def test_the_main_tournament_keeps_its_games_and_its_order(tmp_path):
    run = arena.run(ROOT / "configs" / "round_robin.yaml", tmp_path, games=200, debug=True)
    sharp, better, basic = run.ratings["ratings"]
    assert [sharp["name"], better["name"], basic["name"]] == ["sharp", "better", "basic"]
    assert basic["high"] < better["low"] < better["high"] < sharp["elo"] == 0
    assert run.digest == "e70de68b0ffad159"


def test_a_bot_against_its_copy_scores_exactly_half(tmp_path):
    bots = [{"name": name, "use": f"{DATA}/misbehaving.py:Dicey"} for name in "ab"]
    run = arena.run({"games": 30, "bots": bots}, tmp_path, debug=True)
    assert [(r["win_rate"], r["mean_spread"]) for r in run.ratings["ratings"]] == [(0.5, 0)] * 2


def test_growing_a_run_plays_only_what_is_missing(tmp_path):
    small = {"games": 6, "bots": ["sharp", "basic"]}
    large = {"games": 10, "bots": ["random", "basic", "sharp"]}
    first = {
        p: p.read_bytes() for p in arena.run(small, tmp_path / "a", debug=True).path.glob("*/*")
    }
    grown = arena.run(large, tmp_path / "a", debug=True)
    assert grown.manifest["played"]["games"] == 30
    assert all(path.read_bytes() == content for path, content in first.items())
    assert grown.digest == arena.run(large, tmp_path / "b", debug=True).digest
    pooled = cli_json("rate", tmp_path / "a", tmp_path / "b", "--anchor", "basic")
    assert (pooled["games"], pooled["digest"], pooled["ratings"][1]["elo"]) == (30, grown.digest, 0)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 2}, "`seed` is 2"),
        ({"move_time": 1}, 'the `move_time` of "sharp"'),
        ({"rules": "lexio"}, "the rules"),
        ({"bots": ["sharp", "better"]}, '"basic" is missing'),
        ({"bots": ["sharp", {"use": "basic", "params": {"top": 9}}]}, '"basic" has changed'),
        ({"bots": ["random", "sharp", "basic"], "format": "gauntlet"}, "no longer meet"),
    ],
)
def test_a_run_never_overwrites_another(tmp_path, change, cause):
    config = {"games": 2, "bots": ["sharp", "basic"]}
    arena.run(config, tmp_path, debug=True)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    with pytest.raises(arena.InputError, match=cause):
        arena.run(config | change, tmp_path, debug=True)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_runs_get_folders_of_their_own_and_no_other_folder_is_taken(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = {"name": "../x", "games": 2, "bots": ["sharp", "basic"]}
    paths = {arena.run(config, debug=True).path for _ in range(2)}
    assert (
        paths == {path.relative_to(tmp_path) for path in tmp_path.glob("runs/*")}
        and len(paths) == 2
    )
    with pytest.raises(arena.InputError, match="exists and is not a run"):
        arena.run(config, tmp_path, debug=True)


def test_four_seats(tmp_path):
    config = {
        "rules": "lexio",
        "players": 4,
        "games": 48,
        "bots": ["random", "basic", "better", "sharp"],
    }
    run = arena.run(config, tmp_path, debug=True)
    assert [bot["name"] for bot in run.ratings["ratings"]] == config["bots"][::-1]
    assert "All 48 games" in cli("verify", tmp_path).stdout


def test_self_play_reads_back_as_positions(tmp_path):
    run = arena.run({"format": "self_play", "games": 5, "bots": ["sharp"]}, tmp_path, debug=True)
    assert sorted(run.games["deal"].to_pylist()) == list(range(5)) and "self_play" in run.ratings
    samples, scores = list(run.positions()), {r["game"]: r["scores"] for r in run.games.to_pylist()}
    assert [view.rack for view, _, _ in samples] == run.moves["rack"].to_pylist()
    for view, move, outcome in samples:
        if move.kind == "play":
            assert (move, move.score) == (view.top(1)[0], view.top(1)[0].score)
        spread = scores[outcome.game][view.seat] - scores[outcome.game][1 - view.seat]
        assert (outcome.spread, outcome.win) == (spread, (spread > 0) + (spread == 0) / 2)


def test_no_instance_holds_two_seats_and_hooks_see_the_end(tmp_path):
    (tmp_path / "bot.py").write_text(
        "class B:\n"
        "    def game_start(self, view): self.seat = view.seat\n"
        "    def choose(self, view): assert self.seat == view.seat; return '-'\n"
        "    def game_over(self, result): print('RACKS', *result.racks)\n"
    )
    config = {"format": "self_play", "games": 1, "bots": [f"{tmp_path}/bot.py:B"]}
    (row,) = play(config | LOCAL, tmp_path / "run").games.to_pylist()
    assert row["ending"] == "stalled"
    assert (tmp_path / "run/run.log").read_text().count(f"RACKS {' '.join(row['racks'])}") == 2


def test_the_sampled_check_can_fail(tmp_path, monkeypatch):
    monkeypatch.setattr(arena.Game, "top", lambda game, k: list(game.plays()[1 : k + 1]))
    with pytest.raises(arena.RunError, match="generators disagree on this position: 13/13/"):
        arena.run({"check": 1, "bots": ["sharp", "basic"]}, tmp_path, debug=True)


def test_a_bot_that_never_worked_can_be_mended_but_not_by_resuming(tmp_path):
    bot, out = tmp_path / "bot.py", tmp_path / "run"
    grown = {"games": 20, "bots": ["sharp", "basic", f"{bot}:B"]}
    arena.run({"games": 20, "bots": ["sharp", "basic"]}, out, debug=True)
    bot.write_text("class B:\n  def choose(self, view): return typo")
    with pytest.raises(arena.RunError, match="forfeited each of its first"):
        arena.run(grown, out, debug=True)
    bot.write_text("class B:\n  def choose(self, view): return '-'")
    with pytest.raises(arena.RunError, match="forfeited each of its first"):
        arena.resume(out, debug=True)
    mended = arena.run(grown, out, debug=True)
    assert mended.digest == arena.run(grown, tmp_path / "clean", debug=True).digest
