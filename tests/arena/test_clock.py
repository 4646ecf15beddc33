"""Time that the machine took from a bot is not held against it."""

from pathlib import Path

import pytest

from arena.entrants import Site
from arena.plan import load_config
from arena.runner import Games, Referee, build_tables, clock, referee
from arena.runner.clock import Clock
from bots.sharp import Sharp


def clock_that_waited(nanoseconds):
    made, readings = Clock(), iter([500, 500 + nanoseconds])
    made.queue.close()
    made.queue.waited_ns = lambda: next(readings)
    return made, made.sample()


def test_waiting_for_a_core_is_given_back():
    made, started = clock_that_waited(60)
    assert not made.is_late(started, started + 150, limit=100)


def test_an_answer_that_is_late_even_so_is_late():
    made, started = clock_that_waited(40)
    assert made.is_late(started, started + 150, limit=100)


@pytest.mark.parametrize(
    ("seconds", "suspended", "late"), [(9.9, False, False), (10.1, False, True), (99, True, False)]
)
def test_a_late_answer_is_a_pass_unless_the_process_was_suspended(
    monkeypatch, seconds, suspended, late
):
    """On a made-up clock, which moves only while the bot thinks about its first move."""
    now, choose = [1], Sharp.choose

    def slowly(bot, view):
        if not view.history:
            now[0] += int(seconds * 1e9)
            if suspended:
                judge.clock.on_resume()
        return choose(bot, view)

    monkeypatch.setattr(Sharp, "choose", slowly)
    for module in (referee, clock):
        monkeypatch.setattr(module, "perf_counter_ns", lambda: now[0])
    config = load_config({"format": "self_play", "bots": ["sharp"], "move_time": 10})
    job = Games.of(config, config.manifest(Path()).schedule())
    judge = Referee(job, {"sharp": Site(config.entries[0])})
    games, moves = build_tables([judge.play(0)], 1, job.rules.alphabet)
    first = moves.to_pylist()[0]
    assert (first["move"] == "-", games["faults"].to_pylist()) == (late, [[late, 0]])
    assert first["fault"] == ("late: answered after 10.1 s of 10 s" if late else None)
