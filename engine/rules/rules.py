"""A rule set: everything that differs between the games that the engine plays."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from string import ascii_uppercase
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple

from engine.alphabet import Alphabet, bare
from engine.errors import InputError, expect
from engine.limits import RACK_SIZE
from engine.rules.lexicon import Lexicon, Source

BUILT_IN = ("lexeme", "lexio", "classic")
TILE_SETS = ("english", "spanish", "french", "german", "catalan", "polish")

Square = tuple[int, int]  # a row and a column, from 0


class Settlement(NamedTuple):
    """How many times the value of a last rack counts."""

    out_gain: int  # for the seat that went out
    out_loss: int  # against its owner, when another seat went out
    stall_loss: int  # against its owner, when the game stalled


SETTLEMENTS = {
    "transfer": Settlement(1, 1, 1),
    "double": Settlement(2, 0, 1),
    "deduct": Settlement(0, 1, 1),
    "none": Settlement(0, 0, 0),
}
# A rule that is added has a default, and joins the hash only where it differs from that. So the
# rule sets that were there before keep their hashes.
_ADDED = ("last_racks", "_short_bonuses", "_starts")


@dataclass(frozen=True, repr=False)
class Rules:
    """A checked rule set. Get one from `Rules.load` or `Rules.from_dict`."""

    rack_size: ClassVar[int] = RACK_SIZE
    """Tiles on a full rack."""

    name: str
    """What the rule set is called."""
    board: tuple[str, ...]
    """A string for each row: `Q T D` word premiums, `q t d` letter, `x` crossing, `#` wall, `.`."""
    start: Square
    """The row and column, from 0, of the first of `starts`."""
    _tiles: tuple[tuple[str, int, int], ...]
    bonus: int
    """Points for placing seven tiles."""
    swap: str
    """What a swap needs in the bag: `full_rack` (seven tiles) or `as_many` as are swapped."""
    _ending: tuple[int, bool, str]
    players: tuple[int, int]
    """The fewest and the most seats."""
    last_racks: str = "transfer"
    """What the tiles left at the end do: `transfer`, `double`, `deduct` or `none`."""
    _short_bonuses: tuple[tuple[int, int], ...] = ()
    _starts: tuple[Square, ...] | None = None  # unless there is just the one

    @classmethod
    def load(
        cls,
        source: str | os.PathLike[str] | Rules = "lexeme",
        lexicon: Source = "enable",
    ) -> Rules:
        """Return a built-in rule set or read a file. `lexicon` serves `tiles: derived`."""
        from engine.rules.rule_file import load_rules

        expect(source, str | os.PathLike | Rules, "a rule set's name or path")
        return source if isinstance(source, Rules) else load_rules(source, lexicon)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], lexicon: Source = "enable") -> Rules:
        """Build a rule set from the keys of a rule file."""
        from engine.rules.rule_file import rules_from_dict

        return rules_from_dict(expect(data, Mapping, "the keys of a rule file"), lexicon)

    def to_dict(self) -> dict[str, Any]:
        """The keys of a rule file that describes this rule set in full."""
        starts = [square_name(*square) for square in self.starts]
        bonuses = {str(placed): points for placed, points in self.bonuses.items()}
        ending = dict(zip(("after", "per_player", "counting"), self._ending, strict=True))
        return {
            "name": self.name,
            "board": [" ".join(row) for row in self.board],
            "start": starts[0] if len(starts) == 1 else starts or "anywhere",
            "tiles": {bare(tile): [count, value] for tile, count, value in self._tiles[1:]},
            "blanks": self.counts["?"],
            "bonus": bonuses if self._short_bonuses else self.bonus,
            "swap": self.swap,
            "ending": ending | ({"racks": self.last_racks} if "last_racks" in self._added else {}),
            "players": list(self.players),
        }

    @property
    def starts(self) -> tuple[Square, ...]:
        """The first play must cover one of these squares. With none, it may go anywhere."""
        return (self.start,) if self._starts is None else self._starts

    @property
    def bonuses(self) -> Mapping[int, int]:
        """The points that a play earns for the number of tiles that it places, if any."""
        return dict(self._short_bonuses) | ({RACK_SIZE: self.bonus} if self.bonus else {})

    @property
    def rows(self) -> int:
        """The board's height."""
        return len(self.board)

    @property
    def columns(self) -> int:
        """The board's width."""
        return len(self.board[0])

    @property
    def squares(self) -> int:
        """How many squares can hold a tile."""
        return len(self._open_squares)

    @property
    def _open_squares(self) -> list[Square]:
        return open_squares(self.board)

    @cached_property
    def alphabet(self) -> Alphabet:
        """The letters, in order."""
        return Alphabet.of(bare(tile) for tile, _, _ in self._tiles[1:])

    @property
    def counts(self) -> Mapping[str, int]:
        """How many of each tile the set has, `?` for the blank."""
        return MappingProxyType({tile: count for tile, count, _ in self._tiles})

    @property
    def values(self) -> Mapping[str, int]:
        """What each tile is worth."""
        return MappingProxyType(self._values)

    @cached_property
    def _values(self) -> dict[str, int]:
        return {tile: value for tile, _, value in self._tiles}

    @property
    def zero_play_stalls(self) -> bool:
        """Whether a play worth no points counts toward a stalled ending."""
        return self._ending[2] == "scoreless"

    def stall_limit(self, players: int) -> int:
        """How many stalled turns in a row end a game with this many seats."""
        after, per_player, _ = self._ending
        return after * players if per_player else after

    def swap_limit(self, bag_size: int) -> int:
        """The most tiles that may be swapped with this many in the bag."""
        if bag_size >= RACK_SIZE:
            return RACK_SIZE
        return bag_size if self.swap == "as_many" else 0

    @cached_property
    def hash(self) -> str:
        """SHA-256 of everything that affects play: not the name or the range of seats."""
        identity = [self.board, self.start, self._tiles, self.bonus, self.swap, self._ending]
        return sha256(json.dumps([*identity, *self._added.items()]).encode()).hexdigest()

    @property
    def _added(self) -> dict[str, Any]:
        return {key: own for key in _ADDED if (own := getattr(self, key)) != getattr(Rules, key)}

    def __hash__(self) -> int:
        return hash(self.hash)  # a dataclass would go through every field, for every game dealt

    def __repr__(self) -> str:
        return f"<Rules {self.name}: {self.rows}x{self.columns}, {sum(self.counts.values())} tiles>"


def rules_and_words(rules: Rules | str | os.PathLike[str], words: Source) -> tuple[Rules, Lexicon]:
    """Each may depend on the other: derived tiles on the words, and spellings on the tiles."""
    if not (type(rules) is Rules and type(words) is Lexicon and rules.alphabet is words.alphabet):
        rules = Rules.load(rules, words)
        words = Lexicon.load(words, rules.alphabet)
    return rules, words


def open_squares(board: Sequence[str]) -> list[Square]:
    return [(r, c) for r, row in enumerate(board) for c, kind in enumerate(row) if kind != "#"]


def square_name(row: int, column: int) -> str:
    """A square as people write it, such as `H8`."""
    return f"{ascii_uppercase[column]}{row + 1}"


def start_names(rules: Rules) -> str:
    """Where the first play must go, as in `A1, H8 or O15`."""
    *others, last = [square_name(*square) for square in rules.starts] or ["any square"]
    return f"{', '.join(others)} or {last}" if others else last


def check_players(rules: Rules, players: int) -> None:
    low, high = rules.players
    if not low <= players <= high:
        seats = str(low) if low == high else f"{low} to {high}"
        raise InputError(f"{rules.name} is for {seats} players, not {players}.")
