"""What a game is played with: rule sets and their files, tile sets and word lists."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):  # for old pickles: see `engine.moved`
    from engine.rules.rules import Rules
