"""Environments to learn in: Gymnasium's against a bot, and PettingZoo's for every seat."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

__all__ = ["Env", "VectorEnv", "env", "observation"]

if TYPE_CHECKING or (find_spec("gymnasium") and find_spec("pettingzoo")):
    from arena.rl.every_seat import env
    from arena.rl.observations import observation
    from arena.rl.one_seat import Env, VectorEnv
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(name)
        raise ImportError('arena.rl needs Gymnasium and PettingZoo. Run `pip install ".[rl]"`.')
