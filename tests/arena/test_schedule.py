from collections import Counter
from heapq import heappop, heappush
from itertools import chain, pairwise, permutations
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import arena
from arena.backends import Event
from arena.errors import RunError
from arena.plan import TicketQueue, as_ranges, ids_as_numbers, load_config, without
from arena.plan.formats import FORMATS, Format
from arena.runner import Games, Reply
from arena.tournament import dispatch
from arena.tournament.dispatch import Dispatcher


def schedule(names, games=12, players=2, format="round_robin", candidates=""):
    bots = [{"name": name, "use": "sharp"} for name in names]
    config = {"games": games, "players": players, "format": format, "candidates": [*candidates]}
    return load_config(config | {"rules": "classic", "bots": bots}).manifest(Path()).schedule()


def games(plan):
    return [plan.game(ticket) for ticket in range(len(plan))]


def test_a_round_robin_goes_deal_by_deal_and_rounds_up_to_whole_deals():
    played = games(schedule("abc", games=3))
    assert [deal for deal, _ in played] == [0] * 6 + [1] * 6
    assert {seats for _, seats in played[:6]} == set(permutations("abc", 2))


@pytest.mark.parametrize(("names", "count"), [("abc", 6), ("abcd", 24)])
def test_larger_tables_meet_in_every_order_equally(names, count):
    plan = schedule(names, games=2 * count, players=len(names))
    assert Counter(seats for _, seats in games(plan)) == dict.fromkeys(permutations(names), 2)
    assert [plan.ticket(*game) for game in games(plan)] == list(range(len(plan)))


def test_candidates_meet_the_field_only():
    plan = schedule("abxy", format="gauntlet", candidates="ab")
    assert sorted(map("".join, plan.tables)) == ["ax", "ay", "bx", "by"]


def test_self_play_has_each_deal_once():
    assert games(schedule("a", 3, format="self_play")) == [(deal, ("a", "a")) for deal in range(3)]


def test_games_keep_their_ids_when_a_run_grows():
    small, large = schedule("cb", games=4), schedule("abc", games=6)
    stored = np.sort(ids_as_numbers([small.game_id(*game) for game in games(small)]))
    missing = [large.game(ticket) for ticket in chain(*large.missing(stored))]
    assert sorted(missing + games(small)) == sorted(games(large))


class Recorder:
    def __init__(self):
        self.held = {}

    def send(self, worker, order):
        self.held.setdefault(worker, []).extend(chain(*order.tickets))


def queue(total):
    return [TicketQueue(iter([range(total)]), total)]


def test_every_ticket_comes_back_once_with_few_in_flight_though_workers_are_lost():
    backend, done, total = Recorder(), [], 300_000
    dispatcher = Dispatcher(backend.send, queue(total))
    for step in range(10_000):
        worker = step // 5 * 2 + step % 2
        for gone in [each for each in backend.held if each < step // 5 * 2]:
            del backend.held[gone]
            dispatcher.update(Event(gone, None, "gone"))
        done += (tickets := backend.held.pop(worker, []))
        dispatcher.update(Event(worker, Reply(as_ranges(tickets))))
        dispatcher.top_up()
        assert sum(map(len, backend.held.values())) <= 2 * 16_384
        if len(done) > 2000:
            break
    assert len(done) == len(set(done)) > 2000
    assert dispatcher.unfinished == total - len(done)
    assert max(done) < len(done) + 200  # the tickets of the lost were handed out again


@pytest.mark.parametrize("total", [6000, 6500, 7000])
def test_a_quick_worker_and_a_slow_one_finish_together(monkeypatch, total):
    """On a simulated clock. Workers reply twice a second, and whenever they run dry."""
    backend, speeds, now = Recorder(), [1200, 800], 0.0
    monkeypatch.setattr(dispatch, "time", SimpleNamespace(monotonic=lambda: now))
    dispatcher = Dispatcher(backend.send, queue(total))
    replies = [(0.0, 0, 0), (0.2, 1, 0)]  # when, which worker, and with how many games
    while dispatcher.unfinished:
        now, worker, count = heappop(replies)
        held = backend.held.get(worker, [])
        backend.held[worker] = held[count:]
        dispatcher.update(Event(worker, Reply(as_ranges(held[:count]))))
        dispatcher.top_up()
        if count := min(len(backend.held[worker]), speeds[worker] // 2):
            heappush(replies, (now + count / speeds[worker], worker, count))
    perfect = (total + 0.2 * speeds[1]) / sum(speeds)
    assert now == pytest.approx(perfect, abs=0.1)


def test_a_game_that_takes_down_every_worker_ends_the_run():
    dispatcher = Dispatcher(Recorder().send, queue(9))
    with pytest.raises(RunError, match="keep being lost on the same game"):
        for worker in range(20):
            dispatcher.update(Event(worker, Reply()))
            dispatcher.top_up()
            dispatcher.update(Event(worker, None, "gone"))


def test_a_new_format_needs_one_class(monkeypatch, tmp_path):
    class Ring(Format):
        title = "Ring"

        def tables(self):
            return [tuple(sorted(pair)) for pair in pairwise([*self.bots, self.bots[0]])]

    monkeypatch.setitem(FORMATS, "ring", Ring)
    bots = [{"name": name, "use": "sharp"} for name in "abcd"]
    run = arena.run({"format": "ring", "games": 2, "bots": bots}, tmp_path, debug=True)
    met = {"".join(sorted(seats)) for seats in run.games["bots"].to_pylist()}
    assert met == {"ab", "bc", "cd", "ad"}
    assert "<span>Ring</span>" in (tmp_path / "report.html").read_text()


def test_ranges_behave_as_sets():
    random = np.random.default_rng(0)
    for _ in range(200):
        held = random.permutation(np.flatnonzero(random.random(30) < 0.8)).tolist()
        held = sorted(held) if random.random() < 0.5 else held
        done = [ticket for ticket in held if random.random() < 0.6]
        left = without(as_ranges(held), as_ranges(done))
        assert list(chain(*left)) == sorted(set(held) - set(done))


def test_only_a_worker_with_the_resources_gets_the_tables_that_need_them():
    config = load_config(
        {"games": 40, "bots": ["sharp", "basic", {"use": "better", "resources": {"gpu": 0.25}}]}
    )
    job, backend, played = (
        Games.of(config, config.manifest(Path()).schedule()),
        Recorder(),
        {0: [], 1: []},
    )
    assert job.resources() == {"GPU": 0.25}
    dispatcher = Dispatcher(backend.send, dispatch.queues_for(job, ids_as_numbers([])))
    while dispatcher.unfinished:
        for worker, own in played.items():
            own += (tickets := backend.held.pop(worker, []))
            dispatcher.update(Event(worker, Reply(as_ranges(tickets)), is_equipped=bool(worker)))
        dispatcher.top_up()
    assert sorted(played[0] + played[1]) == list(range(120))
    assert played[0] and not any("better" in job.schedule.game(ticket)[1] for ticket in played[0])
