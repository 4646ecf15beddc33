"""What is to be played: the config, its format, the schedule, and the manifest."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from arena.plan.config import (
        Config,
        ConfigSource,
        load_config,
        place_for_errands,
        place_of,
        resolve_config,
        set_aside_lines,
    )
    from arena.plan.formats import FORMATS
    from arena.plan.growth import changed_bots, conflict, grown
    from arena.plan.kept import as_it_is, borrow
    from arena.plan.keys import MAX_ANCHOR
    from arena.plan.manifest import (
        MANIFEST,
        BotSettings,
        Manifest,
        Place,
        Played,
        Settings,
        Test,
        is_run,
        read_manifest,
    )
    from arena.plan.ranges import Range
    from arena.plan.sameness import difference, is_unrecorded, knowing
    from arena.plan.schedule import Schedule, ids_as_numbers
    from arena.plan.seen import with_accesses, wrong_read
    from arena.plan.tickets import TicketQueue, as_ranges, without
