"""What a bot reserves, and what it then gets."""

import json
import os

import pytest

import arena
from arena.backends.room import needs_of, room_for
from arena.system import core_count
from tests.support import LOCAL

BOT = """
import os, psutil, numba
from bots.sharp import Sharp

MODELS = os.environ["MODELS"]

class Model(Sharp):
    def __init__(self):
        print("loaded")
        os.makedirs(f"{MODELS}/{os.getpid()}", exist_ok=True)

    def choose(self, view):
        if len(view.history) < 2:
            loaded = [pid for pid in os.listdir(MODELS) if psutil.pid_exists(int(pid))]
            threads = [os.environ["OMP_NUM_THREADS"], numba.config.NUMBA_NUM_THREADS]
            view.note(loaded=len(loaded), threads=threads, cores=len(os.sched_getaffinity(0)))
        return super().choose(view)
"""


@pytest.fixture
def play(tmp_path, monkeypatch):
    (tmp_path / "bot.py").write_text(BOT)
    (tmp_path / "models").mkdir()
    monkeypatch.setenv("MODELS", str(tmp_path / "models"))
    monkeypatch.chdir(tmp_path)

    def play(count, resources, games, **place):
        bots = [{"name": n, "use": "bot.py:Model", "resources": resources} for n in "abcd"[:count]]
        run = arena.run({"games": games, "bots": bots}, "run", **place)
        return [*map(json.loads, run.moves["notes"].drop_null().to_pylist())]

    return play


@pytest.mark.parametrize(
    ("resources", "room"),
    [
        ({"GPU": 0.6}, 2),
        ({"GPU": 1 / 3}, 6),
        ({"GPU": 0.1 + 0.2 + 0.6 + 0.1 + 1e-12}, 2),
        ({"GPU": 1.2}, 1),
        ({"licence": 0.6}, 3),
        ({"CPU": 3}, 3),
        ({"TPU": 0.5}, 0),
    ],
)
def test_workers_fit_as_ray_packs_them(resources, room):
    nodes = [{"CPU": 8, "GPU": 2, "licence": 2}, {"CPU": 5}]
    assert room_for(needs_of(resources), nodes) == room


@pytest.mark.long
def test_a_worker_keeps_only_the_models_that_it_reserved_for(play, tmp_path):
    notes = play(4, {"GPU": 0.25}, 20, **LOCAL)
    assert {note["loaded"] for note in notes} == {2}
    assert (tmp_path / "run" / "run.log").read_text().count("loaded") <= 12  # of 120 games


@pytest.mark.skipif(core_count() < 2, reason="needs two cores")
@pytest.mark.parametrize("place", [{"backend": "local"}, {"backend": "ray", "workers": 1}])
@pytest.mark.long
def test_reserved_cores_and_memory_are_the_bots_to_use(play, place):
    notes = play(2, {"cpu": 2, "memory": 1e9}, 2, **place)
    found = {(*note["threads"], note["cores"]) for note in notes}
    assert found == {("2", 2, len(os.sched_getaffinity(0)))}
