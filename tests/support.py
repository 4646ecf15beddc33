"""Helpers for tests that use the product as its users do."""

import json
import os
import subprocess
import sys
import time
import uuid
from pathlib import Path

import psutil

import arena
from arena.plan import load_config
from arena.store import StoredRun
from arena.system import kill_all
from arena.tournament import Manner, play_run

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
ARENA = [str(Path(sys.executable).with_name("arena"))]
LOCAL = {"backend": "local", "workers": 1}


def cli(*arguments, expect=0, **options):
    done = subprocess.run(
        [*ARENA, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options
    )
    assert done.returncode == expect, done.stdout + done.stderr
    return done


def cli_json(*arguments, **options):
    return json.loads(cli(*arguments, "--json", **options).stdout)


def until(condition, seconds=90):
    """Wait for something that must happen. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


class Background:
    """A command whose processes can all be found, by a mark in their environment."""

    def __init__(self, *arguments, env=None, **options):
        self.mark = uuid.uuid4().hex
        self.process = subprocess.Popen(
            [*ARENA, *map(str, arguments)],
            env=(env or os.environ) | {"ARENA_TEST_MARK": self.mark},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            **options,
        )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        kill_all(self.processes())
        self.process.communicate()

    def processes(self):
        return [
            process
            for process in psutil.process_iter(["environ", "status"])
            if (process.info["environ"] or {}).get("ARENA_TEST_MARK") == self.mark
            and process.info["status"] != psutil.STATUS_ZOMBIE
        ]

    def finish(self, expect=0):
        out, err = self.process.communicate(timeout=200)
        assert self.process.returncode == expect, out + err
        return out, err


def shards(run):
    return sorted(Path(run).glob("games/*.parquet"))


def hashes(run, bot):
    """The hash of each game of one bot, by deal and seat."""
    rows = run.games.to_pylist()
    return {(r["deal"], r["bots"].index(bot)): r["hash"] for r in rows if bot in r["bots"]}


def stored(run):
    return StoredRun(run.path)


def play(config, out):
    """A run on real workers, with no report."""
    play_run(load_config(config), out, Manner(progress=lambda games: None))
    return arena.open_run(out)
