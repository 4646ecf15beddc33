"""The contract that a bot fulfils, and the built-in bots, one to a file."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from bots._rollouts import Rollouts, leaves_at
    from bots.base import Bot
    from bots.master import simulated_choice

__all__ = ["Bot"]
