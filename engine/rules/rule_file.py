"""Reading and checking a rule file."""

import os
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from string import ascii_uppercase
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field

from engine.alphabet import LONGEST_TILE, Alphabet, bare, capitals, is_letter
from engine.errors import InputError, suggest
from engine.files import Document, Misfit, Section, Text, Whole, describe, fold, one_of
from engine.limits import (
    MAX_BLANKS,
    MAX_LETTERS,
    MAX_PLAYERS,
    MAX_SIDE,
    MAX_STALL,
    MAX_TILES,
    RACK_SIZE,
)
from engine.rules.absent import ABSENT_RULES, CLOCK_KEYS
from engine.rules.lexicon import Lexicon
from engine.rules.rule_parts import read_distribution, read_layout
from engine.rules.rules import (
    BUILT_IN,
    SETTLEMENTS,
    TILE_SETS,
    Rules,
    Square,
    open_squares,
    square_name,
)
from engine.rules.tile_formula import LONGEST_COUNTED, alphabet_of, counted_words, derive_tiles
from engine.rules.tile_sets import tile_sets

MAX_VALUE = 100
MAX_BONUS = 1000
MAX_BASES = 10  # files that extend one another
_SQUARES = ".QTDqtdx#*"
_DERIVED_LETTERS = 94

LexiconSource = str | os.PathLike[str] | Lexicon
_Chain = tuple[Path, ...]  # of files, each of which extends the next


def _rows(value: object) -> object:
    return value.rstrip().split("\n") if isinstance(value, str) else value


def _seats(value: object) -> object:
    seats = value if isinstance(value, list | tuple) else re.split(r"-|–|to", str(value))
    return [seats[0], seats[0]] if len(seats) == 1 else seats


def _bonus_table(value: object) -> object:
    if not isinstance(value, dict):
        return {RACK_SIZE: value}
    sizes = [str(key).strip() for key in value]
    for number, (key, size) in enumerate(zip(value, sizes, strict=True)):
        if size not in map(str, range(1, RACK_SIZE + 1)) or size in sizes[:number]:
            form = "as in `bonus: {6: 20, 7: 50}`"
            raise Misfit(key, f'"{key}" is not a number of tiles from 1 to {RACK_SIZE}, {form}.')
    return dict(zip(map(int, sizes), value.values(), strict=True))


def _square_names(value: object) -> object:
    names = re.findall(r"[^\s,;]+", value) if isinstance(value, str) else value
    if not names or not isinstance(names, list | tuple):
        raise ValueError("expected a square such as H8, a list of squares, or `anywhere`.")
    return names


def _tile_table(value: object) -> object:
    if isinstance(value, str) and fold(value) == "derived":
        return None
    if not isinstance(value, dict):
        raise ValueError(f"expected a name or lines like `A: [9, 1]`, not {describe(value)}.")
    for key, pair in value.items():
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise Misfit(key, f"write {key} as [count, value], such as [9, 1].")
    return dict(zip(_letters(list(value)), value.values(), strict=True))


def _letters(value: object) -> list[str]:
    if isinstance(value, str):
        value = list(tile_sets().get(fold(value), "")) or re.findall(r"[^\s,]+", value)
    if not isinstance(value, list | tuple) or len(value) > MAX_LETTERS:
        raise ValueError(f"expected a list of letters, within the limit of {MAX_LETTERS}.")
    letters = capitals([str(key).strip() for key in value])
    for number, (key, letter) in enumerate(zip(value, letters, strict=True)):
        if not is_letter(letter):
            hint = "Blanks are set by `blanks: 2`."
            raise Misfit(key, f'"{key}" is not a letter, or up to {LONGEST_TILE} of them. {hint}')
        if letter in letters[:number]:
            raise Misfit(key, f'duplicate letter "{key}".')
    return letters


_Tile = tuple[Annotated[Whole, Field(ge=0)], Annotated[Whole, Field(ge=0, le=MAX_VALUE)]]
_Bonus = Annotated[Whole, Field(ge=0, le=MAX_BONUS)]
_Seats = Annotated[Whole, Field(ge=2, le=MAX_PLAYERS)]


class _Ending(Section):
    after: Annotated[Whole, Field(ge=1, le=MAX_STALL)] = 6
    per_player: bool = False
    counting: Annotated[str, one_of(["scoreless", "no_play"])] = "scoreless"
    racks: Annotated[str, one_of(SETTLEMENTS)] = "transfer"


class _RuleFile(Section):
    absent: ClassVar[dict[str, str]] = ABSENT_RULES | {
        CLOCK_KEYS: "A clock is not a rule. It goes in a config, as `game_time` or `move_time`.",
        r"bingo(_\w+)?": "The points for placing seven tiles are the `bonus`.",
    }

    name: Text = "custom"
    extends: Text = ""
    board: Annotated[list[str | None], BeforeValidator(_rows)] = Field(default_factory=list)
    start: Annotated[list[Text], BeforeValidator(_square_names)] = Field(default_factory=list)
    tiles: Annotated[dict[str, _Tile] | None, BeforeValidator(_tile_table)] = None
    alphabet: Annotated[list[str], BeforeValidator(_letters)] = Field(default_factory=list)
    letters: Annotated[Whole, Field(ge=26, le=MAX_TILES)] = _DERIVED_LETTERS
    blanks: Annotated[Whole, Field(ge=0, le=MAX_BLANKS)] = 2
    bonus: Annotated[dict[int, _Bonus], BeforeValidator(_bonus_table)] = Field({RACK_SIZE: 50})
    swap: Annotated[str, one_of(["full_rack", "as_many"])] = "full_rack"
    ending: _Ending = Field(default_factory=lambda: _Ending())
    players: Annotated[tuple[_Seats, _Seats], BeforeValidator(_seats)] = (2, 2)


def built_in_file(name: str) -> Path:
    return Path(__file__).parents[1] / "data" / f"{name}.yaml"


@cache
def _built_in(name: str) -> Rules:
    return _resolve(Document.read(built_in_file(name)), name, "enable", ())


def load_rules(source: str | os.PathLike[str], lexicon: LexiconSource) -> Rules:
    found = _find(source, Path())
    return found if isinstance(found, Rules) else _read(found, lexicon, ())


def rules_from_dict(data: Mapping[str, Any], lexicon: LexiconSource) -> Rules:
    return _resolve(_with_parts(Document("rules", dict(data)), Path()), "custom", lexicon, ())


def _find(source: str | os.PathLike[str], folder: Path) -> Rules | Path:
    if isinstance(source, str) and source.lower() in BUILT_IN:
        return _built_in(source.lower())
    path = folder / Path(source).expanduser()
    if not path.suffix and not os.path.exists(path):
        hint = suggest(path.name, BUILT_IN) or f" Use {', '.join(BUILT_IN)} or a file's path."
        raise InputError(f'unknown rule set "{path.name}".{hint}')
    return path


def _read(path: Path, lexicon: LexiconSource, heirs: _Chain) -> Rules:
    document = _with_parts(Document.read(path), path.parent)
    return _resolve(document, path.stem, lexicon, (*heirs, path))


def _base(document: Document, name: str, lexicon: LexiconSource, chain: _Chain) -> Rules:
    """What the last of a chain of files extends."""
    try:
        if isinstance(base := _find(name, chain[-1].parent if chain else Path()), Rules):
            return base
        if not os.path.exists(base):
            raise InputError(f"there is no file {base}.")
        if any(map(base.samefile, chain)):
            circle = " extends ".join(path.name for path in (*chain, base))
            raise InputError(f"these files make a circle: {circle}.")
        if len(chain) > MAX_BASES:
            raise InputError(f"over the limit of {MAX_BASES} files that extend one another.")
    except InputError as error:
        raise document.error(["extends"], f"extends: {error}") from None
    return _read(base, lexicon, chain)


def _with_parts(document: Document, folder: Path) -> Document:
    """Spell out a `board` or `tiles` that is a name. The file's own keys come first."""
    for key, value in list(document.data.items() if isinstance(document.data, dict) else ()):
        if (
            not isinstance(value, str | os.PathLike)
            or "\n" in str(value)
            or fold(value) == "derived"
        ):
            continue
        path, keys = folder / Path(value).expanduser(), {}
        try:
            if fold(key) == "tiles" and fold(value) in TILE_SETS:
                keys = {"tiles": tile_sets()[fold(value)]}
            elif fold(key) == "tiles" and not path.suffix and not os.path.exists(path):
                names = [*TILE_SETS, "derived"]
                hint = suggest(str(value), names) or f" Use {', '.join(names)} or a file's path."
                raise InputError(f"unknown tile set {describe(value)}.{hint}")
            elif fold(key) == "tiles":
                keys = read_distribution(path)
            elif (fold(key), fold(value)) == ("board", "random") and not os.path.exists(path):
                raise InputError("there are no random boards. Give the rows, after `board: |`.")
            elif fold(key) == "board" and str(value).strip(_SQUARES + " "):
                keys = read_layout(path)
        except InputError as error:
            raise document.error([key], str(error)) from None
        if keys:
            document.data[key] = keys.pop(fold(key))
            given = set(map(fold, document.data))
            document.data |= {other: each for other, each in keys.items() if other not in given}
    return document


def _resolve(document: Document, name: str, lexicon: LexiconSource, chain: _Chain) -> Rules:
    file = document.validate(_RuleFile)
    given = file.model_fields_set
    for key in given & {"letters", "alphabet"}:
        if file.tiles is not None or "tiles" not in given:
            raise document.error([key], f"`{key}` only goes with `tiles: derived`.")
    if file.extends:
        file = _inherit(file, _base(document, file.extends, lexicon, chain))
    elif missing := [key for key in ("board", "tiles") if key not in given]:
        raise document.error([], f'the key "{missing[0]}" is missing. Add it, or use `extends`.')
    board = _board(document, file.board)
    starts = _starts(document, board, file.start)
    choice = () if starts == open_squares(board) else tuple(starts)
    short = sorted((n, points) for n, points in file.bonus.items() if points and n < RACK_SIZE)
    if file.players[0] > file.players[1]:
        raise document.error(["players"], "write the fewest seats first, as in [2, 4].")
    name = file.name if "name" in given else name
    return Rules(
        name=re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda control: repr(control[0])[1:-1], name),
        board=tuple(row.replace("*", ".") for row in board),
        start=starts[0],
        _tiles=_tiles(document, file, lexicon),
        bonus=file.bonus.get(RACK_SIZE, 0),
        swap=file.swap,
        _ending=(file.ending.after, file.ending.per_player, file.ending.counting),
        players=file.players,
        last_racks=file.ending.racks,
        _short_bonuses=tuple(short),
        _starts=choice if len(starts) > 1 else None,
    )


def _inherit(file: _RuleFile, parent: Rules) -> _RuleFile:
    base = _RuleFile.model_validate(parent.to_dict())
    own = {key: getattr(file, key) for key in file.model_fields_set}
    own["ending"] = base.ending.model_copy(update=file.ending.model_dump(exclude_unset=True))
    own.setdefault("letters", sum(parent.counts.values()) - parent.counts["?"])
    if "board" in own and (parent.starts or "*" in str(file.board)):  # squares go with their board
        own.setdefault("start", [])
    return base.model_copy(update=own)


def _board(document: Document, lines: list[str | None]) -> list[str]:
    rows: list[str] = []
    for index, line in enumerate(lines):
        if line == "":
            continue
        row = "".join((line or "").split()).replace("X", "x")
        unknown = [square for square in row if square not in _SQUARES]
        problem = None
        if not row:
            problem = "an empty row. In a list, quote a row that starts with #."
        elif unknown:
            problem = f'unknown square "{unknown[0]}". Use one of {" ".join(_SQUARES)}'
        elif len(row) > MAX_SIDE or len(rows) == MAX_SIDE:
            problem = f"the board is over the limit of {MAX_SIDE}x{MAX_SIDE}."
        elif rows and len(row) != len(rows[0]):
            problem = f"row {len(rows) + 1} has {len(row)} squares, but row 1 has {len(rows[0])}."
        if problem:
            listed = ("board", str(index)) in document.lines
            raise document.error(["board", index], problem, offset=0 if listed else index + 1)
        rows.append(row)
    if len(rows) < 2 or len(rows[0]) < 2:
        raise document.error(["board"], "a board is at least 2x2: a row a line, after `board: |`.")
    return rows


def _starts(document: Document, board: list[str], written: list[str]) -> list[Square]:
    """Those that are written or else starred, or else the centre."""
    if list(map(fold, written)) == ["anywhere"] and open_squares(board):
        return open_squares(board)
    stars = [(r, c) for r, row in enumerate(board) for c, kind in enumerate(row) if kind == "*"]
    named = {_square(document, board, name) for name in written}
    if named and (missed := [star for star in stars if star not in named]):
        where = f"the board's * is on {square_name(*missed[0])}"
        raise document.error(["start"], f"start is {', '.join(written)[:60]}, but {where}.")
    starts = sorted(named) or stars or [(len(board) // 2, len(board[0]) // 2)]
    for row, column in starts:
        if board[row][column] == "#":
            problem = f"the start square {square_name(row, column)} is a wall."
            raise document.error(["start" if written else "board"], problem)
    return starts


def _square(document: Document, board: list[str], name: str) -> Square:
    if not (match := re.fullmatch(r"([A-Z])(\d\d?)|(\d\d?)([A-Z])", name.upper(), re.ASCII)):
        hint = suggest(name, ["anywhere"]) or " Give one, a list of them, or `anywhere` alone."
        raise document.error(["start"], f"{describe(name)} is not a square such as H8.{hint}")
    row, column = int(match[2] or match[3]) - 1, ascii_uppercase.index(match[1] or match[4])
    if not (0 <= row < len(board) and column < len(board[0])):
        raise document.error(["start"], f"the start square {name} is off the board.")
    return row, column


def _tiles(
    document: Document, file: _RuleFile, lexicon: LexiconSource
) -> tuple[tuple[str, int, int], ...]:
    tiles = file.tiles
    if tiles is None:
        alphabet = Alphabet.of(file.alphabet) if file.alphabet else alphabet_of(lexicon)
        if file.letters < len(alphabet):
            raise document.error(
                ["tiles"], f"{len(alphabet)} letters need as many tiles. Raise `letters`."
            )
        if not (words := counted_words(Lexicon.load(lexicon, alphabet))):
            problem = f"tiles cannot be derived: no word has {LONGEST_COUNTED} letters or fewer."
            raise document.error(["tiles"], problem)
        tiles = derive_tiles(words, file.letters, file.alphabet or list(map(bare, alphabet)))
    total = file.blanks + sum(count for count, _ in tiles.values())
    if total > MAX_TILES:
        raise document.error(["tiles"], f"{total} tiles are over the limit of {MAX_TILES}.")
    if total < RACK_SIZE * file.players[1]:
        problem = f"{total} tiles cannot fill {file.players[1]} racks. List the whole set."
        raise document.error(["tiles"], problem)
    letters = ((tile, *tiles.get(bare(tile), (0, 0))) for tile in Alphabet.of(tiles))
    return (("?", file.blanks, 0), *letters)
