"""PettingZoo's environment: each seat is an agent, and they act in turn."""

from copy import deepcopy
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils import OrderEnforcingWrapper

from arena.rl.observations import Observation, observation
from arena.rl.task import LexiconSource, RulesSource, Task, ending_for, move_for
from engine import BestMoves, LeaveTerms


def env(
    rules: RulesSource = "lexeme",
    players: int = 2,
    candidates: int = 16,
    *,
    lexicon: LexiconSource = "enable",
    leaves: LeaveTerms | None = None,
) -> AECEnv:
    """A game between `player_0`, who moves first, `player_1` and so on.

    An observation has `action_mask`, and the other arrays under `observation`.
    """
    return OrderEnforcingWrapper(EverySeat(Task(rules, lexicon, players, candidates, leaves)))


class EverySeat(AECEnv):  # type: ignore[misc]
    metadata = {"name": "arena_v0", "render_modes": ["ansi"], "is_parallelizable": False}  # noqa: RUF012
    render_mode = "ansi"

    def __init__(self, task: Task) -> None:
        self._task, self._chance = task, np.random.default_rng()
        self.possible_agents = agents = [f"player_{seat}" for seat in range(task.players)]
        arrays = dict(task.space)
        mask = arrays.pop("action_mask")
        space = spaces.Dict({"observation": spaces.Dict(arrays), "action_mask": mask})
        self.observation_spaces = {agent: deepcopy(space) for agent in agents}
        self.action_spaces = {agent: spaces.Discrete(task.k) for agent in agents}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._chance = np.random.default_rng(seed)
        self._game = self._task.deal(self._chance)
        self._shown: BestMoves | None = None  # to the mover, this turn
        self.agents = agents = list(self.possible_agents)
        self.agent_selection = agents[0]
        self.rewards, self._cumulative_rewards = (dict.fromkeys(agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}

    def observe(self, agent: str) -> Observation:
        best = self._best_for(seat := self.possible_agents.index(agent))
        arrays = observation(best)
        if seat == self._game.mover:
            self._shown = best
        else:
            arrays["action_mask"][:] = 0
        return {"action_mask": arrays.pop("action_mask"), "observation": arrays}

    def step(self, action: Any) -> None:
        game = self._game
        if game.over:
            self._was_dead_step(action)
            return
        best = self._shown or self._best_for(game.mover)
        game.play(move_for(best, self._task.actions(action, ())))
        self._shown, self.agent_selection = None, self.possible_agents[game.mover]
        if game.over:
            for seat, agent in enumerate(self.agents):
                self.rewards[agent], spread = ending_for(game, seat)
                self.terminations[agent], self.infos[agent] = True, {"spread": spread}
            self._accumulate_rewards()

    def render(self) -> str:
        """The board, as the seat to move sees it."""
        return str(self._game.view())

    def close(self) -> None:
        """There is nothing to let go of."""

    def _best_for(self, seat: int) -> BestMoves:
        return self._game.view(seat).best_moves(self._task.k, self._task.leaves)
