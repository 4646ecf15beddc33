"""What the files that a bot was seen to open say about what it is made of."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from arena.entrants import Access, Entry, File, Role
from engine import InputError

_MOST_OUTPUTS = 100  # worth recording, since a bot may write a file for every game


def with_accesses(entry: Entry, accesses: Iterable[Access], in_trial: bool) -> Entry:
    """What a bot reads is part of it, and what it writes is not."""
    known = {file.path: file.role for file in entry.files}
    room = _MOST_OUTPUTS - sum(not file.is_input for file in entry.files)
    roles: dict[str, Role] = {}
    for _, kind, path, is_copy, signature in accesses:
        was, is_there = roles.get(path) or known.get(path), os.path.isfile(path)
        if kind in ("read", "update"):
            if not was and signature and is_there:
                roles[path] = "found" if in_trial else "late"
        elif in_trial and kind == "write" and was in (None, "made"):
            if not was and is_there and not is_copy and (room := room - 1) >= 0:
                roles[path] = "made"
        elif was not in ("source", "written") and (
            was or ((is_there or kind == "append") and (room := room - 1) >= 0)
        ):
            roles[path] = "written"
    files = []
    for path, role in roles.items():
        with suppress(InputError):  # it has gone again, or the bot could not read it either
            files.append(File.of(Path(path), role, Path(entry.folder)))
    return entry.with_files(files) if files else entry


def wrong_read(entry: Entry, accesses: Sequence[Access]) -> str:
    """Why the bot is not as it was, if it has opened an edited file in place of the copy."""
    for access in accesses:
        if access.kind in ("read", "update") and not access.is_copy and access.path in entry.edited:
            return (
                f"{access.path} has changed, and the bot opens it by a path that cannot lead to "
                "the run's copy. Use a path relative to the config or to `__file__`"
            )
    return ""
