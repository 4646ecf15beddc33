"""Plugging in a user's bot."""

import subprocess
import sys

import pytest

from arena.backends import Workers
from arena.entrants import Site
from arena.plan import Place, load_config
from arena.tournament import checked
from engine import Lexicon, Rules

BOT = """from arena import Bot
{imports}
class Mine(Bot):
    def choose(self, view):
        {body}
"""


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def entry(use, **keys):
    config = load_config({"format": "self_play", "bots": [{"use": use, **keys}]})
    return config.entries[0]


def answer(use, folder):
    site = Site(entry(use))
    with site.entered():
        return site.build(Rules.load(), Lexicon.load(), 2).choose(None)


@pytest.mark.parametrize("use", ["bots/mine.py:Mine", "bots.mine:Mine"])
@pytest.mark.parametrize("imports", ["from bots import helper", "import bots.helper as helper"])
def test_the_users_folder_may_be_called_bots(tmp_path, use, imports):
    bot = BOT.format(imports=imports, body="return helper.MOVE")
    write(tmp_path, {"bots/__init__.py": "", "bots/helper.py": "MOVE = '-A'", "bots/mine.py": bot})
    assert answer(use, tmp_path) == "-A"


def test_two_bots_each_get_their_own_helper_even_one_called_engine(tmp_path):
    bot = BOT.format(imports="", body="import engine; return engine.MOVE")
    for version in "AB":
        write(tmp_path, {f"{version}/bot.py": bot, f"{version}/engine.py": f"MOVE = '-{version}'"})
    assert [answer(f"{version}/bot.py:Mine", tmp_path) for version in "AB"] == ["-A", "-B"]


def test_a_bot_file_named_like_a_standard_module_can_import_that_module(tmp_path):
    write(tmp_path, {"random.py": BOT.format(imports="import random", body="return random.Random")})
    assert answer("random.py:Mine", tmp_path).__module__ == "random"


@pytest.mark.parametrize("use", ["plugged", "some_plugin:Mine"])
def test_an_installed_module_and_its_entry_point(tmp_path, monkeypatch, use):
    site = {
        "some_plugin.py": BOT.format(imports="", body="return '-Z'"),
        "some_plugin-1.dist-info/METADATA": "Name: some-plugin\nVersion: 1\n",
        "some_plugin-1.dist-info/entry_points.txt": "[arena.bots]\nplugged = some_plugin:Mine\n",
    }
    write(tmp_path / "site", site)
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.delitem(sys.modules, "some_plugin", raising=False)
    assert answer(use, tmp_path) == "-Z"
    before = entry(use).fingerprint
    write(tmp_path / "site", {"some_plugin.py": BOT.format(imports="", body="return '-'")})
    assert entry(use).fingerprint != before


def test_a_fingerprint_covers_source_helpers_params_and_files_but_not_the_place(tmp_path):
    files = {
        "bot.py": BOT.format(imports="import helper", body="pass")
        + "\n    __init__ = lambda *_, **__: None",
        "helper.py": "",
        "w.npz": "",
    }

    def fingerprint(folder, changes, **params):
        write(tmp_path / folder, files | changes)
        bot = {"use": f"{folder}/bot.py:Mine", "files": [f"{folder}/w.npz"], "params": params}
        config = load_config({"format": "self_play", "bots": [bot]})
        return checked(config, Workers(Place("local")), debug=True).entries[0].fingerprint

    base = fingerprint("base", {})
    assert fingerprint("copy", {"unrelated.py": "x = 1"}) == base
    changed = [fingerprint(f"c{n}", {name: files[name] + "#"}) for n, name in enumerate(files)]
    assert len({base, *changed, fingerprint("params", {}, top=1)}) == 5


def test_a_script_beside_a_bots_package_can_import_arena(tmp_path):
    script = "from arena import Bot, Rules; print(Bot.__module__, Rules.load().name)"
    write(tmp_path, {"bots/__init__.py": "", "engine.py": "", "script.py": script})
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert done.stdout == "bots.base lexeme\n", done.stderr


@pytest.mark.parametrize("guard", ["__name__ == '__main__'", "True"])
def test_a_script_may_run_its_own_class_if_importing_it_starts_no_run(tmp_path, guard):
    start = "arena.run({'bots': [Mine, 'sharp'], 'games': 2}, 'run', debug=True)"
    bot = BOT.format(imports="import arena", body="return '-'")
    write(tmp_path, {"script.py": f"{bot}if {guard}:\n    print(len({start}.games))"})
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    if guard == "True":
        assert done.returncode == 1 and 'under `if __name__ == "__main__":`' in done.stderr
    else:
        assert done.stdout == "2\n", done.stderr
