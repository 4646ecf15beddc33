import os

from bots._allowance import Budget
from bots._thinking import think
from bots.keeper import Keeper
from engine import Evaluation, Move, View, whole_number

__all__ = ["Master"]


class Master(Keeper):
    """Simulates its best candidates against random racks, and searches a two-player endgame.

    `budget` is how many positions it may look at for one move. `leaves` is as for `Keeper`.
    """

    def __init__(self, leaves: str | os.PathLike[str] | None = None, budget: int = 8000) -> None:
        super().__init__(leaves)
        self.budget = whole_number(budget, "budget", 1)

    def run_start(self, view: View) -> None:
        self._evaluation(view)

    def choose(self, view: View) -> Move | str:
        return think(view, self._evaluation(view), Budget(self.budget), thorough=False)[0].move

    def _evaluation(self, view: View) -> Evaluation:
        leaves = self._leaves(view)
        return view.evaluation.with_leaves(leaves)
