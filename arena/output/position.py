"""What `arena moves` found in a position, as text and as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from arena.output.terminal import aligned
from engine import Move, Position, kept_after
from engine.notation import legend

if TYPE_CHECKING:
    from bots.endgame import Solution

_SHOWN = 20  # plays in text, unless --top says otherwise


class Choice(NamedTuple):
    bot: str
    move: Move
    notes: dict[str, Any]


class Analysis(NamedTuple):
    position: Position
    top: int | None
    choice: Choice | None
    solution: Solution | None

    def as_json(self) -> dict[str, Any]:
        found: dict[str, Any] = {"plays": list(map(_scored, self.position.plays()[: self.top]))}
        if self.choice:
            found["bot"] = _scored(self.choice.move)
        if self.solution:
            found["gain"], found["exact"] = self.solution.gain, self.solution.exact
            found["line"] = list(map(_scored, self.solution.line))
        return found

    def as_text(self) -> str:
        position = self.position
        parts = [f"{position}\n\n{legend(position.rules)}", "\n".join(self._table())]
        if self.choice:
            notes = "".join(f"\n  {key}: {value}" for key, value in self.choice.notes.items())
            parts.append(f"{self.choice.bot} chooses {_described(self.choice.move)}.{notes}")
        if self.solution:
            parts.append("\n".join(_endgame(self.solution)))
        return "\n\n".join(parts)

    def _table(self) -> Iterator[str]:
        plays = self.position.plays()
        shown = plays[: self.top or _SHOWN]
        if not plays:
            yield "No legal play."
            return
        if len(shown) == len(plays):
            yield "1 play:" if len(plays) == 1 else f"{len(plays):,} plays:"
        else:
            hint = "" if self.top else " (--top K shows more)"
            yield f"The best {len(shown):,} of {len(plays):,} plays{hint}:"
        rows = [("  score", "move", "keeps", "words")]
        for move in shown:
            kept, words = kept_after(move, self.position.rack), " ".join(self.position.words(move))
            rows.append((str(move.score), str(move), kept, words))
        yield from aligned(rows, "><<<")


def _scored(move: Move) -> dict[str, Any]:
    return {"move": str(move), "score": move.score}


def _described(move: Move) -> str:
    if move.kind == "play":
        return f"{move} for {move.score}"
    return f"to swap {move.tiles}" if move.kind == "swap" else "to pass"


def _endgame(solution: Solution) -> Iterator[str]:
    searched = f"{solution.positions:,} positions searched"
    if solution.exact:
        yield f"With best play the mover gains {solution.gain:+} (exact, {searched}):"
    else:
        yield (
            f"The mover gains about {solution.gain:+} "
            f"(not exact, {searched}; a larger --budget may settle it):"
        )
    rows = (
        (f"  seat {turn % 2}", str(move.score), "pass" if move.kind == "pass" else str(move))
        for turn, move in enumerate(solution.line)
    )
    yield from aligned(rows, "<><")
