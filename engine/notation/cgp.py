"""Positions as CGP text. Reading checks everything that the kernels rely on."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from engine.alphabet import LATIN, Alphabet, tiles_in
from engine.errors import InputError
from engine.limits import RACK_SIZE
from engine.notation.drawing import Grid
from engine.rules.rules import TILE_SETS, Rules, check_players, square_name

_MAX_LENGTH = 10_000
_EXAMPLE = "board, racks, scores and stalled turns, as in `15/15/.../15 AEINRST/ 0/0 0`"

_log = logging.getLogger("arena.engine")


class Fields(NamedTuple):
    """A position's parts. Racks and scores start with the mover's."""

    grid: list[list[str]]
    racks: list[str]
    scores: list[int]
    stalled: int
    unplaced: str  # the tiles of the set that are neither on the board nor on a listed rack


def read_cgp(text: str, rules: Rules) -> Fields:
    if len(text) > _MAX_LENGTH:
        raise InputError(f"a position is at most {_MAX_LENGTH:,} characters long.")
    parts = text.lstrip("\ufeff").split(maxsplit=4)
    if len(parts) < 4:
        raise InputError(f"a position has four parts: {_EXAMPLE}.")
    opcodes = _read_opcodes("".join(parts[4:]))
    parts[3] = parts[3].removesuffix(";")
    grid = _read_board(parts[0], rules)
    racks = [read_rack(rack, rules.alphabet) for rack in parts[1].split("/")]
    check_players(rules, len(racks))
    scores = parts[2].split("/")
    if len(scores) != len(racks) or not all(re.fullmatch(r"-?[0-9]{1,9}", s) for s in scores):
        raise InputError(f"expected {len(racks)} whole scores joined by /, not {parts[2][:30]!r}.")
    limit = rules.stall_limit(len(racks))
    if not re.fullmatch(r"[0-9]{1,3}", parts[3]) or int(parts[3]) > limit:
        raise InputError(f"the count of stalled turns is 0 to {limit}, not {parts[3][:30]!r}.")

    spare = Counter(rules.counts)
    spare.subtract(rules.alphabet.on_rack(tile) for row in grid for tile in row if tile != ".")
    spare.subtract(tiles_in("".join(racks)))
    for tile, count in spare.items():
        if count < 0:
            name, has = "blanks" if tile == "?" else f"of {tile}", rules.counts[tile]
            raise InputError(f"the position has {has - count} {name}, but {rules.name} has {has}.")
    for opcode, value in opcodes:
        if _contradicts(opcode.lower(), value.lower(), rules, len(racks)):
            said = f"{opcode} {value}"[:40]
            _log.warning("The position says %r, but the rules of %s apply.", said, rules.name)
    return Fields(grid, racks, list(map(int, scores)), int(parts[3]), "".join(spare.elements()))


def _read_opcodes(text: str) -> list[tuple[str, str]]:
    """Items such as `lex NWL23;`, or `-lex NWL23` as MAGPIE writes them."""
    opcodes = []
    for item in re.split(r";|(?<!\S)-(?=[A-Za-z])", text):
        if words := item.split():
            if not re.fullmatch(r"[A-Za-z]\w*", words[0]):
                raise InputError(f"expected `opcode value;` after the position, not {item[:30]!r}.")
            opcodes.append((words[0], " ".join(words[1:])))
    return opcodes


def _contradicts(opcode: str, value: str, rules: Rules, players: int) -> bool:
    match opcode:
        case "bb":
            return value != str(rules.bonus)
        case "mcnz":
            return value != str(rules.stall_limit(players))
        case "var":
            return value != "classic"
        case "bdn":
            return value in ("crosswordgame", "standard15") and rules.board != _classic().board
        case "ld" if value in TILE_SETS:
            named = _classic(value)
            return (rules.counts, rules.values) != (named.counts, named.values)
        case "ld":
            return rules.alphabet is LATIN and not value.startswith("english")
    return False


@cache
def _classic(tiles: str = "english") -> Rules:
    return Rules.from_dict({"extends": "classic", "tiles": tiles})


def _read_board(text: str, rules: Rules) -> list[list[str]]:
    rows = text.split("/")
    if len(rows) != rules.rows:
        raise InputError(
            f"the position has {len(rows)} rows, but {rules.name} has {rules.rows}. "
            "Is it for another rule set?"
        )
    grid = []
    for number, row in enumerate(rows):
        try:
            if stray := re.search(r"\.|(?<!\[)\?|[0-9]{3,}", row):
                raise KeyError(stray[0])
            spread = re.sub(r"[0-9]+", lambda run: "." * int(run[0]), row)
            squares = rules.alphabet._read(spread, ".")
        except KeyError as error:
            problem = f"row {number + 1} has {error.args[0][:9]!r}: not a tile or a short run."
            raise InputError(problem + rules.alphabet._hint(*error.args)) from None
        if len(squares) != rules.columns:
            raise InputError(
                f"row {number + 1} has {len(squares)} squares, "
                f"but {rules.name} has {rules.columns}."
            )
        for column, square in enumerate(squares):
            if square != "." and rules.board[number][column] == "#":
                raise InputError(f"the tile on {square_name(number, column)} is on a wall.")
        grid.append(squares)
    return grid


def read_rack(text: str, alphabet: Alphabet) -> str:
    try:
        tiles = alphabet._read_rack(text)
    except KeyError as stray:
        problem = f"a rack holds letters and ? for a blank, not {stray}."
        raise InputError(problem + alphabet._hint(*stray.args)) from None
    if len(tiles) > RACK_SIZE:
        raise InputError(f"the rack {text[:30]} has {len(tiles)} tiles; the most is {RACK_SIZE}.")
    return "".join(tiles)


def write_cgp(grid: Grid, racks: Sequence[str], scores: Sequence[int], stalled: int) -> str:
    board = re.sub(r"[.#]+", lambda run: str(len(run[0])), "/".join(map("".join, grid)))
    return f"{board} {'/'.join(racks)} {'/'.join(map(str, scores))} {stalled}"


def unknown_tiles(racks: Sequence[str], spare: int, mover: int) -> list[int]:
    """How many of the `spare` tiles each seat holds, beyond those known.

    When too few are left for all, a short rack is likeliest to be whole if it is the mover's.
    """
    unknown = [0] * len(racks)
    order = sorted((bool(rack), bool(rack) and n == mover, n) for n, rack in enumerate(racks))
    for *_, seat in order:
        unknown[seat] = min(spare, RACK_SIZE - len(tiles_in(racks[seat])))
        spare -= unknown[seat]
    return unknown
