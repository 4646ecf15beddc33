"""A headless bot arena and tournament runner for crossword tile games.

Users import from here alone. Names load on first use, which keeps the command line quick.
"""

from typing import TYPE_CHECKING

from arena import _siblings  # noqa: F401
from engine._lazy import exports

if TYPE_CHECKING:
    from arena.errors import RunError
    from arena.store._run import Run, open_run
    from arena.tournament._session import resume, run
    from bots import Bot
    from engine import (
        Game,
        IllegalMove,
        InputError,
        Leaves,
        Lexicon,
        Move,
        Plays,
        Position,
        Result,
        Rules,
        Turn,
        View,
    )

__version__ = "0.1.0"

__all__ = [
    "Bot",
    "Game",
    "IllegalMove",
    "InputError",
    "Leaves",
    "Lexicon",
    "Move",
    "Plays",
    "Position",
    "Result",
    "Rules",
    "Run",
    "RunError",
    "Turn",
    "View",
    "open_run",
    "resume",
    "run",
]

if not TYPE_CHECKING:
    from engine import __all__ as _engine_names

    __getattr__ = exports(
        __name__,
        {
            "arena.errors": ["RunError"],
            "arena.store._run": ["Run", "open_run"],
            "arena.tournament._session": ["resume", "run"],
            "bots": ["Bot"],
            "engine": _engine_names,
        },
    )
