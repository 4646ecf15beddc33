"""The errors that users see, and the wording they share."""

from collections.abc import Iterable
from difflib import get_close_matches
from math import inf
from numbers import Integral
from typing import Any, TypeVar

_T = TypeVar("_T")


class InputError(ValueError):
    """A file, position or argument that cannot be used. The message names the cause."""


class IllegalMove(InputError):
    """A move that is malformed or that the rules refuse. The message gives the reason."""


def expect(value: _T, kind: Any, what: str) -> _T:
    """Return an argument of the public API, if it is of this kind."""
    if not isinstance(value, kind):
        raise InputError(f"expected {what}, not {type(value).__name__}.")
    return value


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return ` Did you mean "x"?` for the closest choice, or nothing when none is close."""
    by_case = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower(), by_case, n=1)
    return f' Did you mean "{by_case[close[0]]}"?' if close else ""


def whole_number(value: Any, name: str, least: int, most: float = inf) -> int:
    """An argument or a param that counts something. YAML reads 1e4 as a float."""
    is_number = isinstance(value, (int, float, Integral)) and not isinstance(value, bool)
    if is_number and least <= value <= most and value % 1 == 0:
        return int(value)
    limits = f"of at least {least}" if most == inf else f"from {least} to {most:,}"
    raise InputError(f"{name} must be a whole number {limits}, not {value!r}.")
