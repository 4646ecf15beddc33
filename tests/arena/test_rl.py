"""The environments: the libraries' own checks, and the games behind them."""

import re
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics
from pettingzoo.test import api_test, seed_test

import arena
from arena import Bot, InputError, rl
from bots.keeper import Keeper
from tests.support import ROOT


@pytest.mark.filterwarnings("error")
def test_gymnasium_passes_it():
    check_env(rl.Env("classic"), skip_render_check=True)


@pytest.mark.filterwarnings("error", "ignore:Observation space for each agent")
@pytest.mark.parametrize(("rules", "players"), [("lexeme", 2), ("classic", 4)])
def test_pettingzoo_passes_it(rules, players):
    api_test(rl.env(rules, players), num_cycles=60)
    seed_test(lambda: rl.env(rules, players))


def steps(envs, seed, count=40):
    """With any action at all, masked or not."""
    envs.action_space.seed(0)
    return [envs.reset(seed=seed), *(envs.step(envs.action_space.sample()) for _ in range(count))]


def test_a_vector_keeps_to_its_spaces_and_wrappers_and_repeats_from_a_seed():
    envs = rl.VectorEnv("classic", 6, "better", players=3)
    first = steps(envs, 1)
    assert all(step[0] in envs.observation_space for step in first)
    assert not all(step[0]["action_mask"].all() for step in first)
    assert data_equivalence(first, steps(envs, 1), exact=True)
    assert not data_equivalence(first[0], envs.reset(seed=2))
    counted = steps(DictInfoToList(RecordEpisodeStatistics(envs)), 1)[1:]
    endings = [info for *_, infos in counted for info in infos if info]
    assert len(endings) >= 12
    assert all((info["episode"]["r"] == 1) == (info["spread"] > 0) for info in endings)


class Asked(Keeper):
    def choose(self, view):
        return super().choose(view)


class Batched(Bot):
    batch = 3

    def choose_many(self, views):
        assert len(views) <= self.batch
        return [view.best_move() for view in views]


class Remembering(Asked):
    def game_start(self, view):
        self.seat, self.turns = view.seat, 0

    def choose(self, view):
        assert (view.seat, len(view.history) // 3) == (self.seat, self.turns)
        self.turns += 1
        return super().choose(view)


@pytest.mark.parametrize("opponent", [Asked(), Batched(), Remembering()])
def test_every_kind_of_opponent_gives_the_same_games(opponent):
    one, other = (rl.VectorEnv("classic", 8, each, players=3) for each in ("keeper", opponent))
    assert data_equivalence(steps(one, 5, 25), steps(other, 5, 25), exact=True)


def test_an_action_is_its_move_and_the_reward_is_the_result():
    env, rewards = rl.Env("classic", "sharp"), []
    for seed in range(12):
        seen, ended = env.reset(seed=seed)[0], False
        while not ended:
            before, action = seen, seen["action_mask"][:2].sum() - 1
            seen, reward, ended, _, info = env.step(action)
            laid = before["boards"][action] != 0
            assert (seen["board"][laid] == before["boards"][action][laid]).all()
            assert (seen["rack"] >= before["kept"][action]).all()
            assert ended or seen["scores"][0] == before["scores"][0] + before["score"][action]
        assert info["spread"] == seen["scores"][0] - seen["scores"][1]
        assert reward == np.sign(info["spread"])
        rewards.append(reward)
    assert {-1, 1} <= set(rewards)


def test_an_agent_sees_only_its_own_view():
    env = rl.env("classic", 3)
    env.reset(seed=0)
    for _ in range(4):
        env.step(0)
    for seat, agent in enumerate(env.agents):
        own = rl.observation(env.unwrapped._game.view(seat).sample(1).view(seat).best_moves(16))
        seen = env.observe(agent)
        assert own.pop("action_mask").any() and seen["action_mask"].any() == (seat == 1)
        assert data_equivalence(seen["observation"], own, exact=True)


def test_mistakes_are_named_and_change_nothing():
    with pytest.raises(InputError, match='Did you mean "keeper"'):
        rl.VectorEnv("classic", 2, "keepr")
    envs, twin = rl.VectorEnv("classic", 2), rl.VectorEnv("classic", 2)
    with pytest.raises(InputError, match="reset"):
        envs.step([0, 0])
    envs.reset(seed=0), twin.reset(seed=0)
    for actions, cause in (([0], "2 whole numbers"), ([0, 0.5], "float"), ([0, 16], "not 16")):
        with pytest.raises(InputError, match=cause):
            envs.step(actions)
    assert data_equivalence(envs.step([1, 1]), twin.step([1, 1]))


def test_without_the_extra_it_says_what_to_install():
    code = "import sys; sys.modules['gymnasium'] = None; import arena; help(arena); arena.rl.env"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "class Bot" in done.stdout and 'pip install ".[rl]"' in done.stderr


def test_a_runs_positions_come_in_batches(tmp_path):
    config = {"rules": "classic", "games": 4, "bots": ["sharp", "random"]}
    run = arena.run(config, tmp_path, debug=True)
    single, batches = list(run.positions()), list(run.positions(batch=50))
    assert [len(views) for views, _, _ in batches[:-1]] == [50] * (len(batches) - 1)
    joined = [
        (view.cgp(), move, tuple(outcome))
        for views, moves, outcomes in batches
        for view, move, *outcome in zip(views, moves, *outcomes, strict=True)
    ]
    assert joined == [(view.cgp(), move, outcome) for view, move, outcome in single]
    views, moves, outcomes = batches[0]
    found = (best := views.best_moves(8, {})).find(moves)
    assert (found[(outcomes.bot == "sharp") & (best.bag_size > 0)] == 0).all() and (found < 0).any()
    assert all(best.move(index, n) == moves[n] for n, index in enumerate(found) if index >= 0)


@pytest.mark.skipif(not find_spec("torch"), reason="needs PyTorch, which .ci/run installs")
@pytest.mark.long
def test_the_example_learns_to_beat_sharp(tmp_path):
    script = ROOT / "configs" / "example_learning.py"
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert int(re.search(r"Elo from sharp \((\S+) to", done.stdout)[1]) > 0
