"""Trying each bot once before a run, to report a broken one as bad input and to see its imports.

A user's code may print, exit, crash or hang, so each bot is tried in a process of its own.
"""

import logging
import os
import subprocess
import sys
import tempfile
import textwrap
import time
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager, redirect_stdout, suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import NamedTuple

from arena.entrants import Entry, Program, Site
from arena.plan import Config
from arena.runner.job import START_UP_SECONDS, fits_one_process, user_path
from arena.system import Fork, Helper, Janitor, contained, descendants, kill_all, link_pair
from engine import Game, InputError, Lexicon, Rules

_OWN_PACKAGES = [str(Path(__file__).parents[2] / name) for name in ("arena", "bots", "engine")]
_PATIENCE_SECONDS = 8
_STDERR_BYTES = 600
_ONLY_KEPT = " A run keeps only a bot's code and what its `files` lists."

_log = logging.getLogger("arena")

_Game = tuple[Rules, Lexicon, int]  # and its seats


class _Outcome(NamedTuple):
    problem: str = ""
    imports: Sequence[Path] = ()


class Prober:
    """Its helper starts with the first bot that needs it, and stays for later configs."""

    def __init__(self) -> None:
        self._helper: Helper | None = None

    def try_bots(self, config: Config, debug: bool) -> Config:
        """The config with all that its bots import. The first that fails raises `InputError`."""
        here = debug and fits_one_process(config.entries)
        game, imports = (config.rules, config.lexicon, config.settings.players), {}
        with tempfile.TemporaryDirectory() as scratch:
            for entry in config.entries:
                site = Site.of(entry, lambda: Path(scratch).resolve())
                try:
                    known = site.vocabulary(config.lexicon)
                except InputError as error:
                    raise config.bot_error(entry.name, str(error), "vocabulary") from None
                for warning in known.warnings if known else ():
                    _log.warning("%s: %s", entry.recipe.vocabulary, warning)
                if here or entry.built_in:
                    with surroundings([site]):
                        problem, imports[entry.name] = _try(site, game)
                else:
                    problem, imports[entry.name] = self._try_apart(entry, game)
                if problem:
                    self.close()
                    raise config.bot_error(entry.name, problem)
        return config.with_bots(lambda entry: entry.importing(imports[entry.name]))

    def _try_apart(self, entry: Entry, game: _Game) -> _Outcome:
        environment = os.environ | {"PYTHONBREAKPOINT": "0"}
        helper = self._helper = self._helper or Helper(__name__, environment, subprocess.PIPE)
        try:
            helper.link.send((user_path(), entry, game))
            helper.link.recv()  # the engine has loaded, so the time from here on is the bot's
            return _await_outcome(entry, helper)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        if self._helper:
            with self._helper.process:
                self._helper.close()
        self._helper = None


@contextmanager
def surroundings(sites: Iterable[Site]) -> Iterator[None]:
    """For a user's bot in the calling process. Standard output is kept for results."""
    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(sys.stderr))
        for site in sites:
            if site.entry.is_python:
                stack.enter_context(chdir(site.folder))
                stack.enter_context(site.imports)
        yield


def _await_outcome(entry: Entry, helper: Helper) -> _Outcome:
    assert helper.process.stderr
    errors, said, started, hinted = helper.process.stderr.fileno(), b"", time.monotonic(), False
    os.set_blocking(errors, False)
    outcome, is_program = None, bool(entry.recipe.command)
    while outcome is None:
        ready, waited = wait([helper.link, errors], 1), time.monotonic() - started
        with suppress(BlockingIOError):
            said = (said + os.read(errors, 1 << 20))[-_STDERR_BYTES:]
        if helper.link in ready:
            try:
                outcome = _Outcome(*helper.link.recv())
            except (EOFError, OSError):
                outcome = _Outcome("it ended the process that was starting it.")
        elif entry.move_time and waited > START_UP_SECONDS:
            outcome = _Outcome(f"did not start in {START_UP_SECONDS} s.")
        elif waited > _PATIENCE_SECONDS and not hinted:
            hint = " It must answer hello with ready, and flush stdout." if is_program else ""
            _log.warning('Waiting for bot "%s" to start.%s', entry.name, hint)
            hinted = True
    if outcome.problem and is_program and said.strip():
        tail = textwrap.indent(said.decode(errors="replace").strip(), "  ")
        return _Outcome(f"{outcome.problem} Its stderr ends:\n{tail}")
    return outcome


def serve(link: Connection, janitor: Janitor) -> None:
    while True:
        path, entry, game = link.recv()
        Game(*game)
        sys.path += [place for place in path if place not in sys.path]
        link.send(None)
        ours, theirs = link_pair()
        child = Fork(partial(_try_and_tell, Site.of(entry, lambda: janitor.scratch), game, theirs))
        janitor.watch([child.pid])
        while not (ready := wait([ours, link], 0.05)) and not child.exited():
            pass
        if link in ready:  # the owner has given up
            return
        how = child.end()
        link.send(ours.recv() if ours.poll() else (f"its process {how} while it was starting.",))
        kill_all([each for each in descendants(os.getpid()) if each.pid != janitor.pid])


def _try_and_tell(site: Site, game: _Game, link: Connection) -> None:
    with surroundings([site]):
        link.send(_try(site, game))
        os._exit(0)  # the bot has played nothing, so its exit handlers have nothing to do


def _try(site: Site, game: _Game) -> _Outcome:
    try:
        bot = contained(site.build)(*game)
    except InputError as error:
        return _Outcome(str(error))
    except (Exception, SystemExit) as error:
        if site.entry.recipe.command:
            return _Outcome(f"{error} before it was ready.")
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [f for f in frames if not f.filename.startswith((*_OWN_PACKAGES, "<"))]
        where = f" (at {theirs[-1].filename}:{theirs[-1].lineno})" if theirs else ""
        hint = (
            _ONLY_KEPT
            if isinstance(error, FileNotFoundError) and site.entry.recipe.borrowed
            else ""
        )
        return _Outcome(f"failed to start: {type(error).__name__}: {error}{where}{hint}")
    if isinstance(bot, Program):
        bot.close()
        return _Outcome()
    return _Outcome("", [] if site.entry.built_in else site.new_imports())
