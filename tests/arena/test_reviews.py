"""The terminal, the JSON and the page tell of one and the same analysis."""

import html
import json
import re
import shlex
import shutil

import pytest

import arena
from arena.output import elo_so_far, progress
from arena.ratings import Results
from arena.studies import reviewing
from tests.arena.small_runs import cli, play
from tests.support import stored

CONFIG = {"bots": ["sharp", "better", "basic"], "rules": "classic"}
PARTIAL = """\
#player1 ann Ann
#player2 bob Bob
>ann: AEINRST 8D TRAIN +12 12
>bob: OW H8 .OW +6 6
>ann: AEEQSUV D8 .EVA +7 19
>bob: DEGIOST -G +0 6
"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return play(tmp_path_factory.mktemp("reviews"), **CONFIG, games=2)


@pytest.fixture
def run(played, tmp_path):
    return shutil.copytree(played.path, tmp_path / "run")


def analyze(run, *options):
    return json.loads(cli("analyze", run, "--workers", 1, "--json", *options).stdout)


def page(run):
    return html.unescape((run / "report.html").read_text())


def shows(run, found):
    section = page(run).partition('<section id="analysis">')[2].partition("</section>")[0]
    losses = re.findall(r"<li><strong>(\d+)<", section)
    return (
        found["sentence"] in section
        and f"{found['games']} games, graded with the word list enable" in section
        and losses == [f"{mistake['loss']:.0f}" for mistake in found["mistakes"]]
    )


def test_the_page_shows_the_last_analysis_until_there_is_another(run):
    wide = analyze(run)
    assert shows(run, wide) and wide["lexicon"] == "enable"
    deep = analyze(run, "--games", 2, "--budget", 50)
    assert shows(run, deep) and not shows(run, wide)
    narrow = analyze(run, "--bot", "better", "--games", 3)
    assert shows(run, narrow) and narrow["games"] == 3
    cli("report", run)
    assert shows(run, narrow)


def test_a_stored_request_stays_readable(run):
    found = analyze(run, "--bot", "basic", "--games", 2)
    games = json.dumps(sorted({mistake["game"] for mistake in found["mistakes"]}))
    analyze(run)
    analysed = f'{{"bot":"basic","budget":{found["budget"]},"games":{games}}}'
    (run / "report.json").write_text(f'{{"format":1,"luck":false,"analysed":{analysed}}}')
    cli("report", run)
    assert shows(run, found)


@pytest.mark.long
def test_the_page_keeps_its_luck_or_its_lack_of_it(run):
    for options in (["--luck"], []):
        cli("report", run, *options)
        found = analyze(run, "--games", 2)
        assert shows(run, found) and ('<section id="luck">' in page(run)) == bool(options)


def test_a_luck_page_says_which_spreads_are_adjusted(tmp_path):
    run = play(tmp_path, bots=["sharp", "better"], rules="classic", games=200, luck=True)
    labels = re.findall(r"<(?:h3|th)[^>]*>(Spread[^<]*)<", page(run.path))
    assert labels == ["Spread, luck-adjusted", "Spread, as played"]


def test_the_page_has_the_games_that_were_played_meanwhile(run, monkeypatch):
    grade_run = reviewing.grade_run

    def while_it_grows(*arguments):
        arena.run(CONFIG | {"games": 4}, run, backend="local", debug=True)
        return grade_run(*arguments)

    monkeypatch.setattr(reviewing, "grade_run", while_it_grows)
    assert shows(run, analyze(run, "--games", 2)) and "<span>12 games</span>" in page(run)


def test_moves_that_could_not_be_graded_are_not_taken_for_perfect(tmp_path):
    (file := tmp_path / "game.gcg").write_text(PARTIAL)
    cli("report", file)
    text = cli("analyze", file).stdout
    assert re.search(r"Moves graded +2 of 2 +1 of 2\nPoints +[\d.]+ +at least [\d.]+\n", text)
    for said in (text, file.with_suffix(".html").read_text()):
        assert "more than" not in said and "only some moves were graded: 1 of 2 for Bob." in said
    file.write_text(PARTIAL.replace("DEGIOST", "G"))
    assert "No move of Bob could be graded." in cli("analyze", file, "--bot", "Bob").stdout


def test_a_withdrawn_play_is_told_as_one(tmp_path):
    (file := tmp_path / "game.gcg").write_text(
        PARTIAL.partition(">")[0] + ">ann: AEINRST 8D TNIRA +12 12\n>ann: AEINRST -- -12 0\n"
    )
    assert cli("analyze", file).stdout.count("8D TNIRA (withdrawn)") == 2
    assert cli("replay", file).stdout.count("T N I R A") == 0
    assert "8D TNIRA, which was challenged off." in cli("replay", file, "--turn", 0).stdout


def test_a_real_games_command_works_from_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.gcg").write_text(PARTIAL)
    (tmp_path / "rules.yaml").write_text("extends: classic\nbonus: 35")
    (tmp_path / "words.txt").write_text("train\nnow\nteva\n")
    cli("report", "game.gcg", "--rules", "rules.yaml", "--lexicon", "words.txt")
    (command,) = re.findall(r"<code>arena (.*?)</code>", (tmp_path / "game.html").read_text())
    monkeypatch.chdir(tmp_path.parent)
    assert "8D TRAIN" in cli(*shlex.split(html.unescape(command))).stdout


def test_progress_says_how_many_games_it_rated_and_stops_before_the_results(
    played, monkeypatch, caplog
):
    monkeypatch.setattr(progress, "_LINE_SECONDS", (0, 0))
    standings = Results.of([stored(played)]).standings
    with progress.progress_bar(0, 20, remark=lambda: elo_so_far(standings)) as advance:
        for games in (0, 10, 10):
            advance(games)
    assert re.fullmatch(r"10 of 20 games, .* \(from 6 games\)", caplog.messages[-1])


def test_a_game_of_another_list_is_graded_only_once_a_list_is_named(tmp_path):
    (theirs := tmp_path / "theirs.gcg").write_text("#lexicon CSW21\n" + PARTIAL)
    (ours := tmp_path / "ours.gcg").write_text(PARTIAL)
    waiting, graded = map(json.loads, cli("analyze", theirs, ours, "--json").stdout.splitlines())
    assert (waiting["scores"], waiting["lexicon"], graded["lexicon"]) == ([19, 6], None, "enable")
    assert {turn["best"] for turn in waiting["turns"]} == {None}
    assert "other rules: 1 game." in cli("analyze", theirs, ours).stdout
    named = json.loads(cli("analyze", theirs, "--json", "--lexicon", "enable").stdout)
    best = [[turn["best"] for turn in game["turns"]] for game in (named, graded)]
    assert best[0] == best[1] and best[0][0]
    assert "Equity" not in cli("replay", theirs, "--turn", 0).stdout
    assert cli("report", theirs).exit_code == 0
    shown = theirs.with_suffix(".html").read_text()
    assert "#lexicon CSW21" in shown and '"better":' not in shown
