"""Searches a two-player game to its end, once the bag is empty and nothing is hidden."""

from math import inf

from engine import Game, InputError, Position, Solution, View, search_endgame, whole_number

__all__ = ["Solution", "solve"]


def solve(position: Position | View, budget: int = 1_000_000, seconds: float = inf) -> Solution:
    """Find the best play to the end, searching at most `budget` positions, for `seconds`.

    One line is always followed to the end, however small the budget. An unknown opposing rack is
    taken to be the tiles that are not placed.
    """
    budget = whole_number(budget, "budget", 1)
    game = Game.from_position(position)
    if isinstance(position, View):
        position = game
    if position.players != 2:
        raise InputError(f"the endgame search is for 2 players, not {position.players}.")
    if isinstance(position, Game) and position.over:
        raise InputError("the game is over, so there is nothing to solve.")
    if not position.rack:
        raise InputError("the mover's rack is empty. It comes first, as in `AEINRST/`.")
    if position.bag_size:
        raise InputError(f"the endgame search needs an empty bag. It holds {position.bag_size}.")
    if game.rack != position.rack:
        raise InputError("the endgame search needs the mover's whole rack. Tiles are missing.")
    if not all(game.racks):
        raise InputError("the opponent has no tiles left, so the game is over.")
    return search_endgame(game, budget, seconds)
