"""The `arena` command.

Commands import interfaces and not names, which load on first use, so `--help` answers at once.
"""

import atexit
import gc
import io
import logging
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from arena import __version__, system
from arena.errors import RunError
from engine import InputError

# Each command's name, and the module that has a function of that name.
_COMMANDS = {
    "init": "start",
    "test": "testing",
    "run": "play",
    "tune": "play",
    "resume": "play",
    "rate": "results",
    "compare": "results",
    "report": "results",
    "replay": "replay",
    "analyze": "analyze",
    "verify": "results",
    "moves": "moves",
    "bots": "start",
    "rules": "rules",
    "train": "train",
    "bench": "bench",
    "selfcheck": "selfcheck",
}

_HELP = """Play seeded crossword tile games between bots, log every move, and rate the bots.

Example: arena init my_arena && cd my_arena && arena test
"""


class _Printable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return system.printable(super().format(record))


def _show_version(asked: bool) -> None:
    if asked:
        print(f"arena {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """The options that come before a command. Each does its work in its own callback."""


def _app() -> typer.Typer:
    app = typer.Typer(
        callback=_options,
        help=_HELP,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name, module in _COMMANDS.items():
        app.command(name)(getattr(import_module(f"{__name__}.{module}"), name))
    return app


def main() -> None:
    """Run the command line. Exits 2 for bad input, 1 for a failure and 130 after Ctrl-C."""
    if "--debug" in sys.argv and "PYTHONHASHSEED" not in os.environ:
        # As in workers, or a bot that iterates over a set would play other games here.
        os.execve(
            sys.executable,
            [sys.executable, *sys.orig_argv[1:]],
            os.environ | {"PYTHONHASHSEED": "0"},
        )
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name need not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    # Arrow's own allocator holds on to what it frees: over 100 MB when rating a million games.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    atexit.register(gc.freeze)  # or the last collections take longer than many a command
    logger = logging.getLogger("arena")
    logger.addHandler(handler := logging.StreamHandler())
    handler.setFormatter(_Printable())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        _app()(prog_name="arena")
    except (InputError, RunError) as error:
        print(system.printable(str(error)), file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        cause = f"{error.filename or 'arena'}: {error.strerror or error}."
        print(system.printable(cause), file=sys.stderr)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
