"""Who plays: finding a bot's code, fingerprinting it, and making the bot."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from arena.entrants.by_value import file_of
    from arena.entrants.catalog import BUILT_IN_BOTS, built_in_class, plug_ins
    from arena.entrants.entry import Entry
    from arena.entrants.importing import being_imported
    from arena.entrants.origin import instantiate, locate
    from arena.entrants.program import NAME_VARIABLE, Garbled, ProcessLost, Program
    from arena.entrants.recipe import KEPT_MEGABYTES, Recipe, signature
    from arena.entrants.site import Site
