"""Wording that the terminal and the report share."""

import shlex
from pathlib import Path


def printable(text: str) -> str:
    """Spell out control characters, so that a bot's text cannot steer a terminal or a page."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def shortened(text: str, most: int) -> str:
    """Cut from the middle, since a traceback's last lines matter as much as its first."""
    return text if len(text) <= most else f"{text[: most // 2]} … {text[-(most // 2) :]}"


def replay_command(run: Path, game: str) -> str:
    return f"arena replay {shlex.quote(str(run))} {game}"


def seat_names(bots: list[str]) -> list[str]:
    """The bots' names, numbered from 1 where one bot holds several seats."""
    if len(set(bots)) == len(bots):
        return bots
    return [f"{bot} {seat}" for seat, bot in enumerate(bots, 1)]
