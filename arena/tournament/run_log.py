"""`run.log`: what happened, what bots said, and each fault with the way to see it again."""

import logging
from collections import Counter, defaultdict
from datetime import datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from arena.system import command_line, printable

LIMIT = 20 << 20  # bytes of bots' output, and as many of faults, each time a run is played
_SHOWN = {"faults": 3, "restarts": 2, "events": 20}  # on stderr

_log = logging.getLogger("arena")


class RunLog:
    def __init__(self, run: Path | None) -> None:
        """With no run, only what is shown remains."""
        self._run, self._folder = run, (run or Path()).absolute()
        self._written: Counter[str] = Counter()
        self._shown: Counter[str] = Counter()
        self._events: set[str] = set()
        self.unstored = "" if run else "The game is not stored."  # said in place of a command

    def event(self, text: str, show: bool = False) -> None:
        if show and text not in self._events:
            self._events.add(text)
            self._show("events", text)
        self._append("events", [("", text)])

    def say(self, text: str) -> None:
        self.event(text, show=True)

    def output(self, said: list[tuple[str, str]]) -> None:
        self._append("output from bots", said)

    def restarts(self, games: list[tuple[str, str]]) -> None:
        entries = [
            (game, f"A game was cut short and is played again ({why}).") for game, why in games
        ]
        for _, text in entries:
            self._show("restarts", text)
        self._append("restarts", entries)

    def faults(self, games: pa.Table, moves: pa.Table) -> None:
        if not pc.sum(pc.list_flatten(games["faults"])).as_py():
            return
        found: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for row in moves.filter(pc.is_valid(moves["fault"])).to_pylist():
            lines = row["fault"].split("\n")
            found[row["game"]] += [(row["seat"], f"(turn {row['turn']}) {t}") for t in lines]
        entries = []
        for row in games.select(["game", "bots", "forfeit_seat", "forfeit_reason"]).to_pylist():
            faults = found[row["game"]]
            if row["forfeit_reason"]:
                faults.append((row["forfeit_seat"], f"(forfeit) {row['forfeit_reason']}"))
            if not faults:
                continue
            lines = [f'Fault by "{row["bots"][seat]}" {text}' for seat, text in faults]
            again = command = self.unstored
            if self._run and not command:
                command = command_line("replay", self._run.absolute(), row["game"], "--debug")
                again = f"Play it again: {command}"
            entries.append((row["game"], "\n".join([*lines, again])))
            headline = lines[-1].partition("\n")[0]
            self._show("faults", f"{headline}\n  {command}")
        self._append("faults", entries)

    def _show(self, kind: str, text: str) -> None:
        self._shown[kind] += 1
        if self._shown[kind] <= _SHOWN[kind]:
            _log.warning("%s", printable(text))
        elif self._run and self._shown[kind] == _SHOWN[kind] + 1:
            _log.warning("Further %s go to %s only.", kind, self._run / "run.log")

    def _append(self, kind: str, entries: list[tuple[str, str]]) -> None:
        if not (entries and self._run) or self._written[kind] >= LIMIT:
            return
        now = f"{datetime.now():%Y-%m-%d %H:%M:%S}"
        with self._folder.joinpath("run.log").open("ab") as file:
            for game, text in entries:
                tag = f"{now} [game {game}]" if game else now
                lines = "".join(
                    f"{tag} {printable(line.expandtabs())}\n" for line in text.splitlines()
                )
                self._written[kind] += file.write(lines.encode(errors="replace"))
                if self._written[kind] >= LIMIT:
                    file.write(f"{now} No more {kind}: the limit is {LIMIT >> 20} MB.\n".encode())
                    return
