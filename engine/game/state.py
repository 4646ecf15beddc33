"""Building the record that kernels work on, and reading it back."""

import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from struct import Struct

import numpy as np

from engine.alphabet import Alphabet, is_vowel, tiles_in
from engine.hashing import hash_to_int, tile_key
from engine.kernels import layout
from engine.kernels.layout import SIDE, Array, Record
from engine.kernels.turns.bag import pool_tiles
from engine.kernels.turns.board import force_play
from engine.limits import MAX_TILES, RACK_SIZE
from engine.notation import is_tile, square_texts
from engine.rules.lexicon import Lexicon
from engine.rules.rules import SETTLEMENTS, Rules, check_players

_LETTER_MULTIPLIERS = {"d": 2, "t": 3, "q": 4}
_WORD_MULTIPLIERS = {"D": 2, "T": 3, "Q": 4, "x": layout.CROSSING}
_ONE_TILE = 0b11  # as a span
_RULES_END = layout.STATE.fields["tiles"][1]  # type: ignore[index]


def clone(state: Array) -> Array:
    # NumPy would copy a record field by field, many times more slowly.
    return np.frombuffer(bytearray(state.base), layout.STATE)


def _reader(field: str) -> Callable[[Array], tuple[int, ...]]:
    """Reads a field of 64-bit integers, several times more quickly than NumPy finds it."""
    kind, offset = layout.STATE.fields[field][:2]  # type: ignore[index]
    unpack = Struct(f"{kind.itemsize // 8}q").unpack_from
    return lambda state: unpack(state.base, offset)


racks_of, scores_of, bag_size_of = map(_reader, ("racks", "scores", "bag_size"))
adjustments_of, ending_of = map(_reader, ("adjustments", "ending"))


def freeze(state: Array) -> bytes:
    return zlib.compress(state.tobytes())


def thaw(frozen: bytes, rules: Rules, lexicon_hash: str, players: int) -> Array:
    """The rules' fields are made anew, so a game that was frozen before a rule was added opens."""
    state, rest = new_state(rules, lexicon_hash, players), layout.STATE.itemsize - _RULES_END
    state.view(np.uint8)[-rest:] = np.frombuffer(zlib.decompress(frozen)[-rest:], np.uint8)
    return state


def new_state(rules: Rules, lexicon_hash: str, players: int) -> Array:
    """An empty board, empty racks, and the whole set in the bag in sorted order."""
    check_players(rules, players)
    return clone(_empty_state(rules, lexicon_hash, players))


@lru_cache(maxsize=16)
def _empty_state(rules: Rules, lexicon_hash: str, players: int) -> Array:
    states = np.frombuffer(bytearray(layout.STATE.itemsize), layout.STATE)
    state = states[0]
    state["players"], state["tiles"], state["cross_points"] = players, layout.WALL, layout.NO_CROSS
    _write_rules(state, rules, players)
    for row, column in rules._open_squares:
        for place in _places(row, column):
            state["tiles"][place], state["allowed"][place] = layout.EMPTY, layout.ANY_LETTER
    for row, column in rules.starts or rules._open_squares:
        for line, position in _places(row, column):
            state["anchors"][line] |= 1 << position
    state["stamps"] = state["key"] = hash_to_int(rules.hash, lexicon_hash)
    fill_bag(states, "".join(tile * count for tile, count in rules.counts.items()), rules.alphabet)
    return states


def _write_rules(state: Record, rules: Rules, players: int) -> None:
    for number, (tile, value) in enumerate(rules.values.items()):
        state["values"][number], state["tile_keys"][number] = value, tile_key(tile)
        state["vowels"] |= is_vowel(tile) << number
    state["letters"] = len(rules.alphabet)
    for row, column in rules._open_squares:
        for place in _places(row, column):
            state["letter_multiplier"][place] = _LETTER_MULTIPLIERS.get(rules.board[row][column], 1)
            state["word_multiplier"][place] = _WORD_MULTIPLIERS.get(rules.board[row][column], 1)
    state["bonuses"] = [rules.bonuses.get(placed, 0) for placed in range(RACK_SIZE + 1)]
    state["swap_limits"] = [rules.swap_limit(bag) for bag in range(RACK_SIZE + 1)]
    state["zero_play_stalls"] = rules.zero_play_stalls
    state["stall_limit"] = rules.stall_limit(players)
    state["out_gain"], state["out_loss"], state["stall_loss"] = SETTLEMENTS[rules.last_racks]
    state["spread_starts"] = len(rules.starts) != 1


def _places(row: int, column: int) -> tuple[tuple[int, int], tuple[int, int]]:
    """A square's line and position, in its row and in its column."""
    return (row + 1, column + 1), (SIDE + column + 1, row + 1)


def fill_bag(state: Array, tiles: str, alphabet: Alphabet) -> None:
    codes = [alphabet._codes[tile] for tile in tiles_in(tiles)]
    state["bag"] = 0
    state["bag"][0, : len(codes)] = codes
    state["bag_size"] = len(codes)


def pooled(state: Array, seats: int = 0) -> list[int]:
    """The tiles of the bag, and of the racks that have a bit in `seats`.

    They are sorted, so that their true order leaves no trace.
    """
    pool = np.empty(MAX_TILES, np.int8)
    tiles: list[int] = pool[: pool_tiles(state, seats, pool)].tolist()
    return tiles


def unseen_by(state: Array, seat: int) -> list[int]:
    return pooled(state, ~(1 << seat))


def read_board(state: Array, rules: Rules) -> Array:
    return square_texts(rules.alphabet)[
        state["tiles"][0, 1 : rules.rows + 1, 1 : rules.columns + 1]
    ]


def lay_tiles(state: Array, words: Lexicon, grid: Sequence[Sequence[str]]) -> None:
    """Put tiles on an empty board, whether or not they make words."""
    squares = ((r, c, tile) for r, row in enumerate(grid) for c, tile in enumerate(row))
    if tiles := [square for square in squares if is_tile(square[2])]:
        # Plays join the tiles down, even if those miss the start square. Every stamp changes,
        # or the search would reuse what it knew of the start square's lines.
        state["anchors"] = 0
        state["stamps"] = state["key"] = ~int(state["key"][0])
    for row, column, tile in tiles:
        place = (row << layout.ROW_SHIFT) | (column << layout.COLUMN_SHIFT)
        force_play(state, words._tables, place | words.alphabet._pack([tile]), _ONE_TILE)
