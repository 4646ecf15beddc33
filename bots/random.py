from collections.abc import Sequence

from bots.base import Bot
from engine import Move, View


class Random(Bot):
    """Picks any legal play."""

    def choose(self, view: View) -> Move | str:
        plays = self._candidates(view)
        if not plays:
            return self.swap_or_pass(view)
        # Raw bits, because only they are promised to stay the same in every NumPy release.
        return plays[int(view.rng.bit_generator.random_raw()) % len(plays)]

    def _candidates(self, view: View) -> Sequence[Move]:
        return view.plays()
