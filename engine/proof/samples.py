"""Seeded positions to compare the generators on, and small random games to find them in."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from string import ascii_uppercase
from typing import NamedTuple

from engine.alphabet import tiles_in
from engine.game.game import Game
from engine.game.position import Position
from engine.limits import MAX_BLANKS, MAX_SIDE, RACK_SIZE
from engine.notation import is_tile, write_cgp
from engine.rules.lexicon import Lexicon
from engine.rules.rules import SETTLEMENTS, Rules, open_squares, square_name

Grid = list[list[str]]

# With more blanks and a real word list, the reference needs minutes for a full rack.
_AFFORDABLE_BLANKS = 2
_SMALL_LIST = 2000
# As many as there can be: with no case, of several letters, and beyond the first 65,536 characters.
MIXED_LETTERS = [
    *"ABCHILNİÑÄẞŁŻБЖЯΣΩאבגدسかき漢字𐐀𐐁ŐÞƏĄĆĘŚŹÅÆØ",
    "CH",
    "LL",
    "L·L",
    "NY",
    "DZS",
    "ЛЬ",
    "きゃ",
    "SZ",
    "NG",
    "TH",
]


class Variant(NamedTuple):
    """The outline of a random game with a few letters and a few made-up words."""

    rows: int
    columns: int
    letters: int
    blanks: int
    premiums: float  # the share of squares
    walls: float
    seed: int

    @classmethod
    def pick(cls, rng: Random) -> "Variant":
        rows, columns = (rng.choice([2, 3, 5, 7, 8, 9, 12, MAX_SIDE]) for _ in range(2))
        premiums, walls = rng.choice([0.2, 0.5, 1]), rng.choice([0, 0, 0.1, 0.3])
        letters, blanks = rng.randint(2, 7), rng.randint(0, MAX_BLANKS)
        return cls(rows, columns, letters, blanks, premiums, walls, rng.getrandbits(32))

    def build(self) -> tuple[Rules, Lexicon]:
        rng = Random(self.seed)
        every = rng.choice([list(ascii_uppercase), rng.sample(MIXED_LETTERS, len(MIXED_LETTERS))])
        alphabet = rng.sample(every, self.letters)
        kinds = rng.choice(["TDtdx", "QTDqtdx", "T", "Q", "x", "tx"])
        board = [[self._square(kinds, rng) for _ in range(self.columns)] for _ in range(self.rows)]
        row, column = rng.randrange(self.rows), rng.randrange(self.columns)
        board[row][column] = rng.choice("." + kinds)
        rows = list(map("".join, board))
        others = [square for square in open_squares(rows) if rng.random() < 0.1]
        starts = [square_name(*square) for square in [(row, column), *others]]
        bonuses = {rng.randint(1, RACK_SIZE): rng.choice([5, 1000]) for _ in range(3)}
        ending = {"counting": ["scoreless", "no_play"], "racks": list(SETTLEMENTS)}
        values = rng.choice([range(11), range(11), (0, 1, 100), (0, 0, 1), (100,)])
        count = max(2 * RACK_SIZE, self.rows * self.columns // len(alphabet))
        rules = {
            "name": f"variant {tuple(self)}",
            "board": rows,
            "start": rng.choice([starts[0], starts[0], starts, "anywhere"]),
            "tiles": {each: [count * (each in alphabet), rng.choice(values)] for each in every},
            "blanks": self.blanks,
            "bonus": rng.choice([0, 50, 1000, bonuses]),
            "swap": rng.choice(["full_rack", "as_many"]),
            "ending": {"after": 3} | {key: rng.choice(kinds) for key, kinds in ending.items()},
            "players": [2, 4],
        }
        built = Rules.from_dict(rules)
        return built, Lexicon(_made_up_words(alphabet, rng), "made up", built.alphabet)

    def _square(self, kinds: str, rng: Random) -> str:
        if rng.random() < self.walls:
            return "#"
        return rng.choice(kinds) if rng.random() < self.premiums else "."


def _made_up_words(alphabet: list[str], rng: Random) -> list[str]:
    """Words grow out of each other, as real ones do, so that plays can extend and cross."""
    words = [rng.choices(alphabet, k=2)]
    for _ in range(rng.choice([3, 30, 60, 150])):
        part = rng.choices(alphabet, k=rng.choice([1, 1, 1, 2, 3, 5]))
        stem = rng.choice([rng.choice(words), rng.choice(words), [rng.choice(alphabet)]])
        words.append(rng.choice([stem + part, part + stem, stem + rng.choice(words)])[:23])
    # Brackets keep C and H apart, which a list would otherwise take for CH.
    return ["".join(f"[{tile}]" for tile in word) for word in words]


def turns(game: Game, rng: Random) -> Iterator[Game]:
    """Play a game to its end with good plays, poor ones and swaps, yielding it before each turn."""
    while not game.over:
        yield game
        plays, luck = game.plays(), rng.random()
        if plays and luck < 0.9:
            game.play(plays[0 if luck < 0.6 else rng.randrange(len(plays))])
        else:
            most = min(len(rack := tiles_in(game.rack)), game.rules.swap_limit(game.bag_size))
            game.play("-" + "".join(rng.sample(rack, rng.randint(0, most))))


def positions(rules: Rules, lexicon: Lexicon, rng: Random, played: int) -> Iterator[Position]:
    """The first, the last and `played` other turns of one game, then positions that are built."""
    game = Game(rules, lexicon, rng.randint(*rules.players), rng.getrandbits(32))
    seen = [turn.copy() for turn in turns(game, rng)]
    for turn in [seen[0], *rng.sample(seen[1:-1], min(played, len(seen[1:-1]))), *seen[1:][-1:]]:
        if turn.rack.count("?") <= _AFFORDABLE_BLANKS or len(lexicon) <= _SMALL_LIST:
            yield turn
    for blanks in range(1, rules.counts["?"] + 1):
        # In upper case the board gives its blanks back.
        grid = [
            [rules.alphabet.face(tile) if is_tile(tile) else tile for tile in row]
            for row in rng.choice(seen).board.tolist()
        ]
        cheap = blanks <= _AFFORDABLE_BLANKS or len(lexicon) <= _SMALL_LIST
        size = rng.choice([RACK_SIZE, rng.randint(blanks, RACK_SIZE)]) if cheap else blanks
        yield _built(rules, lexicon, grid, "?" * blanks, size, rng)
    for share in (0.05, 0.4, 0.95):
        yield _built(rules, lexicon, _scattered(rules, share, rng), "", rng.randint(1, 7), rng)
    for _ in range(2):
        grid, missing = _word_with_holes(rules, lexicon, rng)
        yield _built(rules, lexicon, grid, missing, RACK_SIZE, rng)


def _scattered(rules: Rules, share: float, rng: Random) -> Grid:
    """Tiles strewn with no regard for words, or for joining up."""
    tiles = list(Counter(rules.counts).elements())
    rng.shuffle(tiles)
    del tiles[:RACK_SIZE]
    grid = [["."] * rules.columns for _ in range(rules.rows)]
    for row, kinds in enumerate(rules.board):
        for column, kind in enumerate(kinds):
            if kind != "#" and tiles and rng.random() < share:
                blank = rules.alphabet.blank_for(rng.choice(list(rules.alphabet)))
                grid[row][column] = tiles.pop().replace("?", blank)
    return grid


def _word_with_holes(rules: Rules, lexicon: Lexicon, rng: Random) -> tuple[Grid, str]:
    """A long word with tiles taken out, and those tiles. Play seldom leads to such words."""
    grid = [["."] * rules.columns for _ in range(rules.rows)]
    down = rng.random() < 0.5
    length, lines = (rules.rows, rules.columns) if down else (rules.columns, rules.rows)
    picked = map(tiles_in, rng.choices(lexicon._words, k=30))
    word = max((word for word in picked if len(word) <= length), key=len, default=[])
    holes = rng.sample(range(len(word)), min(len(word), rng.randint(1, RACK_SIZE)))
    line, start = rng.randrange(lines), rng.choice([0, length - len(word)])
    for index, letter in enumerate(word):
        row, column = (start + index, line) if down else (line, start + index)
        if index not in holes and rules.board[row][column] != "#":
            grid[row][column] = letter
    return grid, "".join(word[index] for index in holes)


def _built(
    rules: Rules, lexicon: Lexicon, grid: Grid, wanted: str, size: int, rng: Random
) -> Position:
    """The position with this board and a rack that starts with `wanted`, as far as tiles last."""
    spare = Counter(rules.counts)

    def take(tile: str) -> bool:
        kind = rules.alphabet.on_rack(tile)
        spare[kind] -= 1
        return spare[kind] >= 0

    rack = list(filter(take, tiles_in(wanted)))
    grid = [[tile if is_tile(tile) and take(tile) else "." for tile in row] for row in grid]
    letters = [tile for tile in spare.elements() if tile != "?"]
    rack += rng.sample(letters, min(len(letters), size - len(rack)))
    others = rules.players[0] - 1
    cgp = write_cgp(grid, ["".join(rack), *[""] * others], [0] * (1 + others), 0)
    return Position.from_cgp(cgp, rules, lexicon)
