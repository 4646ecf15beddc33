"""The contract that a bot fulfils, and the built-in bots, one to a file."""

from engine import deferred

if not deferred(globals()):
    from bots._rollouts import Rollouts, leaves_at
    from bots.base import Bot
    from bots.master import simulated_choice

__all__ = ["Bot"]
