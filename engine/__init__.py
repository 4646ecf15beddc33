"""The game: rules, word lists, positions and move search.

Names load on first use, because importing the compiled kernels takes a noticeable moment.
"""

from typing import TYPE_CHECKING

from engine._lazy import exports

if TYPE_CHECKING:
    from engine._game import Game, Result, Turn
    from engine._leaves import Leaves
    from engine._lexicon import Lexicon
    from engine._move import Move
    from engine._plays import Plays
    from engine._position import Position
    from engine._rules import Rules
    from engine._view import View
    from engine.errors import IllegalMove, InputError

__all__ = [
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
    "Turn",
    "View",
]

if not TYPE_CHECKING:
    __getattr__ = exports(
        __name__,
        {
            "engine._game": ["Game", "Result", "Turn"],
            "engine._leaves": ["Leaves"],
            "engine._lexicon": ["Lexicon"],
            "engine._move": ["Move"],
            "engine._plays": ["Plays"],
            "engine._position": ["Position"],
            "engine._rules": ["Rules"],
            "engine._view": ["View"],
            "engine.errors": ["IllegalMove", "InputError"],
        },
    )
