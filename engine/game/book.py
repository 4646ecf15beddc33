"""A book: the positions that a run's deals start from, one after another."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from engine.errors import InputError
from engine.files import cgp_lines, decode, read_bytes
from engine.notation import Fields, read_cgp, unknown_tiles, write_cgp
from engine.rules.rules import Rules

MAX_POSITIONS = 100_000
_MAX_MEGABYTES = 64


@dataclass(frozen=True)
class Book:
    """Lines of CGP in their standard form. With none, every deal starts on an empty board."""

    lines: tuple[str, ...] = ()

    @classmethod
    def load(cls, path: Path, rules: Rules) -> "Book":
        written = list(cgp_lines(decode(read_bytes(path, _MAX_MEGABYTES), path).split("\n")))
        if not 0 < len(written) <= MAX_POSITIONS:
            limit = f"a book holds 1 to {MAX_POSITIONS:,} positions, one on each line"
            raise InputError(f"{path}: {limit}, not {len(written):,}.")
        lines = []
        seats = 0
        for number, line in written:
            try:
                fields = read_cgp(line, rules)
                _check_playable(fields, rules, seats := seats or len(fields.racks))
            except InputError as error:
                raise InputError(f"{path}:{number}: {error}") from None
            lines.append(write_cgp(*fields[:4]))
        return cls(tuple(dict.fromkeys(lines)))  # a repeat would pass for independent evidence

    def __len__(self) -> int:
        return len(self.lines)

    def start(self, deal: int) -> str:
        """A deal's position, or no text for the empty board."""
        return self.lines[deal % len(self.lines)] if self.lines else ""

    @property
    def players(self) -> int:
        return self.lines[0].split()[1].count("/") + 1

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)

    @cached_property
    def hash(self) -> str:
        return sha256(self.text.encode()).hexdigest()


def _check_playable(fields: Fields, rules: Rules, seats: int) -> None:
    if len(fields.racks) != seats:
        raise InputError(f"the position has {len(fields.racks)} seats, and the first has {seats}.")
    if fields.stalled >= rules.stall_limit(seats):
        raise InputError("the game has stalled, so it is over.")
    unknown = unknown_tiles(fields.racks, len(fields.unplaced), 0)
    if not all(rack or more for rack, more in zip(fields.racks, unknown, strict=True)):
        raise InputError("a seat is left with no tiles, so the game is over.")
