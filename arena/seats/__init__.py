"""Putting a bot in a seat: in this process, in one of its own, or confined."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from arena.seats.chance import seed_for_game, seed_for_start
    from arena.seats.child import (
        DEATHS_TO_BLAME,
        HANG,
        HOOK_SECONDS,
        NAME_VARIABLE,
        START_UP_SECONDS,
        Child,
        Garbled,
        ProcessLost,
        hang_seconds,
    )
    from arena.seats.clock import Clock, ExactClock, Vigil, note_suspensions
    from arena.seats.conditions import (
        Setting,
        batch_of,
        failure_to_start,
        hook_of,
        take_over_process,
    )
    from arena.seats.confinement import check_confinement
    from arena.seats.making import Away, make_bot, start_remote
    from arena.seats.remarks import bots_part, bots_traceback, forfeit_reason, notes_json, one_line
    from arena.seats.remote import Ask, NoRoom, Remote, RemoteSeat
