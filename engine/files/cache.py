"""The user's cache folder. It may be read-only, as long as it has what is needed."""

import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryFile
from typing import TypeVar

from filelock import FileLock
from platformdirs import user_cache_path

from engine.errors import InputError

_T = TypeVar("_T")


def cache_path(*parts: str) -> Path:
    root = os.environ.get("ARENA_CACHE_DIR") or user_cache_path("crossword-arena")
    return Path(root).expanduser().absolute().joinpath(*parts)


def writable(path: Path) -> Path:
    """Return a path in the cache, once its folder exists and can be written to."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise InputError(
            f"cannot use the cache folder {cache_path()}: {error.strerror}. "
            "Set ARENA_CACHE_DIR to a folder that you can write to."
        ) from None
    return path


def made_once(path: Path, find: Callable[[], _T | None], make: Callable[[], _T]) -> _T:
    """Find something in the cache, or make it there while any other process that wants it waits.

    Finding takes no lock, or workers would start one by one.
    """
    if (found := find()) is not None:
        return found
    with FileLock(f"{writable(path)}.lock"):
        return make() if (found := find()) is None else found
