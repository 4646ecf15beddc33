"""The report's figures, against plain sums over the log."""

import html
import json
import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

import pyarrow as pa
import pytest
import yaml

from arena import Move, Rules
from arena.output import save_results, write_report
from arena.output.report import page as page_module
from arena.output.report import plots, settling, viewer
from arena.ratings import MoveSample, Results, overview_of
from arena.ratings import sample as sample_module
from arena.ratings.fitting import rate
from arena.stats import Sprt
from arena.store import parsed_moves
from arena.system import command_line
from engine import LATIN
from tests.arena.small_runs import MARKUP, cli, faulty_run, play, reshard
from tests.support import stored


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return faulty_run(tmp_path_factory.mktemp("report"))


def page(run):
    return write_report(Results.of([stored(run)])).read_text(encoding="utf-8")


def sections(text):
    return re.findall(r'<section id="([\w-]+)"', text)


def content(text, element):
    return html.unescape(re.search(rf'id="{element}">(.*?)</', text, re.DOTALL)[1])


def overview(run):
    return overview_of(stored(run), list(run.manifest["fingerprints"]), len(run.games), 2)


def drawn(chart, line):
    """A line's points, read back through the chart's axes."""
    x, y = chart.x, chart.y
    for point in line.points.split():
        across, down = (float(part) / 100 for part in point.split(","))
        games = x.low * (x.high / x.low) ** across if x.log else x.low + across * (x.high - x.low)
        yield round(games), y.high - down * (y.high - y.low)


def test_a_run_ends_with_a_report_that_the_command_makes_again(run):
    path = run.path / "report.html"
    first = path.read_text(encoding="utf-8")
    path.unlink()
    assert cli("report", run.path).stdout == f"{path}\n"
    assert path.read_text(encoding="utf-8") == first
    assert sections(first) == [
        *("ratings", "head-to-head", "settling", "scores", "style", "board", "games", "reproduce")
    ]
    assert "<img" not in first and "\x1b" not in first and first.count("</script>") == 2


def test_the_config_and_rules_on_the_page_play_the_same_games(run, tmp_path):
    text = page(run)
    assert Rules.from_dict(yaml.safe_load(content(text, "rule-file"))) == run.rules
    source = (run.path.parent / "bot.py").read_text()
    again = play(tmp_path, source, **yaml.safe_load(content(text, "config")))
    assert again.digest == run.digest and run.digest in text


def test_the_move_figures_match_the_log(run):
    sample, bots = MoveSample(stored(run), seen := overview(run)), seen.bots
    seating = {row["game"]: row["bots"] for row in run.games.to_pylist()}
    filled, points, tiles, by_turn = Counter(), Counter(), Counter(), defaultdict(list)
    times = defaultdict(list)
    for move in run.moves.to_pylist():
        bot = bots.index(seating[move["game"]][move["seat"]])
        by_turn[bot, move["turn"] // 2].append(move["score"])
        times[bot].append(move["think_us"])
        for row, column, _ in Move.parse(move["move"]).placements:
            filled[row * 15 + column] += 1
            points[row * 15 + column] += move["score"]
            tiles[bot] += 1
    assert sample.games == len(run.games)
    assert sample.square_counts.tolist() == [filled[square] for square in range(225)]
    assert sample.square_points.tolist() == [points[square] for square in range(225)]
    assert sample.tiles.tolist() == [tiles[0], tiles[1]]
    for cell, scores in by_turn.items():
        assert sample.turn_points[cell] / sample.turn_counts[cell] == pytest.approx(mean(scores))
    slow = sorted(times[0])[-(-99 * len(times[0]) // 100) - 1]
    assert sample.slow_seconds(0) == pytest.approx(slow / 1e6, rel=0.025)


def test_squares_are_read_from_every_form_of_notation():
    plays = ["1A AB", "21T a.", "U1 .B.C", "A19 ..Z", "10K QI"]
    found = zip(
        *(a.tolist() for a in parsed_moves(pa.table({"move": plays}), LATIN).placements[:3]),
        strict=True,
    )
    assert list(found) == [
        (n, row, column)
        for n, written in enumerate(plays)
        for row, column, _ in Move.parse(written).placements
    ]


def test_the_means_and_the_matrix_agree_with_the_ratings(run):
    text, standings = page(run), Results.of([stored(run)]).standings
    shown = re.findall(r"</svg>\n<strong>(.*?)</strong>", text)
    means = [r.mean_score for r in standings.ratings] + [r.mean_spread for r in standings.ratings]
    assert list(map(int, shown)) == list(map(round, means))
    (pair,) = standings.head_to_head
    record = f"{pair.second} against {pair.first}: {pair.losses} won, {pair.ties} tied, {pair.wins}"
    assert record in html.unescape(text)


def test_the_settling_chart_shows_the_ratings_of_the_first_deals(run):
    seen, standings = overview(run), Results.of([stored(run)]).standings
    history = settling.rating_history(seen, standings, [plots.Side(1, MARKUP, "")])
    points = list(drawn(history.chart, history.chart.lines[0]))
    assert len(points) > 10 and points[-1][0] == len(run.games)
    in_order = run.games.sort_by("deal")
    for games, elo in points[::4]:
        expected = next(r.elo for r in rate(in_order[:games]).ratings if r.name == MARKUP)
        assert elo == pytest.approx(expected, abs=0.5)


def test_the_sprt_chart_follows_the_test(tmp_path):
    settings = {"elo0": 0, "elo1": 60, "alpha": 0.05, "beta": 0.05}
    run = play(tmp_path, bots=["sharp", "better"], format="sprt", sprt=settings, games=200)
    sequence, half_points = Results.of([stored(run)]).sequence, Counter()
    for row in run.games.to_pylist():
        mine, theirs = row["places"][:: 1 if row["bots"][0] == "sharp" else -1]
        half_points[row["deal"]] += 1 + theirs - mine
    test, expected = Sprt(**settings), [0.0]
    for deal in sorted(half_points):
        test.add(half_points[deal])
        expected.append(test.llr)
    chart = settling.sprt_history(sequence, [plots.Side(0, "sharp", "")]).chart
    assert [llr for _, llr in drawn(chart, chart.lines[0])] == pytest.approx(expected, abs=0.01)
    assert "H1 accepted" in page(run) and "How the test settled" in page(run)
    for name, cuts in (("none", []), ("half", [[0]])):
        assert "have not finished a pair" in page(reshard(run, tmp_path / name, cuts))


@pytest.mark.parametrize(
    ("other", "headline"),
    [("random", "sharp is stronger than other: it won"), ("sharp", "Too close to call")],
)
def test_the_headline_of_a_match(tmp_path, other, headline):
    run = play(tmp_path, bots=[{"name": "other", "use": other}, "sharp"], games=20)
    assert f'class="headline">{headline}' in page(run)


def test_a_gauntlet_leads_with_its_candidate(tmp_path):
    run = play(tmp_path, bots=["better", "sharp", "basic"], format="gauntlet", games=40)
    assert "better is number 2 of 3, at -" in page(run)
    matrix = page(run).partition('<table class="matrix')[2].partition("<tbody>")[2]
    cells = re.findall(r'<td class="(up|down).*?title="(.*?):', matrix.partition("</table>")[0])
    assert cells == [("down", "better against sharp"), ("up", "better against basic")]
    assert "each column finished ahead of each row" in page(run)


def test_with_three_seats_the_headline_says_who_finished_ahead(tmp_path):
    run = play(tmp_path, bots=["better", "sharp", "basic"], players=3, rules="classic", games=30)
    assert "it finished ahead in " in page(run)


def test_self_play_numbers_its_seats_from_0_everywhere(tmp_path):
    run = play(tmp_path, bots=["sharp"], format="self_play", games=4)
    assert "Seat 0 wins" in page(run) and '"names":["sharp 0","sharp 1"]' in page(run)


def test_no_old_report_stays_beside_new_ratings(run, tmp_path):
    copy = reshard(run, tmp_path / "copy", [range(10)])
    assert (copy.path / "report.html").exists()
    save_results(Results.of([stored(copy)]), with_report=False)
    assert not (copy.path / "report.html").exists()


def test_a_bots_escape_sequences_are_spelled_out_in_the_log(run):
    log = (run.path / "run.log").read_text()
    assert "\\x1b[2J" in log and "\x1b" not in log


@pytest.mark.parametrize("name", ["my run", "it's $HOME", "-x", "a\x1b[2J\nü"])
def test_a_suggested_command_survives_the_shell(name):
    command = command_line("resume", Path(name))
    said = subprocess.check_output(["bash", "-c", f'arena() {{ printf %s "$2"; }}; {command}'])
    assert command.isprintable() and Path(said.decode()) == Path(name) and said[:1] != b"-"


@pytest.mark.parametrize("games", [0, 1, 2, 3, 7])
def test_partial_runs(tmp_path, games):
    whole = play(tmp_path, bots=["sharp", "basic", "better", "random"], games=2)
    text = page(reshard(whole, tmp_path / "part", [range(games)] if games else []))
    assert f"unfinished, with {12 - games} games to play" in text
    assert ("games" in sections(text)) == bool(games)
    assert not re.search(r"\b(nan|inf|None)\b", text)


def test_unconnected_bots_get_no_bar(tmp_path):
    whole = play(tmp_path, bots=["sharp", "basic", "better", "random"], games=4)
    tables = ({"sharp", "basic"}, {"better", "random"})
    rows = [n for n, bots in enumerate(whole.games["bots"].to_pylist()) if set(bots) in tables]
    text = page(reshard(whole, tmp_path / "part", [rows]))
    assert text.count(">unconnected<") == 2 and text.count('class="dot" style="left') == 2


@pytest.mark.parametrize("config", [{"format": "self_play"}, {}])
def test_nothing_but_forfeits_with_no_moves(tmp_path, config):
    bots = [{"name": name, "use": "bot.py:Broken"} for name in ("a", "b")[: 1 if config else 2]]
    source = "class Broken:\n def choose(self, view): 1 / 0"
    run = play(tmp_path, source, bots=bots, games=2, **config)
    text = page(run)
    assert not len(run.moves) and "ZeroDivisionError" in text
    assert not {"scores", "board"} & set(sections(text))


def test_a_sample_says_so_and_reaches_every_bot(tmp_path, monkeypatch):
    whole = play(tmp_path, bots=["sharp", "basic", "better"], games=20)
    seated = list(enumerate(whole.games["bots"].to_pylist()))
    early = [n for n, bots in seated if "better" not in bots]
    late = [n for n, bots in seated if "better" in bots]
    run = reshard(whole, tmp_path / "grown", [early[:10], late, early[10:]])
    monkeypatch.setattr(sample_module, "_SEATS", 30)
    monkeypatch.setattr(sample_module, "_GAMES_A_SHARD", 12)
    monkeypatch.setattr(settling, "_REFITTED", 30)
    assert MoveSample(stored(run), overview(run)).moves.all()
    text = page(run)
    assert "a sample of 22 of the 60 games" in text and "Past the first 30 games" in text


def test_a_large_field_is_cut_to_the_best_and_the_anchor(tmp_path, monkeypatch):
    weak_anchor = {"name": "sharp", "use": "random"}
    run = play(tmp_path, bots=[weak_anchor, "basic", {"name": "top", "use": "sharp"}], games=20)
    monkeypatch.setattr(page_module, "MAX_CHARTED", 2)
    text = page(run)
    assert re.findall(r'<th scope="col" title="(\w+)"', text) == ["top", "sharp"]
    assert "cover 2 bots" in text and "Worst loss of basic" not in text


def test_games_past_the_budget_keep_their_commands(run, monkeypatch):
    monkeypatch.setattr(viewer, "_BUDGET", 10_000)
    data = json.loads(content(text := page(run), "viewer-data"))
    assert {"problem" in game for game in data["games"].values()} == {True, False}
    assert all(f"<code>{pick['command']}</code>" in text for pick in data["picks"])


def test_rejected_games_are_left_out(run, tmp_path):
    copy = reshard(run, tmp_path / "run", [range(60)])
    best = run.games.sort_by([("best_play", "descending")])["game"][0].as_py()
    assert best in page(copy)
    (copy.path / "rejected.json").write_text(json.dumps({stored(copy).shards[0]: [best]}))
    text = page(copy)
    assert best not in text and "1 game that failed verification" in text
