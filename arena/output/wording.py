"""Wording that the terminal and the report share."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from arena.plan import Settings
from arena.ratings import Kind, Notable, Standings
from arena.stats import Estimate
from arena.system import command_line

MISSING = "-"


def number(value: float | None, spec: str) -> str:
    return MISSING if value is None else format(value, spec)


def interval(estimate: Estimate, decimals: int, *, sign: str = "", scale: float = 1) -> str:
    """`low to high`, rounded outward so that it is never narrower than the real one."""
    step = 10**decimals

    def end(value: float, outward: int) -> str:
        rounded = outward * math.ceil(outward * value * scale * step) / step
        return f"{rounded:{sign if rounded else ''}z.{decimals}f}"

    if estimate.low is not None and estimate.high is not None:
        return f"{end(estimate.low, -1)} to {end(estimate.high, 1)}"
    if estimate.low is not None:
        return f"above {end(estimate.low, -1)}"
    if estimate.high is not None:
        return f"below {end(estimate.high, 1)}"
    return "unknown"


def signed(value: float | None, decimals: int) -> str:
    """With its sign, unless it rounds to zero."""
    return number(value, f"{'+' if value and round(value, decimals) else ''}z.{decimals}f")


def percent(share: float) -> str:
    """To a tenth, without rounding up to all or down to none."""
    if 0.9995 <= share < 1:
        return ">99.9%"
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return MISSING
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= 0.9995 * size:
            return f"{seconds / size:.{1 if seconds < 9.95 * size else 0}f} {unit}"
    return f"{seconds * 1e6:.0f} µs"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def listing(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def shortened(text: str, most: int) -> str:
    """Cut from the middle, since a traceback's last lines matter as much as its first."""
    return text if len(text) <= most else f"{text[: most // 2]} … {text[-(most // 2) :]}"


def replay_command(run: Path, game: str) -> str:
    return command_line("replay", run, *filter(None, [game]))


def seat_names(bots: list[str], first: int = 0) -> list[str]:
    """The bots' names, with the seat's number where one bot holds several seats."""
    if len(set(bots)) == len(bots):
        return bots
    return [f"{bot} {seat}" for seat, bot in enumerate(bots, first)]


def readable_notes(stored: str | None) -> str:
    """A move's notes, with letters in place of JSON's escapes for them."""
    if not stored or "\\u" not in stored:
        return stored or ""
    return json.dumps(json.loads(stored), ensure_ascii=False, separators=(",", ":"))


def speed(games_per_second: float) -> str:
    return f"{games_per_second:,.{0 if games_per_second >= 100 else 2}f}"


def notable_title(pick: Notable) -> str:
    return {
        Kind.BEST_PLAY: f"Best play: {pick.value} points",
        Kind.CLOSEST: f"Closest game: {f'won by {-pick.value}' if pick.value else 'a tie'}",
        Kind.HIGHEST: f"Highest score: {pick.value}",
        Kind.FORFEIT: f"First forfeit of {pick.bot}",
        Kind.FAULT: f"Most faults of {pick.bot}: {pick.value}",
        Kind.STALL: "First stalled game",
        Kind.WORST_LOSS: f"Worst loss of {pick.bot}: by {pick.value}",
        Kind.MISTAKE: mistake_title(pick.bot, pick.turn, pick.value),
    }[pick.kind]


def mistake_title(bot: str, turn: int, points: int) -> str:
    return f"Mistake of {bot} at turn {turn}: {count(points, 'point')}"


def yaml_line(value: Any) -> str:
    listed = yaml.safe_dump(
        [value], default_flow_style=True, sort_keys=False, allow_unicode=True, width=10**9
    )
    return listed.strip()[1:-1]


def bot_entry(config: Settings, name: str) -> str:
    """As a config would list it."""
    bot = config.bot(name)
    given = {key: value for key, value in bot if value and key != "move_time"}
    if bot.move_time != config.move_time:
        given["move_time"] = bot.move_time
    return yaml_line(given)


def rating_text(standings: Standings, elo: float, decimals: int) -> str:
    """A lead over one bot has a sign, and a rating on a scale has none."""
    return signed(elo, decimals) if standings.is_relative else f"{elo:z.{decimals}f}"


def rating_range(standings: Standings, elo: Estimate, decimals: int) -> str:
    return interval(elo, decimals, sign="+" * standings.is_relative)


def scale_name(standings: Standings) -> str:
    return f"Elo above {standings.anchor}" if standings.is_relative else "Elo"
