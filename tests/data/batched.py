"""Bots that answer for many games at once, and opponents that must not notice."""

import multiprocessing
import os
import random
import signal
import time

from arena import Bot
from bots.sharp import Sharp


class Many(Bot):
    """Does `how` whenever it is asked about the rack `trigger`."""

    def __init__(self, batch, how="", trigger=""):
        self.batch, self.how, self.trigger = batch, how, trigger

    def choose_many(self, views):
        best = views.best_moves(3)
        picks = [view.rng.integers(mask.sum()) for view, mask in zip(views, best.mask, strict=True)]
        for number, view in enumerate(views):
            view.note(together=len(views))
            if view.rack == self.trigger:
                picks[number] = getattr(self, self.how)(view)
        return picks

    def raises(self, view):
        raise ValueError("boom")

    def crashes(self, view):
        os.kill(os.getpid(), signal.SIGSEGV)

    def hangs(self, view):
        time.sleep(600)

    def errs(self, view):
        return 0 if view.refusal else 99


class Lonely(Sharp):
    def __init__(self):
        multiprocessing.set_start_method("spawn")  # which a second instance cannot


class Mindful(Bot):
    """Remembers its game, and uses the global generator."""

    def game_start(self, view):
        self.turns, self.first = 0, view.rack

    def choose(self, view):
        assert self.turns == len(view.history) // len(view.scores)
        self.turns += 1
        return random.choice(view.top(2 + len(set(self.first)) % 2) or ["-"])

    def game_over(self, result):
        assert result.ending != "forfeit" and self.turns
