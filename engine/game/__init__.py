"""The game itself: positions, moves, the search for plays, records and books."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):  # for old pickles: see `engine.moved`
    from engine.game.game import Game, Turn
    from engine.rules.result import Result
