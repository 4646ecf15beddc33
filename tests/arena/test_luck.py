"""Luck: that it averages zero, and that every command takes it out in the same way."""

import json
import math
import shutil
from collections import Counter
from itertools import permutations

import duckdb
import numpy as np
import pytest

import arena
from arena import Leaves, Lexicon, Rules
from arena.luck import LuckMeter, fair_effort
from arena.plan import load_config
from arena.ratings.columns import by_seat
from arena.stats import Sprt
from engine import Evaluation, Plays, RefereedGame, weigh_draws
from engine.lookahead.evaluation import Learnt
from tests.arena.small_runs import play, replay
from tests.engine.boards import fill_bag, pack, read_bag, unpack
from tests.support import DATA, cli, cli_json, stored

TINY = Rules.from_dict(
    {
        "board": ["....*...."] + ["........."] * 4,
        "tiles": {"A": [15, 1], "T": [2, 4], "S": [1, 9]},
        "blanks": 0,
    }
)
WORDS = Lexicon(["aa", "at", "ta", "as", "sat", "taa"])
LEAVES = Leaves({"S": 5, "T": 2, "AA": -1})


def games_of_every_bag():
    """Each game with its moves, and for each draw what was kept, the bag, and what was drawn."""
    for places in {(s, *sorted(t)) for s, *t in permutations(range(18), 3)}:
        game = RefereedGame(TINY, WORDS, 2)
        game._state["racks"] = 0
        bag = ["S" if n == places[0] else "T" if n in places else "A" for n in range(18)]
        fill_bag(game._state, "".join(bag))
        draws = [("", Counter(bag), "".join(bag[:7])), ("", Counter(bag[7:]), "".join(bag[-7:]))]
        game._state["racks"][0, :2] = [pack("".join(sorted(each[2]))) for each in draws]
        fill_bag(game._state, "".join(bag[7:-7]))
        start = game.copy()
        while not game.over:
            seat, before = game.mover, Counter(read_bag(game._state))
            game.play((game.top(1) or ["-"])[0])
            drawn = before - Counter(read_bag(game._state))
            kept = Counter(game.racks[seat]) - drawn
            draws.append(("".join(kept.elements()), before, "".join(drawn.elements())))
        yield start, game._log[: game._turn, :4].copy(), draws


def chance(rack, kept, bag):
    drawn = Counter(rack) - Counter(kept)
    ways = math.prod(math.comb(bag[tile], count) for tile, count in drawn.items())
    return ways / math.comb(bag.total(), drawn.total())


def test_over_every_bag_luck_is_exactly_zero_unless_a_later_draw_leaks_in():
    starts, moves, draws = zip(*games_of_every_bag(), strict=True)
    evaluation = Evaluation(LEAVES, Learnt(usual_leave=0, wins={2: [[0, 0.1, 0.1, 0.3, -0.3]]}))
    played = Plays(np.concatenate(moves), 0)
    found = weigh_draws(starts, played, list(map(len, moves)), evaluation, 400)
    points, chances = found.racks["points"], found.racks["chances"]
    draws, sums, sizes = [each for game in draws for each in game], np.zeros((2, 4)), np.zeros(4)
    for row in np.flatnonzero(found.racks["tiles"][:, 0]):
        packed, first = np.unique(found.racks["tiles"][row], return_index=True)
        racks = list(map(unpack, packed.tolist()))
        weights = np.array([chance(rack, *draws[row][:2]) for rack in racks])
        assert weights.sum() == pytest.approx(1), "the samples should reach every rack"
        # The planted leak: a value that knows whether the next draw has the S.
        leak = np.array([("S" in rack) * ("S" in draws[row + 1][2]) for rack in racks])
        values = np.array([points[row, first], *chances[row, first, :2].T, leak])
        luck = values[:, first.argmin()] - values @ weights
        sums[found.seats[row]] += luck
        sizes += abs(luck)
    assert (sizes > 10).all()
    assert sums[:, :3] == pytest.approx(0, abs=1e-6)
    assert abs(sums[:, 3]).max() > 10


ODD = """
from bots.sharp import Sharp

class Swapper(Sharp):
    def choose(self, view):
        most = view.rules.swap_limit(view.bag_size)
        return "-" + view.rack[-most:][1:] if most else super().choose(view)

class Fussy(Sharp):
    def game_start(self, view):
        assert "?" not in view.rack

    def choose(self, view):
        assert "?" not in view.rack
        return super().choose(view)
"""


@pytest.mark.parametrize(
    "bots", [["sharp", "bot.py:Swapper"], ["sharp", "bot.py:Fussy"], ["keeper", "random", "basic"]]
)
def test_luck_averages_zero_for_any_bot(tmp_path, monkeypatch, bots):
    monkeypatch.setattr("arena.tournament.driver.HOPELESS_AFTER", 999)
    run = play(tmp_path, ODD, bots=bots, players=len(bots), rules="classic", games=360, luck=True)
    games = stored(run).read("games", ["deal", "bots", "luck_points", "luck_wins"]).sort_by("deal")
    names = np.array(games["bots"].to_pylist())
    by_bot = np.take_along_axis(by_seat(games, "luck_points"), names.argsort(axis=1), axis=1)
    for luck in (by_bot, by_seat(games, "luck_points"), by_seat(games, "luck_wins")):
        by_deal = luck.reshape(-1, len(bots), luck.shape[1]).mean(axis=1)
        assert (abs(by_deal.mean(axis=0)) < 3.3 * by_deal.std(axis=0) / len(by_deal) ** 0.5).all()


def test_rollouts_at_the_end_of_the_bag_leave_luck_with_a_mean_of_zero():
    starts, moves, _ = zip(*games_of_every_bag(), strict=True)
    evaluation = Evaluation(LEAVES, Learnt(usual_leave=0, wins={2: [[0, 0.1, 0.1, 0.3, -0.3]]}))
    for number, game in enumerate(starts):
        game._identity = 0, number  # so that each has samples of its own
    played, lengths = Plays(np.concatenate(moves), 0), list(map(len, moves))
    plain, found = (weigh_draws(starts, played, lengths, evaluation, 6, n) for n in (0, 1))
    assert not np.allclose(plain.racks["points"], found.racks["points"])
    for values in (found.racks["points"], *found.racks["chances"][..., :2].transpose(2, 0, 1)):
        luck = values[:, 0] - values[:, 1:].mean(axis=1)
        for seat in (0, 1):
            totals = np.add.reduceat(luck * (found.seats == seat), found.starts[:-1])
            assert abs(totals.mean()) < 3.3 * totals.std() / len(totals) ** 0.5 + 1e-9


@pytest.mark.parametrize(
    ("seconds", "effort"),
    [
        ([9, 9], 1),
        ([0.001, 0.001, 9], 1),
        ([0.14] * 3, 1),
        ([0.2] * 3, 3),
        ([2] * 3, 30),
        ([99] * 3, 100),
    ],
)
def test_the_usual_effort_is_at_most_a_tenth_of_a_game(seconds, effort):
    assert fair_effort(seconds) == effort


def test_slow_games_get_more_effort_once_some_have_been_seen(run, monkeypatch):
    kept, spent = stored(run), []
    games, moves = (kept.raw_shard(table, kept.shards[0]) for table in ("games", "moves"))
    moves = moves.drop_columns("think_us").append_column("think_us", [[25_000] * len(moves)])
    monkeypatch.setattr("arena.luck.measuring.spending", lambda n: (spent.append(n), (2, 0))[1])
    meter = LuckMeter(
        kept.rules, kept.lexicon, arena.Game("classic").view().evaluation, kept.book, None
    )
    for _ in range(2):
        meter.measure(games, moves)
    assert spent == [1, 10]


def test_an_effort_is_stored_and_removes_more_noise(run, tmp_path):
    more = play(tmp_path, **CONFIG, luck={"effort": 4})
    assert more.digest == run.digest and more.manifest["config"]["luck"] == {"effort": 4}
    assert more.ratings["luck"]["spread_factor"] > run.ratings["luck"]["spread_factor"]
    assert load_config(CONFIG | {"luck": {"effort": 4}}, {"luck": True}).settings.luck_effort == 4
    for wrong, message in (({"effort": 0}, "effort: must be"), (30, "true, false or")):
        with pytest.raises(arena.InputError, match=message):
            load_config(CONFIG | {"luck": wrong})


CONFIG = {"bots": ["keeper", "sharp"], "rules": "classic", "games": 160}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return play(tmp_path_factory.mktemp("luck"), **CONFIG, luck=True)


def figures(found):
    return found["head_to_head"], found["luck"]["factor"], found["digest"]


def test_luck_narrows_the_intervals_and_keeps_the_record(run):
    found = run.ratings
    (pair,), (plain,) = found["head_to_head"], found["luck"]["plain"]["head_to_head"]
    assert found["luck"]["factor"] > 2 and found["luck"]["spread_factor"] > 2
    for figure in ("win_rate", "spread"):
        assert plain[figure]["low"] < pair[figure]["value"] < plain[figure]["high"]
        assert width(pair[figure]) < 0.75 * width(plain[figure])
    assert [pair[key] for key in ("wins", "ties", "losses")] == [
        plain[key] for key in ("wins", "ties", "losses")
    ]
    best = found["ratings"][0]
    assert (best["win_rate"], best["mean_spread"]) == pytest.approx(
        (pair["win_rate"]["value"], pair["spread"]["value"])
    )


def width(estimate):
    return estimate["high"] - estimate["low"]


@pytest.mark.long
def test_luck_measured_later_is_the_same_and_is_measured_once(run, tmp_path):
    later = play(tmp_path, **CONFIG)
    assert "luck" not in later.ratings and "luck" not in later.manifest["config"]
    first = cli("rate", later.path, "--luck", "--json")
    assert "Measuring" in first.stderr and figures(json.loads(first.stdout)) == figures(run.ratings)
    again = cli("rate", later.path, run.path, "--luck")
    assert "Measuring" not in again.stderr and "times as many plain games" in again.stdout
    next(later.path.glob("luck/*.parquet")).write_bytes(b"damaged")
    assert figures(cli_json("resume", later.path, "--luck", "--backend", "local")) == figures(
        run.ratings
    )


def test_workers_measure_it_as_they_play(run, tmp_path):
    played = arena.run(CONFIG, tmp_path / "run", backend="local", workers=2, luck=True)
    assert figures(played.ratings) == figures(run.ratings)


def test_the_table_the_replay_and_the_report_show_each_draw(run):
    game, turn, drawn, luck = duckdb.sql(
        f"select game, turn, drawn, turn_luck[turn + 1] as luck from '{run.path}/moves/*.parquet' "
        f"join '{run.path}/luck/*.parquet' using (game) order by luck desc limit 1"
    ).fetchall()[0]
    line = next(x for x in replay(run, game).splitlines() if x.split()[:1] == [str(turn)])
    assert {drawn, f"{luck:+.0f}"} <= set(line.split())
    page = (run.path / "report.html").read_text()
    assert "Luck and skill" in page and '"luck":"+' in page and "luck: true" in page


def test_a_bot_against_its_copy_scores_exactly_half(tmp_path):
    bots = ["better", {"name": "copy", "use": "better"}]
    (pair,) = play(tmp_path, bots=bots, games=80, luck=True).ratings["head_to_head"]
    assert (pair["win_rate"]["value"], pair["spread"]["value"]) == (0.5, 0)


def test_a_short_run_of_the_first_format_falls_back_and_says_so(tmp_path):
    run = shutil.copytree(DATA / "run_format_1", tmp_path / "run")
    found, plain = arena.rate(run, luck=True), arena.rate(run)
    assert found.pop("luck")["plain_pairs"] and found == plain
    assert "are plain" in cli("rate", run, "--luck").stdout


def test_stored_luck_stays_readable():
    found = arena.open_run(DATA / "run_with_luck").ratings
    assert found["luck"]["factor"] > 2 and found["games"] == 80


def test_luck_from_an_earlier_release_is_kept_and_is_on_the_same_scale(tmp_path):
    """Any value of a rack gives luck with a mean of zero, so old and new may stand side by side."""
    run = shutil.copytree(DATA / "run_with_luck", tmp_path / "run")
    before = stored(arena.open_run(run)).read("games", ["luck_points", "luck_wins"])
    smaller, larger = sorted(run.glob("luck/*.parquet"), key=lambda path: path.stat().st_size)
    kept = smaller.read_bytes()
    larger.unlink()
    assert arena.rate(run, luck=True)["luck"]["factor"] > 2 and smaller.read_bytes() == kept
    after = stored(arena.open_run(run)).read("games", before.column_names)
    for column in before.column_names:
        old, new = (by_seat(each, column).ravel() for each in (before, after))
        assert np.corrcoef(old, new)[0, 1] > 0.95 and 0.9 < new.std() / old.std() < 1.1


def test_a_sequential_test_stops_where_its_stored_games_say(tmp_path):
    config = CONFIG | {"format": "sprt", "games": 4000, "sprt": {"elo0": 0, "elo1": 30}}
    run = play(tmp_path, **config, luck=True)
    test = run.ratings["sprt"]
    assert test["verdict"] == "H1" and len(run.games) == 2 * test["pairs"]
    assert "luck-adjusted games" in test["sentence"]


def test_with_no_luck_the_adjusted_ratio_is_the_pentanomial_one():
    plain, adjusted = Sprt(0, 10, 0.001, 0.001), Sprt(0, 10, 0.001, 0.001)
    for half_points in np.random.default_rng(1).integers(5, size=300).tolist():
        plain.add(half_points)
        adjusted.add(half_points, 0.0)
    assert adjusted.llr == pytest.approx(plain.llr, abs=1e-4) and plain.llr
