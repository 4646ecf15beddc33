"""A damaged cache is rebuilt, never trusted."""

import os
import subprocess
import sys
from itertools import product

import numpy as np
import pytest

from engine import InputError, Lexicon
from engine.kernels.words import table_file

WORDS = ["".join(letters) for letters in product("abcdefghi", repeat=4)]


def flip_a_byte(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


DAMAGE = {
    "empty": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "one bit": flip_a_byte,
    "zeros": lambda data: bytes(len(data)),
}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    import engine.kernels.words.table_build  # noqa: F401 (compiled into the usual cache)

    monkeypatch.setenv("ARENA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def damage(path, how):
    sound = path.read_bytes()
    path.unlink()  # a new file, since the old one may be mapped
    path.write_bytes(DAMAGE[how](sound))
    return sound


def fresh_tables():
    table_file.load_tables.cache_clear()
    return Lexicon(WORDS)._tables


@pytest.mark.parametrize("how", DAMAGE)
def test_damaged_tables(cache, how):
    expected = fresh_tables()
    (path,) = cache.glob("tables/*.bin")
    sound = damage(path, how)
    assert all(map(np.array_equal, fresh_tables(), expected))
    assert path.read_bytes() == sound


def test_sound_tables_are_compiled_once(cache, monkeypatch):
    expected = fresh_tables()
    monkeypatch.setattr(table_file, "_build", None)
    assert all(map(np.array_equal, fresh_tables(), expected))


@pytest.mark.parametrize("how", DAMAGE)
def test_a_damaged_parsed_list_and_plain_copy(cache, tmp_path, how):
    source = tmp_path / "words.txt"
    source.write_text("\n".join(WORDS))
    copy = Lexicon.load(source).path
    (parsed,) = cache.glob("words/*.parsed")
    damage(parsed, how)
    damage(copy, how)
    assert Lexicon.load(source) == Lexicon(WORDS)
    assert Lexicon.load(source).path.read_text().split() == WORDS


def test_an_edited_list_is_read_again(cache, tmp_path):
    source = tmp_path / "words.txt"
    for word in ("cat", "dog"):
        source.write_text(word)
        os.utime(source, (0, 0))
        assert list(Lexicon.load(source)) == [word.upper()]


@pytest.mark.long
def test_damaged_machine_code(cache):
    def load_kernel():
        code = "import engine.kernels.turns.bag"
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
        return done.returncode, "Compiling" in done.stderr

    assert load_kernel() == (0, True)
    (path,) = cache.glob("kernels/**/*.shuffle_and_deal-*.nbc")
    damage(path, "cut short")
    assert load_kernel() == (0, True)


def test_an_unusable_cache_folder_is_named(cache, tmp_path):
    cache.touch()
    (tmp_path / "words.txt").write_text("cat")
    with pytest.raises(InputError, match="Set ARENA_CACHE_DIR"):
        Lexicon.load(tmp_path / "words.txt").path.read_text()


@pytest.mark.long
def test_a_warm_cache_may_be_read_only_and_outlasts_numba_being_off(cache, tmp_path):
    (tmp_path / "words.txt").write_text("\n".join(WORDS))
    code = "import engine.kernels.turns.bag; from engine import Lexicon; Lexicon.load('words.txt')"
    # Root may write anywhere, unless it gives that up.
    humble = [] if os.getuid() else ["setpriv", "--bounding-set=-dac_override"]

    def complaints(**settings):
        command = [*humble, sys.executable, "-c", code]
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | settings, capture_output=True)
        assert not done.returncode, done.stderr
        return done.stderr

    assert b"Compiling" in complaints(NUMBA_DISABLE_JIT="1")
    assert not complaints(NUMBA_DISABLE_JIT="1")
    subprocess.run(["chmod", "-R", "a-w", cache], check=True)
    try:
        assert not complaints()
    finally:
        subprocess.run(["chmod", "-R", "u+w", cache], check=True)
