"""The records that kernels share, and how tiles and moves are packed into integers.

Every integer is signed, because Numba turns a mix of signed and unsigned into a float.

A **tile** is a letter 1 to 50, plus `BLANK` when a blank stands for it. A blank on a rack is
`BLANK` alone. A **packed** run of tiles has seven bits for each, the first tile highest.

The board is kept twice, as rows and as columns, so that all code reads along a **line**. Rows
come first. Each line is framed by walls, so position 1 is its first square.

A move is two integers. Its **code** holds the row and column where the main word starts, the
direction and the packed tiles placed, so sorting codes gives the documented order of plays. Its
**span** has a bit for each square of the main word that takes a new tile, and one more bit just
past the word's end. A swap has no span, and a pass has no code either.
"""

from typing import Any, NamedTuple

import numba
import numpy as np

from engine.limits import BLANK, MAX_LETTERS, MAX_PLAYERS, MAX_SIDE, MAX_TILES, RACK_SIZE, TILE_BITS

Array = Any
Record = Any

EMPTY = 0
LETTER = BLANK - 1  # masks the letter out of a tile
WALL = BLANK  # which no square holds with no letter
ANY_LETTER = (1 << (MAX_LETTERS + 1)) - 2  # sets of letters have bit 1 for the first

TILE_MASK = (1 << TILE_BITS) - 1
FIRST_TILE_SHIFT = TILE_BITS * (RACK_SIZE - 1)
DOWN_SHIFT = TILE_BITS * RACK_SIZE
TILES_MASK = (1 << DOWN_SHIFT) - 1
COLUMN_SHIFT = DOWN_SHIFT + 1
ROW_SHIFT = COLUMN_SHIFT + 5
CODE_BITS = ROW_SHIFT + 5
COORDINATE_MASK = 31

SIDE = MAX_SIDE + 3  # both walls, rounded up
LINES = 2 * SIDE
SUBSETS = 1 << RACK_SIZE  # a subset of a rack has a bit for each position on it
NO_CROSS = -1
CROSSING = 0  # stands in `word_multiplier`
EQUITY_UNIT = 1000  # leave values are whole thousandths of a point, so that ties are exact

PLAYING, OUT, STALLED = range(3)
REFUSED, GAME_OVER = -1, -2
# What can be wrong with a move, a bit for each.
MALFORMED, LACKS_TILES, BAG_TOO_LOW, UNJOINED, ONE_LETTER, UNLISTED = (1 << n for n in range(6))

CODE, SPAN, SCORE, EQUITY = range(4)  # the columns of a list of plays
PLAY_COLUMNS = 4
RACK, DRAWN, SEAT = range(3, 6)  # a game's log has these after CODE, SPAN and SCORE
LOG_COLUMNS = 6

STATE = np.dtype(
    [
        # The rules, which `_write_rules` fills. They end on 64 bits.
        ("values", "i2", 2 * BLANK),
        ("letters", "i8"),  # in the alphabet
        ("vowels", "i8"),
        ("tile_keys", "i8", MAX_LETTERS + 1),  # by which `Leaves` knows a tile; the blank's first
        ("letter_multiplier", "i1", (LINES, SIDE)),
        ("word_multiplier", "i1", (LINES, SIDE)),
        ("bonuses", "i8", RACK_SIZE + 1),  # by the tiles placed
        ("swap_limits", "i1", RACK_SIZE + 1),  # by the tiles in the bag, up to a rack's worth
        ("zero_play_stalls", "i8"),
        ("stall_limit", "i8"),
        *((name, "i8") for name in ("out_gain", "out_loss", "stall_loss")),  # see `Settlement`
        ("spread_starts", "i8"),  # whether the first play has a choice of squares
        # The board.
        ("tiles", "i1", (LINES, SIDE)),
        ("allowed", "i8", (LINES, SIDE)),  # letters that can stand here, given the crossing word
        ("cross_points", "i2", (LINES, SIDE)),  # of the crossing word's tiles, or NO_CROSS
        ("occupied", "i4", LINES),  # a bit for each square with a tile
        ("anchors", "i4", LINES),  # a bit for each empty square where a play can join on
        ("key", "i8"),  # identifies the rules, the word list and the tiles down
        ("stamps", "i8", LINES),  # `key` as it was when the line last changed
        # The game.
        ("players", "i8"),
        ("mover", "i8"),
        ("stalled", "i8"),
        ("ending", "i8"),
        ("racks", "i8", MAX_PLAYERS),  # packed and sorted, blanks first
        ("scores", "i8", MAX_PLAYERS),
        ("adjustments", "i8", MAX_PLAYERS),
        ("random", "u8"),
        ("bag_size", "i8"),
        ("bag_middle", "i8"),  # where the third and fourth seats draw
        ("bag", "i1", MAX_TILES),
    ],
    align=True,
)

# All the words that share their letters.
ANAGRAMS = np.dtype(
    [
        ("key", "i8"),
        ("first", "i4"),  # where their spellings start
        ("count", "i4"),
        # Where these letters stand side by side inside any word:
        ("shapes", "i8"),  # bit 8 * (letters before) + (letters after), each capped at 7
        ("before", "u4"),  # the letters that come just before them, `folded`
        ("after", "u4"),
    ],
    align=True,
)


NODE = np.dtype([("letters", "i8"), ("children", "i4")])  # see `dawg.py`


class Tables(NamedTuple):
    """A compiled word list. `lookup.py` and `dawg.py` explain the arrays."""

    dawg: Array
    anagrams: Array
    anagram_filter: Array
    completions: Array
    spellings: Array


TABLE_DTYPES = Tables(NODE, ANAGRAMS, np.dtype("i8"), np.dtype("i8"), np.dtype("i1"))


def array_of(dtype: Any, dimensions: int = 1) -> Any:
    """The Numba type of a contiguous array."""
    return numba.types.Array(numba.from_dtype(np.dtype(dtype)), dimensions, "C")


def tuple_of(kind: Any, *types: Any) -> Any:
    """The Numba type of a named tuple."""
    return numba.types.NamedTuple(types, kind)


INT = numba.int64
INTS = array_of("i8")
ROWS = array_of("i8", 2)
FLOATS = array_of("f8", 2)
BYTES = array_of("i1")
STATES = array_of(STATE)  # always of length 1: an array is passed faster than a record
TABLES = tuple_of(Tables, *map(array_of, TABLE_DTYPES))
