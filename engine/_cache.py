"""The user's cache folder, and writing a file so that nobody sees half of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from platformdirs import user_cache_path

from engine.errors import InputError


def cache_folder(*parts: str) -> Path:
    """Return a folder inside the cache, made if need be."""
    root = os.environ.get("ARENA_CACHE_DIR") or user_cache_path("crossword-arena")
    folder = Path(root).expanduser().absolute().joinpath(*parts)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot use the cache folder {root}: {error.strerror}. "
            "Set ARENA_CACHE_DIR to a folder that you can write to."
        ) from None
    return folder


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Write under a hidden name, flush to disk, and only then rename to `path`."""
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
