"""The figures of docs/figures.md.

python scripts/check_simulation.py [rollouts] [endgames] [inference] [calibration]
"""

import json
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from arena import Game, Leaves, Position
from bots.endgame import solve
from bots.keeper import Keeper
from engine import kept_after

ROOT = Path(__file__).parents[1]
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


def endgames() -> None:
    lines = (ROOT / "tests/data/endgames.jsonl").read_text(encoding="utf-8").splitlines()
    positions = [Position.from_cgp(json.loads(line)["cgp"], "classic") for line in lines]
    rounds = []
    for _ in range(7):
        started = time.process_time()
        found = list(map(solve, positions))
        rounds.append(time.process_time() - started)
    proven, searched = sum(each.exact for each in found), sum(each.positions for each in found)
    print(f"endgames: {proven} proven in {statistics.median(rounds):.3f} s, {searched:,} positions")


def inference() -> None:
    """How much of the error in guessing the value of a leave goes, against random unseen tiles."""
    leaves, rows = Leaves.load("classic"), []
    for deal in range(2000):
        playing = turns(Game("classic", seed=SEED, deal=deal))
        game = next(game for game in playing if game.bag_size < 20 + deal % 60)
        seat, move = game.mover, game.parse(Keeper().choose(game.view()))
        kept = kept_after(move, game.rack)
        game.play(move)
        view = game.view()
        draws = view.rng.permuted([list(view.unseen)] * 300, axis=1)[:, : len(kept)]
        blind = statistics.fmean(leaves.value("".join(tiles)) for tiles in draws)
        inferred = sum(p * leaves.value(tiles) for tiles, p in view.infer()[seat].items())
        rows.append(np.subtract((blind, inferred), leaves.value(kept)))
    blind, inferred = np.square(rows).mean(0)
    print(f"inference: squared error {inferred:.0f} against {blind:.0f}")


def calibration() -> None:
    """One turn of each game is taken, so the points are independent."""
    for rules, players in (("classic", 2), ("lexeme", 2), ("lexio", 4)):
        rows = []
        for deal in range(5000):
            game = Game(rules, players=players, seed=SEED, deal=deal)
            views = [game.view() for _ in turns(game)]
            view = views[deal * 7919 % len(views)]
            move = game.history[len(view.history)].move
            (found,), (blind,) = (view.simulate(move, 20, racks=r) for r in (view.infer(100), None))
            places = game.result.places  # type: ignore[union-attr]
            rows.append((found.chance, blind.chance, (places[view.seat] == 1) / places.count(1)))
        said, blindly, won = np.array(rows).T
        tenths = np.minimum(said * 10, 9).astype(int)
        points = [(said[tenths == n].mean(), won[tenths == n].mean()) for n in range(10)]
        worst = max(abs(x - y) for x, y in points)
        print(f"calibration: {rules}, {players} seats: off by at most {worst:.1%}")
        print(f"  on average by {(said - won).mean():+.1%}, or {(blindly - won).mean():+.1%} blind")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rollouts, endgames, inference, calibration)}
    for name in sys.argv[1:] or parts:
        parts[name]()
