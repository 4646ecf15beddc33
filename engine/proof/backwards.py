"""A generator that is wrong on purpose, to show that the comparison can fail."""

from engine.alphabet import tiles_in
from engine.game.move import Move
from engine.game.plays import Plays
from engine.game.position import Position
from engine.notation import play_at
from engine.proof.compare import tiles_down
from engine.proof.reference import Square


class Backwards(Position):
    """Lays the tiles before the anchor in reverse, an easy slip in Appel and Jacobson's algorithm.

    It keeps the number of plays and every score, so totals alone would not give it away.
    """

    def __init__(self, position: Position) -> None:
        super().__init__(position.rules, position.lexicon, position._state, position.players)

    def plays(self) -> Plays:
        plays, tiles = super().plays(), tiles_down(self)
        anchors = set() if tiles else set(self.rules.starts or self.rules._open_squares)
        for row, column in tiles:
            anchors |= {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
        rows = plays._rows.copy()
        rows[:, 0] = [_reversed(move, anchors) for move in plays]
        return Plays(rows, plays._rack, plays._alphabet)


def _reversed(move: Move, anchors: set[Square]) -> int:
    pattern = tiles_in(str(move).split()[1])
    prefix = [(row, column) in anchors for row, column, _ in move.placements].index(True)
    pattern[:prefix] = pattern[:prefix][::-1]
    return play_at(move.row, move.column, move.down, pattern, move._alphabet)[0]
