"""Gymnasium's environments: the learner has one seat, and a bot has the rest."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from arena.rl.observations import Observation, observation
from arena.rl.opponent import Opponent, Table
from arena.rl.task import LexiconSource, RulesSource, Task, ending_for, move_for
from bots import Bot
from engine import InputError, LeaveTerms, Views, whole_number

Info = dict[str, Any]


class VectorEnv(gymnasium.vector.VectorEnv[Observation, Any, NDArray[Any]]):
    """Many games against `opponent`. An action is an index into the best `candidates` moves.

    The learner's seat is drawn for each game. The reward comes at the end, and the step after that
    ignores the action and deals anew.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        rules: RulesSource = "lexeme",
        num_envs: int = 1,
        opponent: str | Bot = "keeper",
        candidates: int = 16,
        *,
        players: int = 2,
        lexicon: LexiconSource = "enable",
        leaves: LeaveTerms | None = None,
    ) -> None:
        self.num_envs = whole_number(num_envs, "num_envs", 1, 100_000)
        self._task = task = Task(rules, lexicon, players, candidates, leaves)
        self._opponent = Opponent(opponent, task.sample)
        self.single_observation_space, self.single_action_space = task.space, Discrete(task.k)
        self.observation_space = batch_space(task.space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._tables: list[Table] = []

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self._tables = [self._deal() for _ in range(self.num_envs)]
        self._ended = [False] * self.num_envs
        return self._observe(self._tables), {}

    def step(
        self, actions: Any
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        if not self._tables:
            raise InputError("call reset() before the first step.")
        tables, dealt, moved = self._tables, self._ended, []
        for number, action in enumerate(self._task.actions(actions, (self.num_envs,))):
            if dealt[number]:
                tables[number] = self._deal(tables[number])
            elif tables[number].game.over:  # a tiny game, which the opponent's first move ended
                continue
            else:
                tables[number].game.play(move_for(self._best, action, number))
            moved.append(tables[number])
        observed = self._observe(moved)
        self._ended = [each.game.over and not new for each, new in zip(tables, dealt, strict=True)]
        ended, rewards = np.array(self._ended), np.zeros(self.num_envs)
        spreads = np.zeros(self.num_envs, np.int64)
        for number in np.flatnonzero(ended).tolist():
            rewards[number], spreads[number] = ending_for(tables[number].game, tables[number].seat)
        info = {"spread": spreads, "_spread": ended.copy()} if ended.any() else {}
        return observed, rewards, ended, np.zeros_like(ended), info

    def _deal(self, earlier: Table | None = None) -> Table:
        game, seat = self._task.deal(self.np_random), self.np_random.integers(self._task.players)
        return self._opponent.sit_down(game, int(seat), earlier)

    def _observe(self, moved: list[Table]) -> Observation:
        self._opponent.reply(moved)
        views = Views([table.game.view(table.seat) for table in self._tables])
        self._best = views.best_moves(self._task.k, self._task.leaves)
        return observation(self._best)


class Env(gymnasium.Env[Observation, Any]):
    """One game of a `VectorEnv`, for libraries that take a plain environment."""

    def __init__(
        self,
        rules: RulesSource = "lexeme",
        opponent: str | Bot = "keeper",
        candidates: int = 16,
        **options: Any,
    ) -> None:
        self._games = VectorEnv(rules, 1, opponent, candidates, **options)
        self.observation_space = self._games.single_observation_space
        self.action_space = self._games.single_action_space
        self._is_over = False

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self._games.np_random, self._is_over = self.np_random, False
        return _only(self._games.reset()[0]), {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        if self._is_over:
            raise InputError("the game is over. Call reset() for the next one.")
        observed, rewards, ended, _, info = self._games.step(np.reshape(action, -1))
        self._is_over = bool(ended[0])
        info = {"spread": int(info["spread"][0])} if self._is_over else {}
        return _only(observed), float(rewards[0]), self._is_over, False, info


def _only(observed: Observation) -> Observation:
    return {name: array[0] for name, array in observed.items()}
