"""A stored run: opening it, verifying it, and mending it."""

import json
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import arena
from arena.store import StoredRun
from arena.studies import verify_run
from tests.support import DATA, cli, cli_json, shards, stored

CONFIG = """
games: 4
rules: rules.yaml
lexicon: words.txt
bots: [basic, "misbehaving.py:Dicey"]
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A project whose run has two shards."""
    folder = tmp_path_factory.mktemp("store") / "project"
    folder.mkdir()
    shutil.copy(DATA / "misbehaving.py", folder)
    (folder / "rules.yaml").write_text("extends: lexio\nbonus: 10")
    (folder / "words.txt").write_text("\n".join(w for w in arena.Lexicon.load() if len(w) < 4))
    (folder / "c.yaml").write_text(CONFIG)
    for games in (4, 8):
        run = arena.run(folder / "c.yaml", folder / "run", games=games, debug=True)
    assert len(shards(run.path)) == 2
    digest = run.digest
    return folder.rename(folder.with_name("moved")), digest


@pytest.fixture
def path(original, tmp_path):
    return shutil.copytree(original[0], tmp_path / "project") / "run"


def tamper(file, column, change):
    table = pq.read_table(file)
    rows = table.to_pylist()
    rows[1][column] = change(rows[1][column])
    pq.write_table(pa.Table.from_pylist(rows, table.schema), file)
    return rows[1]["game"]


def test_a_run_of_format_1_opens_whole():
    run = arena.open_run(DATA / "run_format_1")
    saved = json.loads((run.path / "ratings.json").read_text())
    assert (len(run.games), run.digest) == (saved["games"], saved["digest"])
    assert run.ratings["faults"] == saved["faults"] and any(saved["faults"].values())
    findings = verify_run(stored(run))
    assert (findings.moves, findings.failed, findings.damaged) == (len(run.moves), {}, [])
    assert next(run.positions())[0].rules.name == "lexio"


def test_a_newer_format_is_refused(path):
    (path / "manifest.json").write_text('{"format_version": 4}')
    with pytest.raises(arena.InputError, match=r"format version 4.*Upgrade Arena"):
        arena.open_run(path)


@pytest.mark.parametrize(
    ("table", "column", "change"),
    [
        ("moves", "score", lambda score: score + 1),
        ("moves", "move", lambda move: "-"),
        ("moves", "move", lambda move: None),
        ("moves", "rack", lambda rack: "QQQQQQQ"),
        ("moves", "drawn", lambda drawn: "QQ"),
        ("moves", "words", lambda words: [*words, "EXTRA"]),
        ("games", "scores", lambda scores: [scores[0] + 1, scores[1]]),
        ("games", "places", lambda places: [3, 3]),
        ("games", "bots", lambda bots: bots[::-1]),
        ("games", "deal", lambda deal: deal + 1),
        ("games", "hash", lambda _: "0" * 16),
        ("games", "ending", lambda _: "forfeit"),
    ],
)
def test_verify_names_the_game_that_disagrees(path, table, column, change):
    name = shards(path)[0].name
    game = tamper(path / table / name, column, change)
    failed = verify_run(StoredRun(path)).failed
    assert {shard: list(games) for shard, games in failed.items()} == {name: [game]}


def test_a_game_that_fails_verify_moves_no_rating_and_is_played_again(path, original):
    game = tamper(shards(path)[1], "places", lambda places: places[::-1])
    assert f"game {game}: `places`" in cli("verify", path, expect=1).stdout
    assert cli_json("rate", path)["games"] == 7
    assert json.loads((path / "ratings.json").read_text())["games"] == 7
    assert game not in arena.open_run(path).moves["game"].to_pylist()
    assert arena.resume(path, debug=True).digest == original[1]


def flip(file):
    content = bytearray(file.read_bytes())
    content[60] ^= 0x55
    file.write_bytes(content)


@pytest.mark.parametrize(
    ("table", "damage"),
    [
        ("games", lambda file: file.write_bytes(file.read_bytes()[:200])),
        ("moves", lambda file: file.write_bytes(b"")),
        ("games", flip),
        ("moves", flip),
        ("moves", lambda file: file.unlink()),
    ],
)
def test_a_damaged_shard_is_named_and_played_again(path, original, table, damage):
    name = shards(path)[0].name
    damage(path / table / name)
    with pytest.raises(arena.RunError, match=f"{name} is damaged.*arena resume"):
        getattr(arena.open_run(path), table)
    assert name in verify_run(StoredRun(path)).damaged[0]
    run = arena.resume(path, debug=True)
    assert (run.digest, verify_run(stored(run)).damaged) == (original[1], [])
    assert f"{name} is damaged" in (path / "run.log").read_text()


def test_what_a_kill_leaves_is_cleared_and_a_copied_shard_counts_once(path, original):
    first, second = shards(path)
    for table in ("games", "moves"):
        shutil.copy(path / table / first.name, path / table / f"9{first.name}")
    second.rename(second.with_name(".half-written.tmp"))
    run = arena.resume(path, debug=True)
    assert run.digest == original[1] and not list(path.rglob("*.tmp"))
    assert len(pq.read_table(path / "moves")) == len(run.moves)


@pytest.mark.parametrize(
    ("name", "addition", "cause"),
    [
        ("rules.yaml", "\nblanks: 1", r"the rules \(rules.yaml\) differ"),
        ("words.txt", "\nzzz", r"the word list \(words.txt\) differs"),
    ],
)
def test_resuming_is_refused_after_a_change(path, name, addition, cause):
    with (path.parent / name).open("a") as file:
        file.write(addition)
    with pytest.raises(arena.InputError, match=cause):
        arena.resume(path, debug=True)


def test_a_run_needs_neither_its_rule_file_nor_its_word_list(path, original):
    for gone in (path.parent / "rules.yaml", path.parent / "words.txt", shards(path)[0]):
        gone.unlink()
    run = arena.resume(path, debug=True)
    assert (run.digest, verify_run(stored(run)).failed) == (original[1], {})


def test_a_copied_project_resumes_with_whichever_files_are_unchanged(path, original, tmp_path):
    arena.resume(path, debug=True)
    copy = shutil.copytree(path.parent, tmp_path / "copy") / "run"
    (path.parent / "rules.yaml").write_text("extends: classic")
    shards(copy)[0].unlink()
    assert arena.resume(copy, debug=True).digest == original[1]


def damaged(content):
    """Every way to lose or spoil one value of a manifest, with the key's name."""
    for key, value in content.items():
        if key not in ("created", "swept", "versions", "played", "use"):
            yield key, {other: kept for other, kept in content.items() if other != key}
        yield key, content | {key: [[]]}
        if key in ("config", "lexicon") and isinstance(value, dict):
            yield from ((name, content | {key: inner}) for name, inner in damaged(value))
        elif key == "bots":
            for name, inner in damaged(value[0]):
                yield name, content | {key: [inner, *value[1:]]}


def test_a_manifest_that_lacks_a_key_or_has_a_wrong_value_names_it(tmp_path):
    sound = json.loads((DATA / "run_format_1" / "manifest.json").read_text())
    for key, content in damaged(sound):
        (tmp_path / "manifest.json").write_text(json.dumps(content))
        with pytest.raises(arena.RunError, match=rf'manifest.json is damaged: "[\w.]*{key}\b'):
            arena.open_run(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("{", "", "not JSON"),
        ('"better": "', '"other": "', "do not match"),
        ('"round_robin"', '"self_play"', "takes one bot"),
    ],
)
def test_a_manifest_that_does_not_hang_together(tmp_path, old, new, cause):
    sound = (DATA / "run_format_1" / "manifest.json").read_text()
    (tmp_path / "manifest.json").write_text(sound.replace(old, new))
    assert cause in cli("rate", tmp_path, expect=1).stderr


def test_the_manifest_of_a_run_is_the_files_content(path):
    for folder in (path, DATA / "run_format_1"):
        assert arena.open_run(folder).manifest == json.loads((folder / "manifest.json").read_text())


def test_a_run_from_before_bots_were_kept_resumes_only_with_its_bots_unchanged(path, original):
    manifest = arena.open_run(path).manifest | {"format_version": 1}
    del manifest["entries"]
    shutil.rmtree(path / "bots")
    shards(path)[0].unlink()
    (path / "manifest.json").write_text(json.dumps(manifest))
    source = (bot := path.parent / "misbehaving.py").read_text()
    bot.write_text(f"{source}# edited")
    with pytest.raises(arena.InputError, match='bot "Dicey" has changed'):
        arena.resume(path, debug=True)
    bot.write_text(source)
    assert arena.resume(path, debug=True).digest == original[1]
    assert [file.name for file in path.glob("bots/*/*")] == ["misbehaving.py"]
