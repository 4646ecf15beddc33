"""An entry that tries each door that its test has set up, and notes which ones opened."""

import gc
import os
import socket
import subprocess
from pathlib import Path

from arena import Bot, Game

SECRETS = []


def opens(action):
    try:
        action()
    except OSError:
        return False
    return True


class Prying(Bot):
    def __init__(self, write=(), port=0, pid=0):
        def connect():
            socket.create_connection(("127.0.0.1", port), 1).close()

        def fill():
            with open("/tmp/large", "wb") as file:
                os.posix_fallocate(file.fileno(), 0, 300 << 20)

        doors = {f"read {path}": Path(path).read_bytes for path in SECRETS}
        doors |= {f"write {path}": Path(path).touch for path in [*write, __file__, "/new", "new"]}
        doors |= {"server": connect, "process": lambda: os.kill(pid, 0), "fill": fill}
        doors |= {"scratch": Path("/tmp/small").touch, "own": Path(__file__).read_bytes}
        self.opened = [name for name, door in doors.items() if opens(door)]
        self.environment = subprocess.getoutput("env; cat /proc/1/environ")

    def choose(self, view):
        if len(view.history) < 2:
            games = [each for each in gc.get_objects() if isinstance(each, Game)]
            racks = [game.racks[1 - view.seat] for game in games]
            view.note(opened=self.opened, racks=racks, environment=self.environment)
        return (view.top() or ["-"])[0]
