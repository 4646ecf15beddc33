"""The rules of a play, stated as plainly as possible. Slow on purpose.

For each stretch of each line it tries the rack's tiles in every order, a blank as every letter,
against a set of words. It imports nothing from the engine, so a fault there cannot hide here.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from string import ascii_uppercase
from typing import NamedTuple

Square = tuple[int, int]
Tiles = Mapping[Square, str]  # a blank is its letter in lower case

ACROSS, DOWN = (0, 1), (1, 0)
_LETTER_PREMIUM = {"d": 2, "t": 3, "q": 4}
_WORD_PREMIUM = {"D": 2, "T": 3, "Q": 4}


class Play(NamedTuple):
    """A legal play. The first five fields, in order, are the documented order of plays."""

    minus_score: int
    row: int
    column: int
    down: bool
    tiles: str
    text: str
    kept: str

    @property
    def score(self) -> int:
        return -self.minus_score


class Words:
    """A set of words, and the set of their beginnings, which cuts dead ends short."""

    def __init__(self, words: Iterable[str]) -> None:
        self.whole = {word.upper() for word in words}
        self.beginnings: set[str] = set()
        for word in self.whole:
            while word and word not in self.beginnings:
                self.beginnings.add(word)
                word = word[:-1]


class Reference:
    """Lists, judges and scores plays under one rule set and word list."""

    def __init__(
        self,
        board: Sequence[str],
        starts: Sequence[Square],  # with none, the first play goes anywhere
        values: Mapping[str, int],
        bonuses: Mapping[int, int],
        words: Words,
    ) -> None:
        self.kinds = {
            (row, column): kind
            for row, kinds in enumerate(board)
            for column, kind in enumerate(kinds)
            if kind != "#"
        }
        self.starts = set(starts or self.kinds)
        self.letters = "".join(values).replace("?", "")
        self.values = {**values, **dict.fromkeys(self.letters.lower(), 0)}
        self.bonuses = bonuses
        self.words = words

    def plays(self, down: Tiles, rack: str) -> list[Play]:
        """Every legal play, best first, given the tiles that are already down."""
        found = {}
        spellings = _Spellings(self.words, rack, self.letters)
        for step in (ACROSS, DOWN):
            fitting = {s: self._fitting(down, s, step) for s in self.kinds if s not in down}
            for stretch in self._stretches(down, step, len(rack)):
                empty = [square for square in stretch if square not in down]
                if not self._joins(down, empty):
                    continue
                choices = [fitting[square] for square in empty]
                for tiles in spellings.whole("".join(down.get(s, ".") for s in stretch).upper()):
                    if all(map(str.__contains__, choices, tiles)):
                        play = self.judge(down, rack, dict(zip(empty, tiles, strict=True)))
                        if play:
                            found[play.text] = play
        return sorted(found.values())

    def judge(self, down: Tiles, rack: str, new: Tiles) -> Play | None:
        """The play that placing `new` makes, or None if the rules refuse it."""
        kept: str | None = rack
        for square, tile in new.items():
            kept = _without(kept or "", tile)
            if kept is None or square not in self.kinds or square in down:
                return None
        if not new or not self._joins(down, new):
            return None
        tiles = {**down, **new}
        first = min(new)
        lines = [(_run(tiles, first, step), step) for step in (ACROSS, DOWN)]
        lines = [(run, step) for run, step in lines if len(run) > 1 and set(run).issuperset(new)]
        if not lines:
            return None
        main, step = lines[0]
        crossing = (_run(tiles, square, (step[1], step[0])) for square in new)
        words = [main, *(run for run in crossing if len(run) > 1)]
        if any("".join([tiles[s] for s in word]).upper() not in self.words.whole for word in words):
            return None
        row, column = main[0]
        names = [str(row + 1), ascii_uppercase[column]]
        place = "".join(names if step == ACROSS else reversed(names))
        pattern = "".join([new.get(square, ".") for square in main])
        score = self._score(tiles, new, words)
        placed = pattern.replace(".", "")
        return Play(-score, row, column, step == DOWN, placed, f"{place} {pattern}", kept or "")

    def _score(self, tiles: Tiles, new: Tiles, words: list[list[Square]]) -> int:
        total = self.bonuses.get(len(new), 0)
        for word in words:
            points, factor = 0, 1
            for square in word:
                kind = self.kinds[square] if square in new else "."
                points += self.values[tiles[square]] * _LETTER_PREMIUM.get(kind, 1)
                factor *= _WORD_PREMIUM.get(kind, 1)
                if kind == "x" and sum(square in other for other in words) == 2:
                    factor *= 2
            total += points * factor
        return total

    def _joins(self, down: Tiles, squares: Iterable[Square]) -> bool:
        if not down:
            return not self.starts.isdisjoint(squares)
        return any(
            (r - 1, c) in down or (r + 1, c) in down or (r, c - 1) in down or (r, c + 1) in down
            for r, c in squares
        )

    def _stretches(self, down: Tiles, step: Square, most: int) -> Iterator[list[Square]]:
        """Each run of squares, with 1 to `most` of them empty, that has no tile at either end."""
        for square in self.kinds:
            if (square[0] - step[0], square[1] - step[1]) in down:
                continue
            stretch: list[Square] = []
            empty = 0
            while square in self.kinds and (empty := empty + (square not in down)) <= most:
                stretch = [*stretch, square]
                square = (square[0] + step[0], square[1] + step[1])
                if empty and len(stretch) > 1 and square not in down:
                    yield stretch

    def _fitting(self, down: Tiles, square: Square, step: Square) -> str:
        """The tiles that spoil no word at right angles to `step`. It only saves time."""
        run = _run(down, square, (step[1], step[0]))
        pattern = "".join(down.get(s, ".") for s in run).upper()
        fit = "".join(
            letter
            for letter in self.letters
            if len(run) == 1 or pattern.replace(".", letter) in self.words.whole
        )
        return fit + fit.lower()


class _Spellings:
    """The ways to lay a rack's tiles on the dots of a pattern such as `..A.`."""

    def __init__(self, words: Words, rack: str, letters: str) -> None:
        self.words, self.letters = words, letters
        # For each pattern: the letters so far, the tiles laid and the tiles left.
        self.begun = {"": [("", "", rack)]}
        self.finished: dict[str, list[str]] = {}

    def whole(self, pattern: str) -> list[str]:
        if pattern not in self.finished:
            begun = self._begun(pattern)
            self.finished[pattern] = [laid for word, laid, _ in begun if word in self.words.whole]
        return self.finished[pattern]

    def _begun(self, pattern: str) -> list[tuple[str, str, str]]:
        if pattern in self.begun:
            return self.begun[pattern]
        beginnings, last = self.words.beginnings, pattern[-1]
        ways = self.begun[pattern] = []
        for word, laid, left in self._begun(pattern[:-1]):
            if last != ".":
                if word + last in beginnings:
                    ways.append((word + last, laid, left))
                continue
            for tile in set(left):
                for letter in self.letters if tile == "?" else tile:
                    if word + letter in beginnings:
                        shown = letter.lower() if tile == "?" else letter
                        ways.append((word + letter, laid + shown, left.replace(tile, "", 1)))
        return ways


def _without(rack: str, tile: str) -> str | None:
    needed = "?" if tile.islower() else tile
    return rack.replace(needed, "", 1) if needed in rack else None


def _run(tiles: Tiles, square: Square, step: Square) -> list[Square]:
    """`square` and the unbroken line of tiles on both sides of it."""
    (row, column), (rows, columns) = square, step
    while (row - rows, column - columns) in tiles:
        row, column = row - rows, column - columns
    run = []
    while (row, column) in tiles or (row, column) == square:
        run.append((row, column))
        row, column = row + rows, column + columns
    return run
