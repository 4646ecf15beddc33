"""Large fields: adaptive pairing, fresh deals, anchors, leaving a bot out, and watching a run."""

import json
import signal
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import arena
from arena.plan import load_config
from arena.ratings.fitting import rate
from arena.stats import next_round
from arena.store import StoredRun, read_pulse
from arena.tournament import Manner, play_run, watching
from tests.arena.ratings.synthetic import game, table, tournament
from tests.arena.small_runs import cli, play
from tests.support import DATA, LOCAL, Background, shards, until

TOPS = {"name": "top{top}", "use": "better", "sweep": {"top": [2, 3, 8]}}
FIELD = {"format": "adaptive", "games": 400, "bots": ["sharp", "random", TOPS]}


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    return play(tmp_path_factory.mktemp("field"), **FIELD, anchors={"Sharp": 1500})


def meetings(run):
    return Counter(tuple(sorted(bots)) for bots in run.games["bots"].to_pylist())


def test_adaptive_pairing_spends_its_games_on_close_matches(field):
    found, met = field.ratings, meetings(field)
    assert (found["games"], found["deals"], found["missing"]) == (400, 200, 0)
    assert sum(games for bots, games in met.items() if "random" in bots) < 60
    assert met["top2", "top3"] > 3 * met["sharp", "top8"]
    assert found["places"]["top8"] == [4, 4] and found["ratings"][0]["elo"] == 1500
    text = cli("rate", field.path).stdout
    assert "settled" in text.splitlines()[1] and "+1500" not in text
    assert "settled" in (field.path / "report.html").read_text().partition("<nav>")[0]
    assert cli("verify", field.path).exit_code == 0


@pytest.mark.long
def test_it_repeats_on_other_workers_and_after_losing_games(field, tmp_path):
    again = arena.run(FIELD, tmp_path / "run", backend="local", workers=2)
    assert again.digest == field.digest
    for shard in shards(again.path)[1::3]:
        shard.unlink()
    assert arena.open_run(again.path).ratings["missing"] > 0
    assert arena.resume(again.path, debug=True).digest == field.digest


def test_a_newcomer_gets_its_share_though_the_games_are_spent(tmp_path):
    config = FIELD | {"games": 120}
    before = set(play(tmp_path, **config).games["game"].to_pylist())
    grown = play(tmp_path, **config | {"bots": [*FIELD["bots"], "better"]})
    assert before < set(grown.games["game"].to_pylist()) and not grown.ratings["unconnected"]
    assert sum(games for bots, games in meetings(grown).items() if "better" in bots) >= 16
    assert arena.resume(grown.path, debug=True).digest == grown.digest


@pytest.mark.parametrize("players", [2, 3])
def test_the_best_is_confirmed_on_games_that_did_not_choose_it(tmp_path, players):
    bots = ["basic", "sharp", "random", {"name": "weak", "use": "basic", "params": {"top": 30}}]
    config = {"format": "adaptive", "find": "best", "games": 300, "rules": "classic"}
    best = play(tmp_path, **config, bots=bots, players=players).ratings["best"]
    assert (best["name"], best["confirmed"], best["final"]["games"]) == ("sharp", True, 30)


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("bots", [4, 5, 17])
def test_the_first_round_connects_all_bots(bots, seats):
    tables, _ = next_round(np.zeros((bots, bots)), seats, 0, 20, False, np.random.default_rng(bots))
    assert {len(set(each)) for each in tables} == {seats} and tables.total() <= 20
    reached = {0}
    for _ in range(bots):
        reached |= {bot for each in tables if reached & set(each) for bot in each}
    assert len(reached) == bots


def test_fresh_deals_give_intervals_and_survive_growth(tmp_path, caplog):
    sweep = {"name": "top{top}", "use": "better", "sweep": {"top": list(range(1, 9))}}
    (tmp_path / "shared").mkdir()
    play(tmp_path / "shared", bots=[sweep], games=2)
    assert "All 28 tables play the same deal" in caplog.text
    small = play(tmp_path, bots=[sweep], games=2, deals="fresh")
    assert small.ratings["deals"] == 28 and not small.ratings["ratings"][3]["bound"]
    hashes = set(small.games["hash"].to_pylist())
    grown = play(tmp_path, bots=["basic", sweep], games=4, deals="fresh")
    assert grown.ratings["deals"] == 72 and hashes < set(grown.games["hash"].to_pylist())
    with pytest.raises(arena.InputError, match="the run's tables play fresh deals"):
        play(tmp_path, bots=["basic", sweep], games=4)


@pytest.mark.parametrize(
    ("kind", "players", "bots"),
    [("round_robin", 4, 5), ("gauntlet", 3, 4), ("adaptive", 2, 4), ("sprt", 2, 2)],
)
def test_a_contest_gives_each_game_its_own_deal(tmp_path, kind, players, bots):
    names = ["sharp", "basic", "better", "random", "keeper"][:bots]
    keys = {"format": kind, "players": players, "bots": names, "rules": "classic"}
    config = load_config(keys | {"games": 400 if kind == "sprt" else 12}).with_settings(
        contest=True
    )
    results = play_run(config, tmp_path / "run", Manner(debug=True))
    rows = arena.open_run(tmp_path / "run").games.to_pylist()
    assert len({row["deal"] for row in rows}) == len(rows) == results.games
    for name in names:
        seats = Counter(row["bots"].index(name) for row in rows if name in row["bots"])
        assert len(seats) == players and len(set(seats.values())) == 1
    schedule = StoredRun(tmp_path / "run").manifest.schedule()
    for row in rows:
        assert schedule.game(schedule.ticket(row["deal"], row["bots"]))[0] == row["deal"]
    assert not results.missing and (kind != "sprt" or 2 * results.sequence.test.pairs == len(rows))


def test_anchors_fix_ratings_and_join_groups():
    games = table(tournament({"a": 0, "b": 100, "c": 200}, 2000))
    plain, moved = (rate(games, anchor=anchor).ratings for anchor in ("a", ["a=1500"]))
    assert [row.estimate.plus(1500) for row in plain] == [row.estimate for row in moved]
    high, middle, low = rate(games, anchor={"a": 1000, "c": 1300}).ratings
    assert (high.elo, low.elo) == (1300, 1000) and middle.low < 1150 < middle.high
    assert rate(games, anchor={"a": -10_000, "c": 10_000}).ratings[1].name == "b"
    rows = [game(n, bots, (400, 300)) for n in range(40) for bots in ("ab", "ba", "cd", "dc")]
    apart = rate(table(rows), anchor={"a": 0, "c": 500})
    elos = {row.name: round(row.elo) for row in apart.ratings}
    assert elos == {"a": 0, "b": 0, "c": 500, "d": 500} and not apart.unconnected


def test_a_ladder_keeps_its_scale(field, tmp_path):
    other = play(tmp_path, bots=["sharp", "basic"], games=20)
    assert arena.rate(field, other)["anchors"] == {"sharp": 1500}
    asked = cli("rate", field.path, "--anchor", "top2=1400", "--anchor", "top8=1100", "--json")
    elos = {row["name"]: row["elo"] for row in json.loads(asked.stdout)["ratings"]}
    assert (elos["top2"], elos["top8"]) == (1400, 1100) and 1100 < elos["top3"] < elos["sharp"]


def test_a_bot_is_left_out_as_if_it_had_never_played(tmp_path):
    (tmp_path / "two").mkdir()
    two = play(tmp_path / "two", bots=["sharp", "basic"], games=20).ratings
    three = play(tmp_path, bots=["sharp", "better", "basic"], games=20)
    page = tmp_path / "page.html"
    found = json.loads(
        cli("rate", three.path, "--without", "better", "--json", "--report", page).stdout
    )
    for key in ("games", "digest", "missing", "head_to_head"):
        assert found[key] == two[key]
    assert "Worst loss of better" not in page.read_text() and found["without"] == ["better"]
    assert arena.rate(three, tmp_path / "two" / "run", without="better")["games"] == 20
    for options, said in (
        ({"without": "beter"}, 'Did you mean "better"'),
        ({"without": "better", "anchor": "better"}, "cannot be an anchor"),
        ({"anchor": "sharp=nan"}, "an anchor is -10,000 to 10,000"),
    ):
        with pytest.raises(arena.InputError, match=said):
            arena.rate(three, **options)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"games": 6}, "5 bots need at least 8"),
        ({"deals": "shared"}, "always has fresh deals"),
        ({"format": "round_robin", "find": "best"}, "goes with `format: adaptive`"),
        ({"anchors": {"shrap": 0}}, 'Did you mean "sharp"'),
    ],
)
def test_a_misfit_is_named(keys, said):
    with pytest.raises(arena.InputError, match=said):
        load_config(FIELD | keys)


@pytest.mark.long
def test_a_run_says_whether_it_is_alive_and_a_watch_ends_with_it(tmp_path):
    (tmp_path / "c.yaml").write_text(
        json.dumps({"bots": ["sharp", "basic"], "games": 10**7} | LOCAL)
    )
    run = tmp_path / "run"
    with Background("run", "c.yaml", "--out", run, cwd=tmp_path) as playing:
        until(lambda: (pulse := read_pulse(run)) and pulse.seconds_left)
        assert "of 10,000,000 games (0%). It should end in about" in cli("rate", run).stdout
        with Background("rate", run, "--watch", "--json") as watch:
            assert json.loads(watch.process.stdout.readline())["alive"]
            playing.process.send_signal(signal.SIGKILL)
            assert not json.loads(watch.finish()[0].splitlines()[-1])["alive"]
    assert cli("rate", run).stdout.startswith("Not running: it stopped at")


def test_the_report_is_written_as_the_run_plays(tmp_path, monkeypatch):
    monkeypatch.setattr(watching, "_FIRST_SECONDS", 0)
    run = play(tmp_path, bots=["sharp", "basic"], games=4).path
    (page := Path(run, "report.html")).unlink()
    with watching.watched(run, with_report=True) as publish:
        publish(2)
        until(lambda: publish(1) or page.exists())
    assert "Running: 4 of 4 games" in page.read_text() and not read_pulse(run)


@pytest.mark.parametrize("games", [6, 20, 200])
def test_places_agree_with_the_published_intervals(games):
    elos = {"a": 0, "b": 60, "c": 300, "d": 900}
    for seed in range(5):
        played = table(tournament(elos, games, seed=seed))
        for name, (best, worst) in rate(played, with_places=True).places.items():
            others = rate(played, anchor=name).ratings
            assert best == 1 + sum((row.low or 0) > 0 for row in others)
            assert worst == 4 - sum((row.high or 0) < 0 for row in others)


def test_a_stored_run_with_rounds_and_clocks_stays_readable():
    found = arena.rate(run := DATA / "run_adaptive")
    assert (found["digest"], found["missing"], found["anchors"]) == (
        "8abf618d15ce60fc",
        0,
        {"sharp": 1500},
    )
    assert (found["best"]["final"]["games"], found["places"]["sharp"]) == (2, [1, 3])
    assert found["time_use"]["basic"]["penalty_per_game"] == 1
    assert cli("verify", run).exit_code == 0
