"""An example plug-in bot. It ranks every legal play with NumPy, with no Python work per play."""

import numpy as np

from arena import Bot, Move, View


class Hoarder(Bot):
    """Plays for score, but must be paid to part with a blank or an S, or to keep duplicates."""

    def __init__(self, blank: float = 20, s: float = 6, duplicate: float = 3) -> None:
        self.worth = np.zeros(27)  # the blank, then A to Z
        self.worth[0], self.worth[ord("S") - ord("A") + 1] = blank, s
        self.duplicate = duplicate

    def choose(self, view: View) -> Move | str:
        plays = view.plays()
        if not plays:
            return self.swap_or_pass(view)
        if view.bag_size == 0:
            return plays[0]
        kept = plays.kept
        duplicates = (kept[:, 1:] > 1).sum(axis=1)
        return plays[np.argmax(plays.score + kept @ self.worth - self.duplicate * duplicates)]
