"""The bots that have a name: built in, or offered by an installed package."""

from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from typing import Any, NamedTuple

ENTRY_POINT_GROUP = "arena.bots"


class BuiltIn(NamedTuple):
    target: str
    version: int  # stands for the source in fingerprints: raise it when the bot's play changes
    file_params: tuple[str, ...] = ()  # those that name a file, which counts like one of `files`
    timed: bool = False  # whether `move_time` can change its play
    searches: bool = False  # whether it is slow enough for a game clock to matter


BUILT_IN_BOTS = {
    "random": BuiltIn("bots.random:Random", 1),
    "basic": BuiltIn("bots.basic:Basic", 1),
    "better": BuiltIn("bots.better:Better", 1),
    "sharp": BuiltIn("bots.sharp:Sharp", 1),
    "keeper": BuiltIn("bots.keeper:Keeper", 2, ("leaves",)),
    "master": BuiltIn("bots.master:Master", 2, ("leaves",), searches=True),
    "champion": BuiltIn("bots.champion:Champion", 2, ("evaluation",), timed=True, searches=True),
}


def plug_ins() -> dict[str, str]:
    """Each entry point's name and its `module:Class`."""
    found = entry_points(group=ENTRY_POINT_GROUP)
    return {point.name: f"{point.module}:{point.attr}" for point in found}


@cache
def built_in_class(name: str) -> Any:
    module, attribute = BUILT_IN_BOTS[name].target.split(":")
    return getattr(import_module(module), attribute)
