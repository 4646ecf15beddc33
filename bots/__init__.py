"""The contract that a bot fulfils, and the built-in bots, one to a file."""

from bots.base import Bot

__all__ = ["Bot"]
