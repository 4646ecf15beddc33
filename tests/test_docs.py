"""The examples in the docs, run as a reader would run them."""

import importlib.metadata
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib

import duckdb
import pytest
import typer

from arena import Rules
from arena.cli import _app
from arena.plan import load_config
from tests.support import ARENA, ROOT, cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = typer.main.get_command(_app()).commands


def blocks(language, pages=PAGES):
    found = (
        (page, re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M))
        for page in pages
    )
    return [(page.name, text) for page, texts in found for text in texts]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The folder of someone who has followed the first steps in bots.md."""
    folder, tutorial = tmp_path_factory.mktemp("reader"), [ROOT / "docs" / "bots.md"]
    (folder / "my_bot.py").write_text(blocks("python", tutorial)[0][1])
    (folder / "arena.yaml").write_text(blocks("yaml", tutorial)[0][1])
    run, replay = (shlex.split(line)[1:] for line in blocks("sh", tutorial)[0][1].splitlines())
    assert "mine is stronger than sharp" in cli(*run, cwd=folder).stdout
    assert "worst loss" in cli(*replay, cwd=folder).stdout.lower()
    return folder


@pytest.mark.parametrize("page", sorted({page for page, _ in blocks("python")}))
def test_python_examples_run(project, page):
    script = "\n".join(text for name, text in blocks("python") if name == page)
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=project, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_sql_examples_return_rows(project, monkeypatch):
    monkeypatch.chdir(project)
    ((_, query),) = blocks("sql")
    rows = duckdb.sql(query).fetchall()
    assert len(rows) == 5 and {row[0] for row in rows} <= {"mine", "sharp"}


@pytest.mark.parametrize(("page", "text"), blocks("yaml"), ids=lambda value: value[:12])
def test_yaml_examples_load(project, tmp_path, page, text):
    if "[node" in text and not shutil.which("node"):
        pytest.skip("needs Node.js")
    shutil.copytree(project, tmp_path, dirs_exist_ok=True)
    shutil.copy(ROOT / "configs" / "example_bot.js", tmp_path)
    shutil.copy(ROOT / "engine/data/evaluations/classic.json", tmp_path / "leaves.json")
    (path := tmp_path / "example.yaml").write_text(text)
    assert load_config(path).entries if "bots:" in text else Rules.load(path).squares


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_options_exist(page):
    text = page.read_text()
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
    for name, rest in re.findall(r"(?:^|[`$] ?)arena ([a-z]+)([^`\n]*)", text, re.M):
        known = {option for param in COMMANDS[name].params for option in param.opts}
        assert set(re.findall(r"--[a-z-]+", rest)) <= known | {"--help"}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_commands_help_has_an_example(name):
    assert re.search(rf"Examples?:\s.*arena {name}", COMMANDS[name].help, re.S)


def test_version_is_the_installed_one():
    assert cli("--version").stdout == f"arena {importlib.metadata.version('crossword-arena')}\n"


def test_help_loads_nothing_heavy():
    report = cli("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "typer" in report and not re.search(r"\| +(numpy|numba|pyarrow|ray|pydantic)\n", report)


@pytest.mark.long
def test_init_writes_a_project_whose_loop_works_and_overwrites_nothing(tmp_path):
    enter, test, ladder = re.findall(r"^  (.*)", cli("init", "my arena", cwd=tmp_path).stdout, re.M)

    def shell(command):
        line = f"{enter} && {command.replace('arena', ARENA[0], 1)}"
        done = subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
        return done.stdout

    assert "That is mine v1" in shell(f"{test} --games 4")
    bot = tmp_path / "my arena" / "my_bot.py"
    bot.write_text(bot.read_text().replace('"S": 6', '"S": 8'))
    assert "v1 is still the one to beat" in shell(f"{test} --games 20")
    assert "mine v2" in shell(ladder)
    assert "over versions" in (tmp_path / "my arena" / "ladder.html").read_text()
    assert "params: {thrift: " in shell("arena tune tune.yaml --games 100")
    assert "exists already" in cli("init", "my arena", cwd=tmp_path, expect=2).stderr


def test_bots_lists_each_built_in_with_its_params():
    listing = cli("bots").stdout
    assert re.findall(r"^([a-z]+) ", listing, re.M) == [
        "random",
        "basic",
        "better",
        "sharp",
        "keeper",
        "master",
        "champion",
    ]
    assert "params: {top: 4}" in listing


def test_the_architecture_lists_the_packages_in_the_order_that_is_enforced():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
    (layers,) = [c["layers"] for c in contracts["contracts"] if c.get("containers") == ["arena"]]
    listed = re.findall(r"^\| `arena\.(\w+)` \|", (ROOT / "docs/architecture.md").read_text(), re.M)
    assert [*listed, "errors"] == layers
