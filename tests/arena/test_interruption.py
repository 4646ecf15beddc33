"""Real signals at a real run: nothing is lost, nothing comes twice, nothing is left running."""

import errno
import os
import signal

import pytest

import arena
from arena.store import StoredRun
from arena.studies import verify_run
from tests.support import DATA, Background, cli, shards, until

CONFIG = {"games": 400, "bots": ["better", f"{DATA}/misbehaving.py:Gated"]}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return arena.run(CONFIG, tmp_path_factory.mktemp("unbroken"), debug=True).digest


def start(folder, backend, config=CONFIG):
    (folder / "c.yaml").write_text(str(config).replace("None", "null"))
    environment = os.environ | {"ARENA_TEST_GATE": str(folder / "gate")}
    return Background(
        "run", "c.yaml", "--out", "run", "--backend", backend, cwd=folder, env=environment
    )


def check_resumes(path, digest):
    findings = verify_run(StoredRun(path))
    assert 0 < findings.games < 400 and not findings.failed and not findings.damaged
    run = arena.resume(path, debug=True)
    assert (len(run.games), run.digest) == (400, digest)


@pytest.mark.parametrize(
    ("backend", "number"),
    [
        ("local", signal.SIGINT),
        pytest.param("local", signal.SIGTERM, marks=pytest.mark.long),
        pytest.param("ray", signal.SIGINT, marks=pytest.mark.long),
    ],
)
def test_a_signal_prints_the_standings_and_the_way_on(tmp_path, unbroken, backend, number):
    with start(tmp_path, backend) as run:
        until(lambda: shards(tmp_path / "run"))
        os.killpg(run.process.pid, number)  # to the whole group, as a terminal does
        out, err = run.finish(expect=128 + number)
        assert "not yet played" in out and "Gated" in out
        assert "arena resume run" in err and "Traceback" not in err
        assert run.processes() == []
    check_resumes(tmp_path / "run", unbroken)


@pytest.mark.long
def test_one_writer_at_a_time_and_kill_9(tmp_path, unbroken):
    with start(tmp_path, "local") as run:
        until(lambda: shards(tmp_path / "run"))
        assert "another process is writing" in cli("resume", tmp_path / "run", expect=2).stderr
        run.process.kill()
        until(lambda: not run.processes())
    check_resumes(tmp_path / "run", unbroken)


@pytest.mark.parametrize("backend", ["local", pytest.param("ray", marks=pytest.mark.long)])
def test_a_stuck_bot_and_its_child_do_not_outlive_a_killed_run(tmp_path, backend):
    config = {"move_time": None, "workers": 1, "bots": ["sharp", f"{DATA}/misbehaving.py:Stuck"]}
    with start(tmp_path, backend, config) as run:
        until((tmp_path / "stuck").exists)
        assert "sleep" in [process.name() for process in run.processes()]
        run.process.kill()
        until(lambda: not run.processes())


def test_a_full_disk_ends_the_run_cleanly(tmp_path, unbroken, monkeypatch):
    arena.run(CONFIG, tmp_path, games=20, debug=True)

    def fsync(descriptor, real=os.fsync):
        if list(tmp_path.glob("games/.*.tmp")):  # between a shard's two files
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(arena.RunError, match=r"No space left on device.\n.*arena resume"):
            arena.run(CONFIG, tmp_path, debug=True)
    check_resumes(tmp_path, unbroken)
