"""A headless bot arena and tournament runner for crossword tile games.

Users import from here alone. Names load on first use, which keeps the command line quick.
"""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

from arena import _siblings

with capture_imports(LazyImporter()):
    import arena.rl as rl
    from arena.api import analyze, compare, resume, tune
    from arena.errors import RunError
    from arena.tournament import Pool, Run, open_run, rate, run
    from bots import Bot, StaticBot
    from engine import (
        Alphabet,
        BestMoves,
        Candidate,
        Estimate,
        Evaluation,
        Game,
        GameRecord,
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
        Views,
        read_gcg,
    )

__version__ = "0.2.0"

__all__ = [
    "Alphabet",
    "BestMoves",
    "Bot",
    "Candidate",
    "Estimate",
    "Evaluation",
    "Game",
    "GameRecord",
    "IllegalMove",
    "InputError",
    "Leaves",
    "Lexicon",
    "Move",
    "Plays",
    "Pool",
    "Position",
    "Result",
    "Rules",
    "Run",
    "RunError",
    "StaticBot",
    "Turn",
    "View",
    "Views",
    "analyze",
    "compare",
    "open_run",
    "rate",
    "read_gcg",
    "resume",
    "run",
    "tune",
]
