"""Configs as people write them, and one clear message for each way to get them wrong."""

import shutil
import sys

import pytest

from arena import InputError
from arena.backends import Workers
from arena.plan import Place, load_config
from arena.tournament import checked
from tests.support import ROOT, cli

TWO = "bots: [sharp, better]\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def load(text, encoding="utf-8", **options):
        (tmp_path / "c.yaml").write_bytes(text.encode(encoding))
        return load_config("c.yaml", options)

    return load


@pytest.mark.parametrize("path", sorted((ROOT / "configs").glob("*.yaml")), ids=lambda p: p.name)
def test_every_shipped_config_loads(path):
    if "[node" in path.read_text() and not shutil.which("node"):
        pytest.skip("needs Node.js")
    if "bots:" in path.read_text():
        assert load_config(path).settings.name == path.stem
    else:
        assert load_config({"bots": ["sharp", "basic"], "rules": path}).rules.name


@pytest.mark.parametrize("written", ["10000", "10_000", "1e4", "1.0E+4", "10,000", "'10000'"])
def test_numbers(load, written):
    assert load(f"{TWO}games: {written}").settings.games == 10_000


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "latin-1"])
def test_encodings_line_endings_and_case(load, encoding):
    config = load(
        "Name: été\r\nRules: Classic\r\nFormat: Round-Robin\r\nBots: [Sharp, BASIC]", encoding
    )
    assert (config.settings.name, config.rules.name) == ("été", "classic")
    assert [entry.name for entry in config.entries] == ["sharp", "basic"]


def test_names_stay_as_written_while_params_get_types(load):
    names = ["no", "1", "007", "1.10", "true"]
    bots = "".join(f"- {{name: {name}, use: better, params: {{top: 1e1}}}}\n" for name in names)
    entries = load(f"bots:\n{bots}").entries
    assert [entry.name for entry in entries] == names
    assert entries[0].params == {"top": 10}


def test_a_sweep_expands_and_stands_for_all_its_bots(load):
    sweep = "{name: 'top{top}', use: better, sweep: {top: [2, 3]}}"
    config = load(f"format: gauntlet\nbots: [{sweep}, {{use: basic, sweep: {{top: [9]}}}}]")
    assert {e.name: e.params["top"] for e in config.entries} == {
        "top2": 2,
        "top3": 3,
        "basic-top9": 9,
    }
    assert config.settings.candidates == ["top2", "top3"]


def test_defaults_and_options(load):
    config = load(
        "move_time: 2\nformat: sprt\nbots: [sharp, {use: basic, move_time: null}]", seed="5"
    )
    assert [entry.move_time for entry in config.entries] == [2, None]
    assert (config.settings.games, config.settings.seed, config.settings.sprt.elo1) == (
        40_000,
        5,
        10,
    )


BOMB = "".join(f"k{n}: &k{n} [{f'*k{n - 1}, ' * 9 if n else 'x'}]\n" for n in range(9))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("bots:\n- sharp\n- shrap", 3, 'unknown bot "shrap". Did you mean "sharp"? `arena bots`'),
        (TWO + "gmes: 5", 2, 'unknown key "gmes". Did you mean "games"?'),
        ("bots:\n- sharp\n- use: basic\n  parms: {}", 4, 'Did you mean "params"?'),
        (TWO + "rules: clasic", 2, 'unknown rule set "clasic". Did you mean "classic"?'),
        (TWO + "rules: gone.yaml", 2, "gone.yaml: no such file"),
        (TWO + "lexicon: gone.txt", 2, "gone.txt: no such file"),
        (TWO + "seed: 1\nseed: 2", 3, 'duplicate key "seed", first on line 2'),
        ("bots:\n- sharp\n- Sharp", 3, 'duplicate name "sharp"'),
        ("bots:\n- sharp\n- gone.py:Bot", 3, "gone.py: no such file"),
        ("bots:\n- sharp\n- bot.py", 3, '"bot.py:MyBot"'),
        ("bots:\n- sharp\n- gone.module:Bot", 3, 'no module "gone.module"'),
        ("bots:\n- sharp\n- use: basic\n  files: [w.npz]", 4, "w.npz: no such file"),
        ("bots:\n- sharp\n- command: [no-such-program]", 3, "was not found"),
        ("bots:\n- sharp\n- command: node bot.js", 3, "[node, bot.js]"),
        ("bots:\n- sharp\n- {use: basic, sweep: {top: 3}}", 3, "list the values"),
        (TWO + "games: 0", 2, "games: must be greater than or equal to 1"),
        (TWO + "games: 2.5", 2, "expected a whole number"),
        (TWO + "games: 2.000", 2, "can be read in two ways"),
        (TWO + "move_time: fast", 2, "expected a number"),
        (TWO + "players: 3", 2, "lexeme is for 2 players"),
        (TWO + "rules: lexio\nplayers: 3", 1, "3 seats need 3 bots"),
        (TWO + "format: swiss", 2, "is not one of round_robin"),
        (TWO + "format: self_play", 1, "takes one bot"),
        (TWO + "format: sprt\nsprt: {elo0: 5, elo1: 5}", 3, "elo0 must be below elo1"),
        (TWO + "sprt: {elo1: 5}", 2, "goes with `format: sprt`"),
        (TWO + "format: gauntlet\ncandidates: [sharpe]", 3, 'Did you mean "sharp"?'),
        (TWO + "backend: local\naddress: 127.0.0.1:1", 3, "for the ray backend"),
        ("seed: 1", 1, "`bots` is missing"),
        ("- sharp", 1, "expected lines of `key: value`"),
        ("", 1, "empty"),
        ("bots:\n\t- sharp", 2, "not tabs"),
        ("bots: " + "[" * 5000, 1, "limit of 20 levels"),
        (BOMB, 6, "limit of 50,000 values"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_an_error_names_the_file_the_line_and_the_fix(load, text, line, words):
    with pytest.raises(InputError) as error:
        load(text)
    assert str(error.value).startswith(f"c.yaml:{line}: ") and words in str(error.value)


@pytest.mark.parametrize(
    ("source", "params", "words"),
    [
        ("import not_installed", "", "No module named 'not_installed' (/"),
        ("def (", "", "SyntaxError"),
        ("raise SystemExit(4)", "", "SystemExit: 4"),
        ("class Mien:\n  def choose(self, view): pass", "", 'Did you mean "Mien"?'),
        ("class Mine: pass", "", "a method choose"),
        ("class Mine:\n  def __init__(self, top=1): pass\n  choose = 1", "tpo: 2", 'mean "top"?'),
        ("class Mine:\n  def __init__(self, top): pass\n  choose = 1", "", "argument: 'top'"),
        ("class Mine:\n  def __init__(self): 1 / 0\n  choose = 1", "", "bot.py:2)"),
    ],
)
def test_a_bot_that_cannot_be_made(load, tmp_path, source, params, words):
    (tmp_path / "bot.py").write_text(source)
    config = load(f"bots:\n- sharp\n- {{use: 'bot.py:Mine', params: {{{params}}}}}")
    with pytest.raises(InputError, match=r'^c\.yaml:3: bot "Mine": ') as error:
        checked(config, Workers(Place("local")), debug=True)
    assert words in str(error.value)


def test_a_bot_that_crashes_on_import_is_bad_input_and_leaves_no_folder(tmp_path):
    (tmp_path / "bot.py").write_text("import ctypes; print('noise'); ctypes.string_at(0)")
    (tmp_path / "c.yaml").write_text("bots:\n- sharp\n- bot.py:Mine")
    done = cli("run", "c.yaml", cwd=tmp_path, expect=2)
    message = 'c.yaml:3: bot "Mine": its process was killed by SIGSEGV while it was starting.\n'
    assert (done.stdout, done.stderr) == ("", message)
    assert not (tmp_path / "runs").exists()


def test_a_command_that_fails_to_start_is_quoted_and_its_script_is_fingerprinted(load, tmp_path):
    (tmp_path / "bot.py").write_text("import not_installed")
    config = load(f"bots:\n- sharp\n- command: [{sys.executable}, -u, bot.py]")
    assert [file.path for file in config.entries[1].files] == [str(tmp_path / "bot.py")]
    with pytest.raises(InputError, match=r"(?s)status 1 before.*No module named 'not_installed'"):
        checked(config, Workers(Place("local")))


def test_a_folder_of_files_leaves_out_runs(load, tmp_path):
    before = load("bots: [basic, {use: sharp, files: [.]}]").entries[1].fingerprint
    (tmp_path / "runs" / "one" / "games").mkdir(parents=True)
    (tmp_path / "runs" / "one" / "manifest.json").touch()
    assert load_config("c.yaml").entries[1].fingerprint == before


def test_a_comma_in_a_number_inside_braces_or_brackets(load):
    config = load("{bots: [sharp, {use: basic, params: {top: 1,000}}], games: 1,000,000, seed: 1}")
    assert config.entries[1].params == {"top": 1000} and config.settings.games == 10**6
    with pytest.raises(InputError, match="a comma ends a value"):
        load("{bots: [sharp, basic], move_time: 0,5}")
    sweep = "bots: [{use: basic, name: 'b{top}', sweep: {top: %s}}]"
    assert len(load(sweep % "[100,200,300]").entries) == 3
    for ambiguous in ("[1,000]", "[500, 1,500]"):
        with pytest.raises(InputError, match="a comma ends a number"):
            load(sweep % ambiguous)


def test_a_long_text_cannot_be_multiplied_by_aliases(load):
    params = f"{{a: &long {'x' * 100_000}, b: [{'*long, ' * 30}]}}"
    with pytest.raises(InputError, match="limit of 2 MB, aliases expanded"):
        load(f"bots: [sharp, {{use: basic, params: {params}}}]")
