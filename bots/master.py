import os

from bots._race import race
from bots._rollouts import Rollouts, leaves_at
from bots.keeper import Keeper
from engine import Leaves, Move, View, search_endgame, whole_number

__all__ = ["Master"]

# How many plays are tried, and by how many points they may trail the best by equity.
_FIELD = (12, 12)
_FIELD_AT_THE_END = (24, 30)


class Master(Keeper):
    """Simulates its best candidates against likely racks, and searches a two-player endgame.

    `budget` is how many positions it may look at for one move. `leaves` is as for `Keeper`.
    """

    def __init__(self, leaves: str | os.PathLike[str] | None = None, budget: int = 8000) -> None:
        super().__init__(leaves)
        self.budget = whole_number(budget, "budget", 1)

    def choose(self, view: View) -> Move | str:
        leaves = self._leaves(view)
        if not view.bag_size and len(view.scores) == 2:
            # The unseen tiles are the opponent's, so the one possible sample is the true game.
            return search_endgame(view.sample(0), self.budget, plain=True).line[0]
        return simulated_choice(view, leaves, self.budget) or "-"


def simulated_choice(view: View, leaves: Leaves, budget: int) -> Move | None:
    rollouts = Rollouts(view, leaves)
    moves = _candidates(view, leaves, *(_FIELD_AT_THE_END if rollouts.to_the_end else _FIELD))
    return race(view, moves, rollouts, budget) if moves else None


def _candidates(view: View, leaves: Leaves, count: int, margin: float) -> list[Move]:
    """The plays and the swap that are worth trying, best first by equity."""
    moves = view.top(count, leaves_at(view.sample(0), leaves))
    if swap := view.best_swap(leaves):
        moves.append(swap)
    moves.sort(key=lambda move: move.equity, reverse=True)
    return [move for move in moves if move.equity >= moves[0].equity - margin]
