"""The figures of docs/figures.md.

python scripts/check_simulation.py [rollouts] [calibration]
"""

import statistics
import sys
import time
from collections.abc import Iterator

import numpy as np

from arena import Game
from bots.keeper import Keeper

SEED = 7020


def turns(game: Game) -> Iterator[Game]:
    """Keeper plays the game, which is yielded before each move."""
    keeper = Keeper()
    while not game.over:
        yield game
        game.play(keeper.choose(game.view()))


def rollouts() -> None:
    rounds = []
    for deal in range(15):
        seconds = positions = 0.0
        for view in (game.view() for game in turns(Game("classic", seed=SEED, deal=deal))):
            moves, started = [each.move for each in view.candidates(12, 12)], time.process_time()
            if view.bag_size:
                positions += sum(each.positions for each in view.simulate(moves, 150))
                seconds += time.process_time() - started
        rounds.append(1e6 * seconds / positions)
    print(f"rollouts: {statistics.median(rounds):.1f} µs a position")


def calibration() -> None:
    """One turn of each game is taken, so the points are independent."""
    for rules, players in (("classic", 2), ("lexeme", 2), ("lexio", 4)):
        rows = []
        for deal in range(5000):
            game = Game(rules, players=players, seed=SEED, deal=deal)
            views = [game.view() for _ in turns(game)]
            view = views[deal * 7919 % len(views)]
            move = game.history[len(view.history)].move
            (found,) = view.simulate(move, 20, racks=view.infer(100))
            places = game.result.places  # type: ignore[union-attr]
            rows.append((found.chance, (places[view.seat] == 1) / places.count(1)))
        said, won = np.array(rows).T
        tenths = np.minimum(said * 10, 9).astype(int)
        points = [(said[tenths == n].mean(), won[tenths == n].mean()) for n in range(10)]
        worst = max(abs(x - y) for x, y in points)
        print(f"calibration: {rules}, {players} seats: off by at most {worst:.1%}")
        print(f"  on average by {(said - won).mean():+.1%}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rollouts, calibration)}
    for name in sys.argv[1:] or parts:
        parts[name]()
