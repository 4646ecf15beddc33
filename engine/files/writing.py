"""Writing a file so that nobody sees half of it."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO
from uuid import uuid4

from engine.errors import InputError

_LARGEST_OUTPUT = 32 << 20  # bytes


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


def write_json(path: Path, value: Any) -> None:
    with atomic_write(path) as file:
        file.write(json.dumps(value, indent=2, allow_nan=False).encode() + b"\n")


def make_folder(path: Path) -> Path:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {path}: {error.strerror}.") from None
    return path


def check_writable(
    out: Path, option: str, example: str, is_earlier_output: Callable[[bytes], bool] | None = None
) -> None:
    """Fail now, not after minutes of games. A file that is there may be replaced only if it is
    empty, or `is_earlier_output` knows its content."""
    if out.is_dir():
        raise InputError(f"{out} is a folder. {option} names a file, such as {out / example}.")
    if out.exists() and not out.is_file():
        raise InputError(f"cannot write {out}: it is not a regular file.")
    if not out.parent.is_dir():
        raise InputError(f"cannot write {out}: there is no folder {out.parent}.")
    if not os.access(out.parent, os.W_OK):
        raise InputError(f"cannot write {out}: no permission to write in {out.parent}.")
    if out.exists() and (size := out.stat().st_size):
        is_known = (
            is_earlier_output and size <= _LARGEST_OUTPUT and is_earlier_output(out.read_bytes())
        )
        if not is_known:
            whose = ", and Arena did not write it for this" if is_earlier_output else ""
            raise InputError(f"{option} would replace {out}{whose}. Move it, or use another name.")
