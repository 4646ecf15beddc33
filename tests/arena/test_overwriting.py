"""No command replaces a file that it did not write, or loses its own to a closed pipe."""

import os
import subprocess

import pytest

from arena import InputError, RunError, studies
from tests.arena.small_runs import cli, play
from tests.support import ARENA

GCG = "#player1 ann Ann\n#player2 bob Bob\n>ann: AEINRST 8D TRAIN +12 12\n"
BENCH = ["--rules", "lexio", "--games", 4, "--workers", 1]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return play(tmp_path_factory.mktemp("overwriting"), bots=["sharp", "basic"], games=2).path


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.gcg", "b.gcg"):
        (tmp_path / name).write_text(GCG)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("a.gcg", ["analyze", "--save", "a.gcg", "b.gcg"]),
        ("a.html", ["report", "a.gcg"]),
        ("leaves.json", ["train"]),
        ("mine.yaml", ["bench", "--json", "mine.yaml"]),
        ("index.html", ["rate", "no_such_run", "--report", "index.html"]),
    ],
)
def test_a_file_that_is_there_is_refused_before_any_work(folder, monkeypatch, name, command):
    for work in ("review_records", "learn", "measure_rules"):
        monkeypatch.setattr(studies, work, None)
    (folder / name).write_text(GCG)
    error = cli(*command).exception
    assert isinstance(error, InputError) and f"would replace {name}" in str(error)
    assert (folder / name).read_text() == GCG


def test_a_command_replaces_its_own_output_and_no_other_commands(folder, run):
    for _ in range(2):
        assert cli("analyze", "a.gcg", "--save", "worst.cgp").exit_code == 0
        assert cli("report", "a.gcg").exit_code == 0
        assert cli("rate", run, "--report", "b.html").exit_code == 0
    assert "would replace b.html" in str(cli("report", "b.gcg").exception)
    assert "would replace a.html" in str(cli("rate", run, "--report", "a.html").exception)
    with (folder / "worst.cgp").open("a") as book:
        book.write("# and one of my own\n")
    assert "would replace" in str(cli("analyze", "a.gcg", "--save", "worst.cgp").exception)


def test_a_training_keeps_a_file_that_came_while_it_ran(folder, monkeypatch):
    def learn(*arguments):
        (folder / "leaves.json").write_text("theirs")
        return "ours"

    monkeypatch.setattr(studies, "learn", learn)
    assert "Wrote leaves-2.json" in cli("train").stdout
    assert [file.read_text() for file in sorted(folder.glob("leaves*"))] == ["ours", "theirs"]


def test_a_tuning_keeps_a_file_that_only_has_the_name_of_its_own(folder):
    (folder / "c.yaml").write_text("bots: [{use: better, tune: {top: [1, 3]}}, sharp]")
    (folder / "out").mkdir()
    (file := folder / "out" / "tuning.json").write_text("{}")
    error = cli("tune", "c.yaml", "--out", "out", "--games", 100, "--backend", "local").exception
    assert isinstance(error, RunError) and file.read_text() == "{}"


@pytest.mark.parametrize(
    "command", [["rate", "RUN", "--report"], ["analyze", "a.gcg", "--save"], ["bench", *BENCH]]
)
@pytest.mark.long
def test_the_file_is_written_though_nobody_reads_the_output(folder, run, command):
    reader, writer = os.pipe()
    os.close(reader)
    words = [str(run if word == "RUN" else word) for word in command]
    subprocess.run(
        [*ARENA, *words, "out"], stdout=writer, env=os.environ | {"PYTHONUNBUFFERED": "1"}
    )
    os.close(writer)
    assert (folder / "out").stat().st_size > 100
