"""The lines of a GCG file, as events. Nothing here knows the rules."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from unicodedata import normalize

from engine.limits import MAX_PLAYERS

_NUMBER = r"[-+]{0,2}[0-9]{1,6}"
_PLACE = r"[0-9]{1,2}[A-Za-z]|[A-Za-z][0-9]{1,2}"
# What may follow the rack. The first that fits is the one.
_KINDS = {
    "withdrawn": r"--",
    "bonus": r"\((?:challenge|time)\)",
    "ending": r"\(\S*\)",
    "swap": r"-\S*",
    "play": rf"(?:{_PLACE})\s+\S+",
}
_SEATED = re.compile(rf"#(player|rack)([1-{MAX_PLAYERS}])\b\s*(.*)", re.IGNORECASE)
_LONGEST_EVENT = 500
PRAGMAS = ("lexicon", "game-type", "tile-distribution", "board-layout", "tile")


class Broken(ValueError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


class Event(NamedTuple):
    line: int
    kind: str  # one of `_KINDS`, or of `PRAGMAS`, or `player`, `rack` or `note`
    seat: int
    text: str
    rack: str = ""
    score: int = 0
    total: int = 0


class _Seats:
    """Whose line it is. Quackle may give two players one nickname, and then the totals tell."""

    def __init__(self) -> None:
        self.named: dict[str, list[int]] = {}
        self._players: dict[int, tuple[str, str]] = {}
        self._totals: dict[int, int] = {}
        self._last_mover = -1

    def add(self, seat: int, nickname: str, name: str) -> bool:
        """Whether this is a new player."""
        if seat in self._players or (nickname, name) in self._players.values():
            return False
        self._players[seat] = nickname, name
        self.named.setdefault(nickname, []).append(seat)
        return True

    def of(self, nickname: str, is_move: bool, score: int, total: int) -> int:
        due = (self._last_mover + is_move) % len(self._players)
        seat = max(
            self.named[nickname],
            key=lambda each: (self._totals.get(each, 0) + score == total, each == due),
        )
        self._totals[seat], self._last_mover = total, seat if is_move else self._last_mover
        return seat


def gcg_events(text: str) -> Iterator[Event]:
    seats = _Seats()
    is_prose = has_begun = False  # under a note, a line with no mark goes on with it
    for number, raw in enumerate(normalize("NFC", text).split("\n"), 1):
        if not (line := raw.strip()):
            continue
        if seated := _SEATED.fullmatch(line):
            kind, seat, rest = seated[1].lower(), int(seated[2]) - 1, seated[3]
            if kind == "player":
                nickname, *name = rest.split() or [""]
                rest = " ".join(name) or nickname
                if has_begun or not nickname or not seats.add(seat, nickname, rest):
                    raise Broken(
                        number, "each player needs one nickname of their own, before any move."
                    )
            is_prose = False
            yield Event(number, kind, seat, rest)
        elif line.startswith("#"):
            pragma, rest = [*line.split(maxsplit=1), ""][:2]
            is_prose = pragma.lower() in ("#note", "#description", "#comment")
            if pragma.lower() == "#note":
                yield Event(number, "note", 0, rest)
            elif rest and pragma[1:].lower() in PRAGMAS:
                yield Event(number, pragma[1:].lower(), 0, rest)
        elif line.startswith(">") and (
            not is_prose or line[1:].partition(":")[0].strip() in seats.named
        ):
            has_begun, is_prose = True, False
            yield _event(number, line, seats)
        elif is_prose:
            yield Event(number, "note", 0, line)
        elif seats.named:  # before the players it may be a title
            raise Broken(number, f"expected a line that starts with > or #, not {line[:30]!r}.")


def gcg_pragmas(text: str) -> dict[str, Event]:
    """The last of each of `PRAGMAS`, above any broken line."""
    found = {}
    with suppress(Broken):
        for event in gcg_events(text):
            if event.kind in PRAGMAS:
                found[event.kind] = event
    return found


def _event(number: int, line: str, seats: _Seats) -> Event:
    """What follows the total is a remark. Quackle lists the crossing words there."""
    text = " ".join(line.split())[:_LONGEST_EVENT]
    # A nickname may hold a colon, so the known ones are tried first.
    known = "".join(f"{re.escape(name)}|" for name in sorted(seats.named, key=len, reverse=True))
    match = re.fullmatch(rf"> ?({known}[^ :]+) ?: ?(.*)", text)
    for kind, pattern in _KINDS.items():
        form = rf"(?:(\S+) )??({pattern}) ({_NUMBER}) ({_NUMBER})(?: .*)?"
        if match and (parts := re.fullmatch(form, match[2], re.IGNORECASE)):
            if match[1] not in seats.named:
                raise Broken(number, f"no #player line has the nickname {match[1][:30]!r}.")
            score, total = (
                int(n.lstrip("+-")) * (-1 if "-" in n else 1) for n in parts.groups()[2:]
            )
            seat = seats.of(match[1], kind in ("play", "swap"), score, total)
            return Event(number, kind, seat, parts[2], parts[1] or "", score, total)
    raise Broken(
        number, f"expected a move such as `>ann: AEINRST 8D TRAIN +12 12`, not {line[:60]!r}."
    )
