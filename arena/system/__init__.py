"""The machine: processes, signals, cores and memory."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from arena.system.forking import Fork, contained
    from arena.system.helpers import Helper, Janitor, link_pair, start_command
    from arena.system.processes import descendants, describe_exit, kill_all
    from arena.system.resources import (
        claim_core,
        container_memory,
        core_count,
        holds_over,
        resident_bytes,
        thread_count,
        thread_limits,
    )
    from arena.system.signals import catching_signals
    from arena.system.startup import quick_imports
    from arena.system.text import command_line, printable
