"""Asking a bot for one move, in this process and with no clock."""

import os
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import numpy as np

from arena.entrants import Entry, Site
from arena.errors import RunError
from arena.output import Choice
from arena.seats import one_line
from bots import chooser
from engine import IllegalMove, InputError, Position, deal_to_others, notes_of

_STDOUT, _STDERR = 1, 2


class Adviser:
    """One instance of a bot, which takes each position as the start of a new game."""

    def __init__(self, use: str, position: Position) -> None:
        self.use, self._site = use, Site(Entry.of(use, Path.cwd(), use))
        with _prints_to_stderr(), self._site.entered():
            try:
                self.bot = self._site.build(position.rules, position.lexicon, position.players)
            except (Exception, SystemExit) as error:
                raise InputError(f"{use} cannot be loaded: {one_line(error)}") from None

    def ask(self, position: Position) -> Choice:
        view = deal_to_others(position).view()
        random.seed(0)
        np.random.seed(0)
        with _prints_to_stderr(), self._site.entered():
            try:
                if hasattr(self.bot, "game_start"):
                    self.bot.game_start(view)
                answer = chooser(self.bot)(view)
            except (Exception, SystemExit) as error:
                raise RunError(f"{self.use} failed: {one_line(error)}") from None
        try:
            return Choice(self.use, position.parse(answer), notes_of(view) or {})
        except IllegalMove as error:
            raise RunError(f"{self.use} chose no legal move: {error}") from None


@contextmanager
def _prints_to_stderr() -> Iterator[None]:
    """The descriptor is moved too, for what a C library or a child process prints."""
    stdout = sys.stdout
    stdout.flush()
    saved = os.dup(_STDOUT)
    os.dup2(_STDERR, _STDOUT)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        stdout.flush()
        os.dup2(saved, _STDOUT)
        os.close(saved)
