"""A game as GCG. `docs/report.md` says where its endings differ from the arena's."""

import re
from collections.abc import Sequence

from engine.rules.result import Result
from engine.rules.rules import SETTLEMENTS, Rules


class GcgWriter:
    """Takes a game's events in order. Names and notes must be one printable line each."""

    def __init__(self, names: Sequence[str]) -> None:
        self._nicknames = [re.sub(r"[^\w.-]+", "_", name) for name in names]
        if len(set(self._nicknames)) < len(names):
            self._nicknames = [f"{name}_{seat}" for seat, name in enumerate(self._nicknames, 1)]
        self._totals: dict[int, int] = {}
        self._lines = ["#character-encoding UTF-8"]
        for seat, (nickname, name) in enumerate(zip(self._nicknames, names, strict=True), 1):
            self._lines.append(f"#player{seat} {nickname} {name[:1].upper()}{name[1:]}")

    def begin_with_passes(self, racks: Sequence[str]) -> None:
        """For a game with no moves. Quackle takes in the players only at the first move, and
        MAGPIE refuses every other event there. A round of passes keeps the position."""
        self._lines.append("#description No move was made. The passes only seat the players.")
        for seat, rack in enumerate(racks):
            self.move(seat, rack, "-", 0, 0)

    def move(self, seat: int, rack: str, move: str, score: int, total: int) -> None:
        self._event(seat, f"{rack} {move} +{score} {total}")

    def note(self, text: str) -> None:
        self._lines.append(f"#note {text}")

    def rack(self, seat: int, tiles: str) -> None:
        self._lines.append(f"#rack{seat + 1} {tiles}")

    def ending(self, result: Result, rules: Rules) -> None:
        racks, scores, changes = result.racks, result.scores, result.adjustments
        if result.ending == "out":
            out, left = racks.index(""), rules.alphabet.sort(rules.alphabet.split("".join(racks)))
            # With two players the field writes a transfer as twice the rack, and takes nothing.
            is_doubled = len(racks) == 2 and rules.last_racks == "transfer"
            extra = changes[out] * is_doubled
            self._event(out, f" ({left}) +{changes[out] + extra} {scores[out] + extra}")
            if is_doubled or not SETTLEMENTS[rules.last_racks].out_loss:
                return
        for seat, rack in enumerate(racks):
            if rack:
                self._event(seat, f"{rack} ({rack}) -{-changes[seat]} {scores[seat]}")

    def penalty(self, seat: int, rack: str, points: int) -> None:
        """For overtime, after the ending."""
        self._event(seat, f"{rack} (time) -{points} {self._totals.get(seat, 0) - points}")

    def _event(self, seat: int, text: str) -> None:
        """`text` ends with the seat's total."""
        self._totals[seat] = int(text.rpartition(" ")[2])
        self._lines.append(f">{self._nicknames[seat]}: {text}")

    def __str__(self) -> str:
        return "\n".join(self._lines) + "\n"
