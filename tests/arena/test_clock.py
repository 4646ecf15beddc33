"""Time that the machine took from a bot is not held against it."""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from arena.entrants import Site
from arena.plan import load_config
from arena.runner import Games, Referee, build_tables, referee
from arena.seats import Clock, clock
from bots.better import Better


@pytest.mark.parametrize(
    ("tasks", "cpu", "charged"),
    [
        ({"main": (10, 60)}, 10, 90),
        ({"main": (0, 0), "worker": (30, 110)}, 30, 40),
        ({"main": (0, 0)}, 30, 60),  # a thread that has ended, among three other tasks
        ({"main": (0, 0)}, 0, 150),  # asleep
        ({"a": (70, 80), "b": (70, 80), "c": (70, 80)}, 210, 150),  # in its own way
    ],
)
def test_waiting_for_a_core_is_given_back_but_no_work_is(monkeypatch, tasks, cpu, charged):
    readings = iter([clock._Usage({}, 0), clock._Usage(tasks, cpu)])
    monkeypatch.setattr(Clock, "_usage", lambda self: next(readings))
    monkeypatch.setattr(clock, "_others_running", lambda: 3)
    made = Clock(os.getpid())
    assert made.charged(made.sample(), 150) == charged


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says")
def test_threads_and_children_are_counted_and_so_is_the_work_of_those_that_have_ended():
    done = threading.Event()
    (thread := threading.Thread(target=done.wait)).start()
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as child:
        before = Clock(os.getpid())._usage()
    done.set()
    assert {str(thread.native_id), str(child.pid)} <= before.tasks.keys()
    work = "import time\nwhile time.process_time() < 0.1: pass"
    own = time.process_time_ns()
    subprocess.run([sys.executable, "-c", work], check=True)
    assert Clock(os.getpid())._usage().cpu - before.cpu - (time.process_time_ns() - own) > 5e7


@pytest.mark.parametrize(
    ("seconds", "suspended", "late"), [(9.9, False, False), (10.1, False, True), (99, True, False)]
)
def test_a_late_answer_is_a_pass_unless_the_process_was_suspended(
    monkeypatch, seconds, suspended, late
):
    """On a made-up clock, which moves only while the bot thinks about its first move."""
    now, choose = [1], Better.choose

    def slowly(bot, view):
        if not view.history:
            now[0] += int(seconds * 1e9)
            monkeypatch.setattr(clock, "_resumed", now[0] * suspended)
        return choose(bot, view)

    monkeypatch.setattr(Better, "choose", slowly)
    monkeypatch.setattr(Clock, "_usage", lambda self: clock._Usage({}, 0))
    for module in (referee, clock):
        monkeypatch.setattr(module, "perf_counter_ns", lambda: now[0])
    config = load_config({"format": "self_play", "bots": ["better"], "move_time": 10})
    job = Games.of(config, config.manifest(Path()).schedule())
    judge = Referee(job, {"better": Site(config.entries[0])})
    games, moves = build_tables([judge.play(0)], 1, job.rules.alphabet)
    first = moves.to_pylist()[0]
    assert (first["move"] == "-", games["faults"].to_pylist()) == (late, [[late, 0]])
    assert first["fault"] == ("late: answered after 10.1 s of 10 s" if late else None)
