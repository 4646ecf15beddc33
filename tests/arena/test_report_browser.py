"""The report in a real browser, from a file."""

import json
import os
import shutil
from contextlib import contextmanager
from itertools import combinations
from types import SimpleNamespace

import duckdb
import pytest
from playwright.sync_api import sync_playwright

from arena import Game, Move, Position, Rules
from tests.arena.small_runs import MARKUP, cli, faulty_run, play
from tests.support import stored

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
# The board, the racks and the scores, in one round trip.
STATE = """['#viewer .board > div', '.rack', '.seat strong'].map(
    selector => [...document.querySelectorAll(selector)].map(found =>
        found.matches('.board > :has(.blank)') ? found.textContent.toLowerCase() : found.textContent
    ))"""


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"needs one of {', '.join(names)} on PATH")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return faulty_run(tmp_path_factory.mktemp("browser"), name=MARKUP)


@contextmanager
def opened(browser, run, width=1200):
    """A page that must finish with no error, dialog or request but its own."""
    url, events = (run.path / "report.html").as_uri(), []
    page = browser.new_page(viewport={"width": width, "height": 900})
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda happened: events.append(str(happened)))
    page.on("request", lambda request: events.append(request.url))
    page.goto(url)
    yield page
    page.close()
    assert events == [url]


def overflows(page):
    """Whether the page, or anything not in a scrolling box, is wider than its room."""
    boxes = "[document.documentElement, ...document.querySelectorAll('section')]"
    return page.evaluate(f"{boxes}.some(box => box.scrollWidth > box.clientWidth)")


def shown_game(page, run):
    return stored(run).find(page.inner_text("#command").split(" --turn")[0].split()[-1])


def board_of(game):
    return [square.strip("#.") for square in game.board.ravel().tolist()]


def step_through(page, run):
    """Every step of the open game, against the engine."""
    row, moves = shown_game(page, run)
    game = Game(run.rules, players=len(row["bots"]), seed=row["seed"], deal=row["deal"])
    page.locator("#viewer").scroll_into_view_if_needed()
    page.keyboard.press("Home")
    page.keyboard.press("ArrowLeft")
    assert page.evaluate(STATE) == [board_of(game), list(game.racks), ["0"] * game.players]
    for move in moves:
        racks, scores = list(game.racks), list(game.scores)
        scores[move["seat"]] += move["score"]
        game.play(move["move"])
        page.keyboard.press("ArrowRight")
        assert page.evaluate(STATE) == [board_of(game), racks, list(map(str, scores))]
    assert page.inner_text("#command").endswith(f"--turn {len(moves) - 1}")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    assert page.evaluate(STATE) == [board_of(game), row["racks"], list(map(str, row["scores"]))]


def test_the_keyboard_steps_through_a_game(browser, run):
    with opened(browser, run) as page:
        assert f"for {max(run.moves['score'].to_pylist())} " in page.inner_text("#event")
        step_through(page, run)
        page.keyboard.press("ArrowLeft")
        assert page.inner_text("#event").startswith("Turn ")
        page.keyboard.press("End")
        assert " after " in page.inner_text("#event")
        first = shown_game(page, run)
        page.keyboard.press("n")
        assert shown_game(page, run) != first
        page.keyboard.press("p")
        assert shown_game(page, run) == first
        page.click("#turns > div:nth-child(3)")
        page.click("#forward")
        assert page.inner_text("#event").startswith("Turn 3:")


def test_an_analysis_shows_the_better_move_and_the_chance_of_winning(browser, tmp_path):
    run = play(tmp_path, bots=["sharp", "basic"], rules="classic", games=2)
    mistakes = json.loads(cli("analyze", run.path, "--json", "--workers", 1).stdout)["mistakes"]
    worst = mistakes[0]
    better = Game.from_position(Position.from_cgp(worst["cgp"], "classic"))
    better.play(worst["best"])
    with opened(browser, run, 360) as page:
        titles = page.locator("#pick option").all_inner_texts()
        page.select_option("#pick", index=["mistake" in t.lower() for t in titles].index(True))
        assert worst["best"] in page.inner_text("#better") and not overflows(page)
        assert page.evaluate(STATE)[0] != board_of(better)
        page.click("#better button")
        assert page.evaluate(STATE)[0] == board_of(better)
        lit = page.locator(".seat.moving .fresh").all_text_contents()
        assert sorted(lit) == sorted(Move.parse(worst["best"]).used)
        grades = f"'{run.path}/grades/*.parquet'"
        query = f"SELECT win FROM {grades} WHERE game = ? AND seat = ? ORDER BY turn"
        for seat in (0, 1):
            line = page.locator("#chances polyline").nth(seat).get_attribute("points")
            drawn = [1 - float(point.split(",")[1]) / 100 for point in line.split()]
            wins = duckdb.execute(query, [worst["game"], seat]).fetchall()
            assert drawn == pytest.approx([win for (win,) in wins])
        assert page.locator("#chances .y").all_inner_texts() == ["0%", "50%", "100%"]
        links = page.locator("#analysis .mistakes a")
        assert links.count() == len(mistakes)
        links.last.click()
        assert page.inner_text("#command") == mistakes[-1]["command"]


def test_a_real_games_page_links_its_mistakes_and_shows_a_withdrawn_play(browser, tmp_path):
    (file := tmp_path / "report.gcg").write_text(
        "#player1 ann Ann\n#player2 bob Bob\n>ann: AEINRST 8D RETAINS +66 66\n"
        ">bob: BDEGLOU 9C BOG +14 14\n>bob: BDEGLOU -- -14 0\n>ann: AEIOUVV -VV +0 66\n"
    )
    assert cli("report", file).exit_code == 0
    with opened(browser, SimpleNamespace(path=tmp_path), 360) as page:
        page.click("#analysis a:has-text('Bob: 9C BOG (withdrawn)')")
        assert page.inner_text("#event").endswith("BOG, RO, EG, which is challenged off.")
        assert "".join(page.evaluate(STATE)[0]) == "RETAINSBOG" and not overflows(page)
        page.click("#forward")
        assert "".join(page.evaluate(STATE)[0]) == "RETAINS"


def test_no_two_labels_of_a_ladder_collide_on_a_phone(browser, tmp_path):
    runs = []
    for top in range(2, 7):
        (folder := tmp_path / str(top)).mkdir()
        mine = {"name": "my_own_bot", "use": "better", "params": {"top": top}}
        runs.append(play(folder, bots=[mine, "sharp", {"name": "twin", "use": "sharp"}], games=4))
    cli("rate", *(run.path for run in runs), "--report", tmp_path / "report.html")
    with opened(browser, SimpleNamespace(path=tmp_path), 320) as page:
        labels = page.locator("#settling .chart :is(span, button)").all()
        boxes = [label.bounding_box() for label in labels]
        assert "twin" in page.inner_text("#settling .chart") and not overflows(page)
        for a, b in combinations(boxes, 2):
            assert any(
                a[at] + a[size] <= b[at] or b[at] + b[size] <= a[at]
                for at, size in (("x", "width"), ("y", "height"))
            )


def test_names_notes_and_faults_stay_text(browser, run):
    with opened(browser, run, 320) as page:
        assert page.inner_text("h1") == MARKUP and page.title().startswith(MARKUP)
        said = ""
        for number in range(page.locator("#pick option").count()):
            page.select_option("#pick", index=number)
            said += page.inner_text("#said")
            assert MARKUP in page.locator(".seat .name").all_inner_texts()
            assert not page.locator("img").count() and not overflows(page)
        assert f"ValueError: \\x1b[2J{MARKUP}" in said
        assert f'{{"why":"{MARKUP}","word":"über"}}' in said and "refused: " in said


def test_the_chosen_game_comes_back_after_a_reload_or_back(browser, run):
    page = browser.new_page()
    page.goto((run.path / "report.html").as_uri())
    page.select_option("#pick", index=2)
    chosen = page.input_value("#pick"), page.inner_text("#command")
    page.click("nav a[href='#style']")
    page.wait_for_function("() => history.state")
    page.reload()
    assert (page.input_value("#pick"), page.inner_text("#command")) == chosen
    page.goto("about:blank")
    page.go_back()
    assert (page.input_value("#pick"), page.inner_text("#command")) == chosen
    page.close()


def test_the_keys_work_after_a_click_on_a_table(browser, run):
    with opened(browser, run) as page:
        page.click("#style td >> nth=0")
        step_through(page, run)


def test_faults_are_easy_to_find(browser, run):
    with opened(browser, run, 800) as page:
        assert page.locator("#style thead th").all_inner_texts()[:2] == ["Bot", "Faults"]
        page.wait_for_selector("#style .scroll.wide")
        page.click("#to-fault")
        assert "Traceback" in page.inner_text("#fault")
        assert 0 < page.locator("#fault").bounding_box()["y"] < 3000


@pytest.mark.long
def test_thirty_bots(browser, tmp_path):
    sweep = {"name": "top{top}", "use": "better", "sweep": {"top": list(range(1, 31))}}
    run = play(tmp_path, bots=[sweep], games=2)
    with opened(browser, run) as page:
        assert page.locator(".matrix td[title]").count() == 30 * 29
        page.click("#style .legend button >> nth=4")
        assert page.locator("#style g.dim").count() == 29
        for width in (1200, 740, 320):
            page.set_viewport_size({"width": width, "height": 900})
            assert not overflows(page)


@pytest.mark.parametrize(("rows", "columns"), [(21, 21), (9, 20), (20, 9)])
@pytest.mark.long
def test_four_seats_on_other_boards(browser, tmp_path, rows, columns):
    squares = [["."] * columns for _ in range(rows)]
    squares[0][0] = squares[3][5] = squares[-1][-1] = "#"
    squares[2][4] = "T"
    board = [" ".join(row) for row in squares]
    rules = Rules.load("lexio").to_dict() | {"board": board, "start": "E5"}
    (tmp_path / "rules.yaml").write_text(json.dumps(rules))
    config = {"rules": "rules.yaml", "players": 4, "format": "self_play", "games": 12}
    run = play(tmp_path, bots=["sharp"], **config)
    with opened(browser, run, 360) as page:
        assert page.locator("#viewer .wall").count() == 3 and not overflows(page)
        box = page.locator("#viewer .board > div").first.bounding_box()
        assert box["width"] == pytest.approx(box["height"], abs=1)
        if rows < columns:
            step_through(page, run)
