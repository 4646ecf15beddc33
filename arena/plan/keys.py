"""The keys of a config file, with their types and ranges."""

import sys
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, model_validator

from arena.plan.by_value import file_of
from arena.plan.formats import FORMATS, SprtBounds
from engine import ABSENT_RULES, CLOCK_KEYS, Rules
from engine.files import Misfit, Real, Section, Text, Whole, describe, fold, one_of, typed

MAX_GAMES = 10**9
MAX_ANCHOR = 10_000
MAX_LUCK_EFFORT = 300
MAX_WORKERS = 10_000
MAX_MOVE_TIME = 86_400
_MOST_PERIODS = 10_000
MOVE_TIME = 10  # for a bot with no `game_time`


def _listed(value: object) -> object:
    return [] if value is None else value if isinstance(value, list | tuple) else [value]


def _mapping(value: object) -> object:
    return {} if value is None else typed(value)


def _resource_names(value: object) -> object:
    if not isinstance(value, dict):
        return _mapping(value)
    spelt = {"cpu": "CPU", "gpu": "GPU", "memory": "memory"}
    return {spelt.get(fold(key), key): n for key, n in value.items()}


def _no_limit(value: object) -> object:
    return None if fold(value) == "none" else value


def _overtime(value: object) -> object:
    if value is None or isinstance(value, dict):
        return value
    if fold(value) != "forfeit":
        raise ValueError("write `forfeit`, or its cost, such as {points: 10, per: 60}.")
    return None


def _entry(value: object) -> object:
    if hasattr(value, "choose"):
        return {"use": value}
    if isinstance(value, dict) and len(value) == 1:
        ((key, inner),) = value.items()
        if str(key).endswith(".py") and isinstance(inner, str):  # `bot.py: MyBot`, with a space
            return {"use": f"{key}:{inner}"}
    return {"use": value} if isinstance(value, str | int | type) else value


def _use(value: object) -> object:
    """A config built in Python may give the class itself. Other processes need its file."""
    if not isinstance(value, type):
        if hasattr(value, "choose"):
            name = type(value).__name__
            raise ValueError(
                f"give the class {name}, and not an instance, since each worker makes its own. "
                f'Its arguments go in `params`: {{"use": {name}, "params": {{...}}}}.'
            )
        return value
    file = getattr(sys.modules.get(value.__module__), "__file__", None)
    if not file or "<locals>" in value.__qualname__:
        return f"{file_of(value)}:{value.__name__}"
    home = Path(file).absolute() if value.__module__ == "__main__" else value.__module__
    return f"{home}:{value.__qualname__}"


def _rules(value: object) -> object:
    """A name or a path, or else the keys of a rule file."""
    value = value.to_dict() if isinstance(value, Rules) else value
    if value is None or isinstance(value, list | tuple) or not str(value).strip():
        raise ValueError("expected a rule set's name, its file, or its keys.")
    return value if isinstance(value, dict) else str(value).strip()


def _command(value: object) -> object:
    if isinstance(value, str) and " " in value.strip():
        raise ValueError(f"write the command as a list, such as [{', '.join(value.split())}].")
    return _listed(value)


_Seconds = Annotated[Real, Field(gt=0, le=MAX_MOVE_TIME)]
_MoveTime = Annotated[_Seconds | None, BeforeValidator(_no_limit)]
_ClockSeconds = Annotated[Real, Field(ge=0.001, le=MAX_MOVE_TIME)]
_GameTime = Annotated[_ClockSeconds | None, BeforeValidator(_no_limit)]
_Increment = Annotated[Real, Field(ge=0, le=MAX_MOVE_TIME)]
_Amount = Annotated[Real, Field(ge=0.001, le=1e15)]
_Rating = Annotated[Real, Field(ge=-MAX_ANCHOR, le=MAX_ANCHOR)]
_Texts = Annotated[list[Text], BeforeValidator(_listed)]


_CLOCKS = {CLOCK_KEYS: "The clock is `game_time`, `increment`, `overtime` and `move_time`."}


class OvertimeFile(Section):
    points: Annotated[Whole, Field(ge=0, le=1000)]
    per: _ClockSeconds
    limit: _ClockSeconds | None = None

    @model_validator(mode="after")
    def _in_reach(self) -> Self:
        if self.limit and self.limit > _MOST_PERIODS * self.per:
            raise Misfit("limit", f"overtime has at most {_MOST_PERIODS:,} periods.")
        return self


class BotFile(Section):
    absent: ClassVar[dict[str, str]] = _CLOCKS

    name: Text = ""
    use: Annotated[Text, BeforeValidator(_use)] = ""
    command: Annotated[list[Text], BeforeValidator(_command)] = Field(default_factory=list)
    params: Annotated[dict[str, Any], BeforeValidator(_mapping)] = Field(default_factory=dict)
    sweep: Annotated[dict[str, Any], BeforeValidator(_mapping)] = Field(default_factory=dict)
    tune: Annotated[dict[str, Any], BeforeValidator(_mapping)] = Field(default_factory=dict)
    files: _Texts = Field(default_factory=list)
    vocabulary: Text = ""
    resources: Annotated[dict[Text, _Amount], BeforeValidator(_resource_names)] = Field(
        default_factory=dict
    )
    move_time: _MoveTime = None
    game_time: _GameTime = None
    increment: _Increment = 0
    overtime: Annotated[OvertimeFile | None, BeforeValidator(_overtime)] = None


class LuckKeys(Section):
    effort: Annotated[Whole, Field(ge=1, le=MAX_LUCK_EFFORT)] | None = None


def _luck(value: object) -> object:
    if isinstance(wanted := typed(value), bool):
        return {} if wanted else None
    if not isinstance(value, dict):
        raise ValueError(f"expected true, false or {{effort: 10}}, not {describe(value)}.")
    return value


class ConfigFile(Section):
    absent: ClassVar[dict[str, str]] = {
        **_CLOCKS,
        **ABSENT_RULES,
        "blanks|board|bonus|ending|extends|start|swap|tiles": (
            "That key goes in a rule file, which the config names as `rules: my_rules.yaml`."
        ),
    }

    name: Text = ""
    rules: Annotated[Any, BeforeValidator(_rules)] = "lexeme"
    lexicon: Text = "enable"
    positions: Text = ""
    seed: Annotated[Whole, Field(ge=-(2**63), lt=2**63)] = 1
    format: Annotated[str, one_of(FORMATS)] = "round_robin"
    games: Annotated[Whole, Field(ge=1, le=MAX_GAMES)] = 0  # the format has the default
    find: Annotated[str, one_of(["order", "best"])] = "order"
    deals: Annotated[str, one_of(["shared", "fresh"])] = "shared"
    anchors: Annotated[dict[Text, _Rating], BeforeValidator(_mapping)] = Field(default_factory=dict)
    contest: Annotated[bool, BeforeValidator(typed)] = False
    players: Whole = 2
    move_time: _MoveTime = MOVE_TIME
    game_time: _GameTime = None
    increment: _Increment = 0
    overtime: Annotated[OvertimeFile | None, BeforeValidator(_overtime)] = None
    bots: Annotated[list[Annotated[BotFile, BeforeValidator(_entry)]], BeforeValidator(_listed)] = (
        Field(default_factory=list)
    )
    candidates: _Texts = Field(default_factory=list)
    sprt: SprtBounds | None = None
    luck: Annotated[LuckKeys | None, BeforeValidator(_luck)] = None
    check: Annotated[Real, Field(ge=0, le=1)] = 0
    memory_mb: Annotated[Whole, Field(ge=200)] | None = None
    backend: Annotated[str, one_of(["ray", "local"])] = "ray"
    workers: Annotated[Whole, Field(ge=1, le=MAX_WORKERS)] | None = None
    address: Text | None = None
