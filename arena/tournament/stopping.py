"""How a run that did not finish ends: what the user is told, and how to go on."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.errors import RunError
from arena.plan import Config
from arena.ratings import Results
from arena.store import shard_names
from arena.system import command_line, printable
from engine import InputError


class Interrupted(KeyboardInterrupt):
    """A signal stopped the run. Every finished game was stored first."""

    def __init__(self, results: Results | None, signal_number: int, command: str) -> None:
        super().__init__(f"To play the rest: {command}")
        self.results, self.signal_number = results, signal_number


class HopelessBot(RunError):
    """A bot that finishes no game. Resuming would not help: it must be mended."""

    def __init__(self, bot: str, forfeits: int, reason: str) -> None:
        super().__init__(
            f'Stopped: bot "{bot}" forfeited each of its first {forfeits} games. '
            f"The last one ended in this {reason}"
        )
        self.bot, self.reason = bot, reason
        self.advice = "Mend it, and run the config again."


def resume_command(path: Path, config: Config) -> str:
    address = config.settings.address
    return command_line("resume", path, *(["--address", address] if address else []))


@contextmanager
def explaining_failure(path: Path, config: Config, is_new: bool) -> Iterator[None]:
    """Add the way on to a failure. Bad input leaves no new, empty folder behind."""
    try:
        yield
    except InputError:
        if is_new and not shard_names(path):
            shutil.rmtree(path)
        raise
    except HopelessBot as error:
        error.args = (printable(f"{error}\n{error.advice} See {path}/run.log."),)
        raise
    except (RunError, OSError) as error:
        cause = f"cannot write {path}: {error.strerror}." if isinstance(error, OSError) else error
        kept = f"Every stored game is whole. To go on: {resume_command(path, config)}"
        raise RunError(printable(f"{cause}\n{kept}")) from None
