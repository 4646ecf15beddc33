"""A bot to make your own. After each change, `arena test` says whether it is stronger."""

from arena import Bot, Leaves, Move, View

# Rough worth, in points, of tiles left on the rack. Keys of several tiles count when all stay.
WORTH = {"?": 20, "S": 6, "E": 2, "R": 1, "U": -3, "V": -5, "W": -3, "Q": -10, "II": -5, "UU": -6}


class MyBot(Bot):
    """Plays for score, with some thought for the tiles that it keeps."""

    def __init__(self, thrift: float = 1.0) -> None:
        # The config's params arrive here. This runs off the clock, so load models here.
        self.leaves = Leaves({tiles: thrift * points for tiles, points in WORTH.items()})

    def choose(self, view: View) -> Move | str:
        # The view holds all that a player may know: view.board, view.rack, view.scores,
        # view.unseen, view.history and more. print(view) draws it into run.log.
        leaves = self.leaves if view.bag_size else None  # with nothing to draw, just score
        plays = view.top(5, leaves=leaves)  # best first, by score plus what is kept
        if not plays:
            return self.swap_or_pass(view)

        # Your ideas go here. view.plays() has every legal play, and view.rng is your dice.
        best = plays[0]
        view.note(equity=best.equity)  # stored with this move, and shown by `arena replay`
        return best  # or notation, such as "8D BRASH", "-QV" to swap, or "-" to pass
