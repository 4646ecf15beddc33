"""How the bots used their game clocks, as a table and as JSON."""

from typing import Any

from arena.output.wording import duration
from arena.ratings import Results


def clock_rows(results: Results) -> list[list[str]]:
    """The headings first. Nothing if no clock ran."""
    headings = ["Bot", "A game", "Longest", "Lost on time", "In overtime", "Penalty", "Clock"]
    rows = [
        [
            name,
            duration(use.seconds_per_game),
            duration(use.most_seconds),
            f"{use.time_losses:,}",
            f"{use.overtime_games:,}",
            f"{use.penalty_per_game:.1f}",
            str(use.clock or "none"),
        ]
        for name, use in results.time_use.items()
    ]
    if any(use.clock and use.clock.overtime for use in results.time_use.values()):
        return [headings, *rows]
    return [[*row[:4], row[-1]] for row in [headings, *rows] if rows]


def clocks_json(results: Results) -> dict[str, Any]:
    uses = {
        name: use._asdict() | {"clock": use.clock and use.clock.as_keys()}
        for name, use in results.time_use.items()
    }
    return {"time_use": uses} if uses else {}
