"""Who plays: finding a bot's files, and making the bot from them."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from arena.entrants.catalog import BUILT_IN_BOTS, built_in_class, plug_ins
    from arena.entrants.entry import Entry
    from arena.entrants.files import (
        KEPT_MEGABYTES,
        OUR_CODE,
        File,
        Role,
        is_hidden,
        is_interpreter,
        is_library,
        signature,
    )
    from arena.entrants.importing import being_imported, load_engine, locate
    from arena.entrants.journal import Access, Journal, Kind, watching
    from arena.entrants.site import Site
    from arena.entrants.time_control import LOST_ON_TIME, Overtime, TimeControl
