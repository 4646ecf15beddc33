"""The contract that a bot fulfils, and the built-in bots, one to a file."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from bots._allowance import Budget
    from bots._thinking import glance, think
    from bots.base import Bot, chooser
    from bots.static import StaticBot, static_leaves

__all__ = ["Bot", "StaticBot"]
