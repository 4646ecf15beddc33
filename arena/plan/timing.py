"""A bot's limit for a move and its clock for the game, from its own keys and the config's."""

from typing import Any, NamedTuple

from arena.entrants import Entry, Overtime, TimeControl
from arena.plan.keys import MOVE_TIME, BotFile, ConfigFile
from engine.files import Misfit

GAME_CLOCK = ("game_time", "increment", "overtime")
_PERIODS = 10  # of overtime before a seat forfeits, as in tournaments


class Timing(NamedTuple):
    move_time: float | None
    clock: TimeControl | None


def timing_of(bot: BotFile, file: ConfigFile, kept: Entry | None = None) -> Timing:
    """A bot that a run `kept` brings what was, or may have been, part of how it played. A
    `game_time` in the config overrides that, since it is never a default."""
    keys: dict[str, Any] = {}
    is_kept = kept and "game_time" not in file.model_fields_set | bot.model_fields_set
    if kept and is_kept and (clock := kept.clock) and kept.minds_clock:
        keys = {key: getattr(clock, key) for key in GAME_CLOCK}
    for source in (file, bot):
        keys |= {key: value for key, value in source if key in source.model_fields_set}
    if kept and is_kept and (kept.timed or (kept.is_python and not kept.tried)):
        keys["move_time"] = (
            keys["move_time"] if "move_time" in bot.model_fields_set else kept.move_time
        )
    if not keys.get("game_time"):
        check_needless(bot)
        return Timing(keys.get("move_time", MOVE_TIME), None)
    over = keys.get("overtime")
    overtime = over and Overtime(over.points, over.per, over.limit or round(_PERIODS * over.per, 6))
    clock = TimeControl(keys["game_time"], keys.get("increment", 0), overtime)
    return Timing(keys.get("move_time"), clock)


def check_needless(keys: BotFile | ConfigFile) -> None:
    """Of a bot or a config that has no clock."""
    for key in ("increment", "overtime"):
        if getattr(keys, key):
            raise Misfit(key, f"`{key}` goes with `game_time`, the seconds for each seat.")
