"""`pdb` for a bot: stepping into one of its turns, and looking at where it failed."""

import pdb
import sys
from bdb import BdbQuit
from collections.abc import Callable
from typing import Any

from arena.runner.games import Debugging
from arena.seats import ProcessLost, bots_part, bots_traceback
from arena.system import printable
from engine import View


class _Debugger(pdb.Pdb):
    abandoned = False

    def set_quit(self) -> None:
        self.abandoned = True  # `runcall` would hide it, and the bot would seem to answer None
        super().set_quit()


def pausing(choose: Callable[[View], Any], debugging: Debugging) -> Callable[[View], Any]:
    def step_in(view: View) -> Any:
        if len(view.history) != debugging.pause_at:
            return choose(view)
        debugger = _Debugger(nosigint=True)
        answer = debugger.runcall(choose, view)
        if debugger.abandoned:
            raise BdbQuit
        return answer

    return choose if debugging.pause_at is None else step_in


def examine(error: BaseException, debugging: Debugging) -> bool:
    """Show what a bot raised, if that was asked for. Say whether it forfeits the game."""
    if debugging.post_mortem and not isinstance(error, BdbQuit):
        # After Ctrl-C the traceback says where the bot hung.
        print(printable(bots_traceback(error)), file=sys.stderr, flush=True)
        if (
            not isinstance(error, KeyboardInterrupt | ProcessLost)
            and sys.stdin
            and sys.stdin.isatty()
        ):
            pdb.post_mortem(bots_part(error))
    return not isinstance(error, KeyboardInterrupt | BdbQuit)
