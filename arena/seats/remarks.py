"""What a bot raised or noted, as the text that is stored with its game."""

import json
import traceback
from types import TracebackType
from typing import Any

import numpy as np

from arena.entrants import OUR_CODE, is_library
from arena.seats.child import ProcessLost
from engine import InputError

MAX_NOTES = 16_000  # characters of JSON for one move
_MAX_REASON = 4000


class FailedAway(Exception):
    """A bot in another process raised something. This has its `forfeit_reason`."""


def bots_part(error: BaseException) -> TracebackType | None:
    """The traceback from where it leaves Arena's own code."""
    trace = error.__traceback__
    while trace and trace.tb_next and trace.tb_frame.f_code.co_filename.startswith(OUR_CODE[0]):
        trace = trace.tb_next
    return trace


def bots_traceback(error: BaseException) -> str:
    if isinstance(error, ProcessLost | FailedAway):
        return str(error)
    return "".join(traceback.format_exception(type(error), error, bots_part(error))).rstrip()


def one_line(error: BaseException) -> str:
    """The error, and the last line of a bot's own code that it passed through."""
    frames = traceback.extract_tb(bots_part(error))
    theirs = [f for f in frames if not (is_library(f.filename) or f.filename.startswith("<"))]
    where = f" ({theirs[-1].filename}:{theirs[-1].lineno})" if theirs else ""
    kind = "" if type(error) is InputError else f"{type(error).__name__}: "
    return f"{kind}{error}{where}"


def forfeit_reason(error: BaseException) -> str:
    if isinstance(error, ProcessLost):
        return str(error) if error.hung else f"crash: {error}"
    if isinstance(error, FailedAway):
        return f"exception: {str(error).removeprefix('exception: ')[: 2 * _MAX_REASON]}"
    headline = traceback.format_exception_only(error)[-1].strip().partition("\n")[0][:300]
    return f"exception: {headline}\n{bots_traceback(error)[-_MAX_REASON:]}".encode(
        errors="replace"
    ).decode()


def notes_json(notes: dict[str, Any]) -> str:
    def plain(value: Any) -> Any:
        return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)

    try:
        text = json.dumps(notes, default=plain, separators=(",", ":"))
        if "NaN" in text or "Infinity" in text:  # not JSON, and readers would refuse the row
            text = json.dumps(json.loads(text, parse_constant=lambda _: None))
    except (TypeError, ValueError, RecursionError) as error:
        return json.dumps({"dropped": f"not storable as JSON: {error}"})
    if len(text) > MAX_NOTES:
        return json.dumps({"dropped": f"over the limit of {MAX_NOTES:,} characters"})
    return text
