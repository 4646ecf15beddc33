import os
from pathlib import Path

from bots._closing import closing_leaves, rack_value
from bots._values import leaves_for
from bots.base import Bot
from engine import (
    InputError,
    LeaveFile,
    Leaves,
    Lexicon,
    Move,
    Rules,
    View,
    is_leave_table,
    read_leave_file,
)

# A swap all but never beats a play that scores this much, and looking for one takes time.
_SWAP_BELOW = 20


class Keeper(Bot):
    """Plays for score plus the value of the tiles it keeps, and swaps when that is worth more.

    `leaves` is a file that `Leaves.load` reads. Without it, values are shipped or learnt once.
    """

    _file: LeaveFile | Path | None = None

    def __init__(self, leaves: str | os.PathLike[str] | None = None) -> None:
        if not isinstance(leaves, str | os.PathLike | None):
            raise InputError(f"leaves must be the path of a file from `arena train`: {leaves!r}")
        if leaves is not None:
            path = Path(leaves).expanduser()
            # A table cannot be read until the rules are known.
            self._file = path if is_leave_table(path) else read_leave_file(path)
        self._ready: tuple[Rules, Lexicon, Leaves] | None = None

    def choose(self, view: View) -> Move | str:
        leaves = self._leaves(view)
        if not view.bag_size:
            plays = view.top(1, closing_leaves(view.rules, rack_value(view.rules, view.unseen)))
            return plays[0] if plays else "-"
        plays = view.top(1, leaves)
        if plays and plays[0].score >= _SWAP_BELOW:
            return plays[0]
        swap = view.best_swap(leaves)
        if swap and (not plays or swap.equity > plays[0].equity):
            return swap
        return plays[0] if plays else "-"

    def _check(self, rules: Rules, lexicon: Lexicon) -> None:
        """Get the leave values ready, which may take a while or raise `InputError`."""
        self._ready = rules, lexicon, leaves_for(rules, lexicon, self._file)

    def _leaves(self, view: View) -> Leaves:
        ready = self._ready
        if ready and ready[0] is view.rules and ready[1] is view.lexicon:
            return ready[2]
        self._check(view.rules, view.lexicon)
        return self._leaves(view)
