import os

from bots._leaves import LeaveSource, leave_source, leaves_for
from bots.static import StaticBot
from engine import Leaves, Lexicon, Rules, View


class Keeper(StaticBot):
    """Plays for score plus the value of the tiles it keeps, and swaps when that is worth more.

    `leaves` is a file that `Leaves.load` reads. Without it, values are shipped or learnt once.
    """

    # Here, so that a subclass need not call `__init__`.
    _source: LeaveSource = None
    _ready: tuple[Rules, Lexicon, Leaves] | None = None

    def __init__(self, leaves: str | os.PathLike[str] | None = None) -> None:
        self._source = leave_source(leaves)

    def run_start(self, view: View) -> None:
        self._leaves(view)

    def _leaves(self, view: View) -> Leaves:
        ready = self._ready
        if not (ready and ready[0] is view.rules and ready[1] is view.lexicon):
            ready = self._ready = view.rules, view.lexicon, leaves_for(view, self._source)
        return ready[2]
