"""Field types for configs and rule files.

YAML would read a bot named `no` as False and `1e4` as text. So unquoted scalars stay text
(`Plain`) until the field that receives them says what they are.
"""

import math
import re
from collections.abc import Collection
from decimal import Decimal
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from engine.errors import suggest

_NUMBER = re.compile(r"[-+]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_INTEGER = re.compile(r"[-+]?\d+(_\d+)*", re.ASCII)
_GROUPED = re.compile(r"[1-9]\d{0,2}([, '\u00a0\u202f]\d{3})+", re.ASCII)
_POINT_OR_GROUP = re.compile(r"[1-9]\d{0,2}\.\d{3}", re.ASCII)
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_MAX_DIGITS = 100


class Plain(str):
    """A scalar that was written without quotes."""


class Misfit(ValueError):
    """A fault that belongs to one key of the mapping being checked."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def fold(key: object) -> str:
    """Spell a key or keyword the one way the code knows: `Round-Robin` is `round_robin`."""
    return re.sub(r"[-\s]+", "_", str(key).strip().lower())


def typed(value: Any) -> Any:
    """Give free-form values, such as a bot's params, the types they look like."""
    if isinstance(value, dict):
        return {str(key): typed(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [typed(item) for item in value]
    if not isinstance(value, Plain):
        return value
    if len(value) <= _MAX_DIGITS and _NUMBER.fullmatch(value):
        return int(value) if _INTEGER.fullmatch(value) else float(value)
    return _TRUTH.get(value.lower(), str(value))


def _whole(value: object) -> int:
    text = str(value).strip()
    if _GROUPED.fullmatch(text):
        text = re.sub(r"\D", "", text)
    elif isinstance(value, str) and _POINT_OR_GROUP.fullmatch(text):
        raise ValueError(f'"{text}" can be read in two ways. Write a whole number with no point.')
    if len(text) <= _MAX_DIGITS and _NUMBER.fullmatch(text):
        number = Decimal(text)
        if number == number.to_integral_value():
            return int(number)
    raise ValueError(f"expected a whole number, not {describe(value)}.")


def _real(value: object) -> float:
    text = str(value).strip()
    if not _NUMBER.fullmatch(text) or not math.isfinite(float(text)):
        raise ValueError(f"expected a number such as 10 or 0.5, not {describe(value)}.")
    return float(text)


def _text(value: object) -> str:
    if value is None or isinstance(value, dict | list | tuple) or not str(value).strip():
        raise ValueError(f"expected text, not {describe(value)}.")
    return str(value).strip()


def describe(value: object) -> str:
    """Quote a value in an error message."""
    if value is None:
        return "nothing"
    if isinstance(value, dict | list | tuple):
        return "a mapping" if isinstance(value, dict) else "a list"
    return f'"{str(value)[:60]}"'


def one_of(choices: Collection[str]) -> BeforeValidator:
    """A validator for a keyword, in any letter case."""

    def check(value: object) -> str:
        if fold(value) not in choices:
            hint = suggest(str(value), choices)
            raise ValueError(f"{describe(value)} is not one of {', '.join(choices)}.{hint}")
        return fold(value)

    return BeforeValidator(check)


Whole = Annotated[int, BeforeValidator(_whole)]
Real = Annotated[float, BeforeValidator(_real)]
Text = Annotated[str, BeforeValidator(_text)]


class Section(BaseModel):
    """A mapping with fixed keys, which may be written in any letter case."""

    model_config = ConfigDict(frozen=True, defer_build=True)
    absent: ClassVar[dict[str, str]] = {}  # patterns of keys that people try, and what to tell them

    @model_validator(mode="before")
    @classmethod
    def _fold_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            raise ValueError(f"expected lines of `key: value`, not {describe(data)}.")
        folded: dict[str, Any] = {}
        for key, value in data.items():
            if fold(key) not in cls.model_fields:
                raise Misfit(key, f'unknown key "{key}".{cls._hint(fold(key)[:60])}')
            if fold(key) in folded:
                raise Misfit(key, f'duplicate key "{key}". Keep one of the two.')
            folded[fold(key)] = value
        return folded

    @classmethod
    def _hint(cls, key: str) -> str:
        for pattern, advice in cls.absent.items():
            if re.fullmatch(pattern, key):
                return f" {advice}"
        return suggest(key, cls.model_fields) or f" The keys are {', '.join(cls.model_fields)}."


def first_fault(error: ValidationError) -> str:
    """What is wrong with a file that a program wrote, as a clause."""
    fault = error.errors()[0]
    key, problem = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
    return f'"{key}" is missing or malformed ({problem})' if key else problem.rstrip(".")
