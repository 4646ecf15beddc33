"""A bot class that has no file, as in a notebook. It is given one, which holds it pickled."""

import inspect
import io
import marshal
from base64 import b64encode
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from types import CodeType
from typing import Any

import cloudpickle

from arena.entrants import KEPT_MEGABYTES
from engine.files import atomic_write, cache_path, writable

_NO_REFERENCES = 2  # the version of `marshal` whose bytes depend on values alone
_SOURCE = """\
# {name}, as it was defined in a notebook or a function. It needs the same version of Python.
import base64
import linecache
import pickle

linecache.cache.update({lines!r})  # for tracebacks
{name} = pickle.loads(base64.b64decode({data!r}))
"""


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Leaves out what differs each time that a cell runs, so that the same class is one version."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.lines: dict[str, tuple[int, None, list[str], str]] = {}

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, CodeType):
            lines, before = list[str](), thing.co_firstlineno - 1
            with suppress(OSError):
                lines, first = inspect.getsourcelines(thing)
                before = first - 1
            name = f"{thing.co_qualname} in cell {sha256(repr(lines).encode()).hexdigest()[:8]}"
            self.lines[name] = (0, None, lines, name)
            return marshal.loads, (marshal.dumps(_moved(thing, name, before), _NO_REFERENCES),)
        reduced = super().reducer_override(thing)
        if isinstance(reduced, tuple) and reduced[0].__name__.startswith("_make_skeleton_"):
            return reduced[0], (*reduced[1][:-2], None, None), *reduced[2:]  # with no random id
        return reduced


def _moved(code: CodeType, file: str, lines: int) -> CodeType:
    inner = (_moved(c, file, lines) if isinstance(c, CodeType) else c for c in code.co_consts)
    first = code.co_firstlineno - lines
    return code.replace(co_filename=file, co_firstlineno=first, co_consts=tuple(inner))


def file_of(bot: type) -> Path:
    """The file holds all that the class refers to, other than what can be imported."""
    pickler = _Pickler(pickled := io.BytesIO())
    try:
        pickler.dump(bot)
    except Exception as error:  # whatever an object's own pickling raises
        problem = f"{bot.__name__} cannot be sent to the workers ({error})."
        raise ValueError(f"{problem} Make that object in `__init__`.") from None
    if len(data := b64encode(pickled.getvalue())) > KEPT_MEGABYTES << 20:
        limit = f"{bot.__name__} and what it refers to are over the limit of {KEPT_MEGABYTES} MB."
        raise ValueError(f"{limit} Load its data from a file in `__init__`.")
    path = cache_path("classes", sha256(data).hexdigest()[:16], "notebook_bot.py")
    if not path.exists():
        with atomic_write(writable(path)) as file:
            file.write(_SOURCE.format(name=bot.__name__, lines=pickler.lines, data=data).encode())
    return path
