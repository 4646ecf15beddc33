"""What the tiles that stay on the rack are worth, and the files that say so."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):  # for old pickles: see `engine.moved`
    from engine.leaves.leaves import Leaves
