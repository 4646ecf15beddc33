"""Bots that do to their own process what would upset another's. They wait on events, not times."""

import atexit
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import psutil

from bots.sharp import Sharp

HOLD = "held = b'x' * (400 << 20); import time; time.sleep(600)"
SETTING = None


def until(condition):
    while not condition():
        time.sleep(0.01)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Plain(Sharp):
    pass


class Dice(Sharp):
    def choose(self, view):
        assert np.float64(1e-300) ** 2 == 0 and Path("neighbours.py").exists()
        plays = view.top(8)
        return random.choice(plays) if plays else self.swap_or_pass(view)


class Vandal(Sharp):
    def choose(self, view):
        random.seed(0)
        np.seterr(all="raise")
        os.chdir("/")
        sys.stdout.close()
        signal.signal(signal.SIGALRM, lambda *_: 1 / 0)
        signal.setitimer(signal.ITIMER_REAL, 1)
        return super().choose(view)


class Global(Sharp):
    """Keeps its param where every instance in a process would share it."""

    def __init__(self, number):
        global SETTING
        SETTING = self.number = number

    def choose(self, view):
        assert self.number == SETTING
        view.note(hosts=len(psutil.Process().parent().children()) if not view.history else 0)
        return "-"


class Forker(Sharp):
    def choose(self, view):
        for ending in ("exit", "raise", "return") if len(view.history) < 2 else ():
            if child := os.fork():
                status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
                assert status == {"exit": 3, "raise": 1, "return": 0}[ending]
            elif ending == "exit":
                sys.exit(3)
            else:
                return "-" if ending == "return" else 1 / 0
        return super().choose(view)


class Pooled(Sharp):
    def __init__(self):
        multiprocessing.set_start_method("spawn")  # which raises if one is set already
        self.idle = multiprocessing.get_context("fork").Pool(8)

    def game_start(self, view):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            assert not pool.apply(is_gone, [os.getpid()])


class Diarist(Sharp):
    def __init__(self):
        self.file = open("diary.txt", "a")  # noqa: SIM115
        atexit.register(self.file.write, "end")

    def game_over(self, result):
        self.file.write("game ")


class Saboteur(Sharp):
    """Breaks the built-in bots, but not itself."""

    choose = Sharp.choose

    def __init__(self):
        Sharp.choose = lambda bot, view: 1 / 0


class Doomed(Sharp):
    """Sets off its own end, which comes while `Watcher` is thinking."""

    def __init__(self, how):
        self.how = how

    def game_start(self, view):
        Path("thinking").unlink(missing_ok=True)
        Path("doomed").write_text(str(os.getpid()))
        threading.Thread(target=self.later, daemon=True).start()

    def later(self):
        until(Path("thinking").exists)
        if self.how == "thread":
            os.abort()
        elif self.how == "memory":
            self.held = b"x" * (400 << 20)
        elif self.how == "child":
            subprocess.Popen([sys.executable, "-c", HOLD])
        else:  # an orphan in a session of its own
            subprocess.run(
                ["sh", "-c", f'"$0" -c "{HOLD}" &', sys.executable], start_new_session=True
            )


class Watcher(Sharp):
    def __init__(self):
        with open("watchers", "a") as file:
            file.write("+")

    def choose(self, view):
        Path("thinking").touch()
        until(lambda: is_gone(int(Path("doomed").read_text())))
        return super().choose(view)


class Spawner(Sharp):
    """Leaves processes that are hard to find, and then waits for the gate."""

    def game_start(self, view):
        if not Path("spawned").exists():
            hidden = "sleep 600 >/dev/null 2>&1 & echo $!"
            pids = subprocess.check_output(["sh", "-c", hidden], start_new_session=True).decode()
            pids += str(subprocess.Popen(["/bin/sleep", "600"], env={}).pid)
            Path("draft").write_text(f"{os.getppid()} {os.getcwd()} {pids}")
            Path("draft").rename(os.environ.get("ARENA_TEST_REPORT", "spawned"))
        until(Path(os.environ.get("ARENA_TEST_GATE", "/")).exists)
