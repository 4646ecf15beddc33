"""Fitting written moves to a board, and saying why the rules refuse a move.

The kernel decides what is legal. This is the slow path that puts a refusal into words.
A grid is the board as rows of characters: `.` empty, `#` a wall, otherwise a tile.
"""

from collections import Counter
from collections.abc import Container, Iterable, Sequence

from engine._move import Move, play_at, split_play
from engine._rules import RACK_SIZE, Rules, square_name
from engine.errors import IllegalMove

Grid = Sequence[Sequence[str]]
Square = tuple[int, int]


def _content(grid: Grid, row: int, column: int) -> str:
    return grid[row][column] if 0 <= row < len(grid) and 0 <= column < len(grid[0]) else ""


def _run(grid: Grid, placed: Container[Square], square: Square, down: bool) -> list[Square]:
    """The unbroken line of tiles through a square, once the new ones are down."""
    squares = [square]
    for step in (-1, 1):
        row, column = square
        while True:
            row, column = (row + step, column) if down else (row, column + step)
            if (row, column) not in placed and not _content(grid, row, column).isalpha():
                break
            squares.append((row, column))
    return sorted(squares)


def is_swap(text: str) -> bool:
    """Whether this is a swap or a pass, which need no board."""
    return text.lstrip().startswith("-")


def fit(text: str, grid: Grid) -> Move:
    """Read a move as it applies to this board, and return it in its standard form."""
    if is_swap(text):
        return Move.parse(text)
    row, column, down, written = split_play(text)
    placed: dict[Square, str] = {}
    for offset, (tile, new) in enumerate(written):
        square = (row + offset, column) if down else (row, column + offset)
        there = _content(grid, *square)
        if not there:
            raise IllegalMove("the play runs off the board.")
        name = square_name(*square)
        if there == "#":
            raise IllegalMove(f"{name} is a wall.")
        if there == "." and not new:
            raise IllegalMove(f"there is no tile on {name} to play through.")
        if there == ".":
            placed[square] = tile
        elif tile != "." and tile.upper() != there.upper():
            raise IllegalMove(f"{name} already holds {there.upper()}.")
    if not placed:
        raise IllegalMove("the play places no tile.")
    first = min(placed)
    if len(placed) == 1:
        down = len(_run(grid, placed, first, False)) == 1
    word = _run(grid, placed, first, down)
    return play_at(*word[0], down, "".join(placed.get(square, ".") for square in word))


def words_formed(move: Move, grid: Grid) -> list[str]:
    """The main word, then each crossing word, for a move in its standard form."""
    placed = {(row, column): tile for row, column, tile in move.placements}
    if not placed:
        return []
    runs = [_run(grid, placed, min(placed), move.down)]
    runs += [_run(grid, placed, square, not move.down) for square in placed]
    words = ("".join(placed.get((r, c)) or grid[r][c] for r, c in run) for run in runs)
    return [word.upper() for word in words if len(word) > 1]


def faults(
    move: Move, grid: Grid, rack: str, bag_size: int, rules: Rules, lexicon: Container[str]
) -> Iterable[str]:
    """Every reason to refuse a move in its standard form."""
    if missing := "".join((Counter(move.used) - Counter(rack)).elements()):
        hint = " Lower case stands for a blank." if "?" in missing and move.kind == "play" else ""
        yield f"the rack {rack} lacks {missing}.{hint}"
    if move.kind != "play":
        if len(move.tiles) > rules.swap_limit(bag_size):
            needed = RACK_SIZE if rules.swap == "full_rack" else len(move.tiles)
            yield f"this swap needs {needed} in the bag, which holds {bag_size}."
        return
    squares = [(row, column) for row, column, _ in move.placements]
    words = words_formed(move, grid)
    if not any(square.isalpha() for row in grid for square in row):
        if rules.start not in squares:
            yield f"the first play must cover {square_name(*rules.start)}."
        if not words:
            yield "a play must make a word of two or more letters."
    elif sum(map(len, words)) <= len(squares):
        yield "the play must join the tiles already down."
    if unknown := [word for word in dict.fromkeys(words) if word not in lexicon]:
        yield f"not in the word list: {', '.join(unknown)}."
