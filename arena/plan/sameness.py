"""Whether two entries are the same bot: by their settings, their files, and their test games.

When in doubt they are not: two entries on a ladder mislead less than one blend of both.
"""

import os
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from arena.entrants import Entry, File

# A bot that repeats so many times as many moves as another is not the same by chance.
_STEADIER = 30


def difference(was: Entry, now: Entry) -> str:
    """What tells them apart, if anything does. Both must have been tried on the same rules."""
    if was.built_in == now.built_in and was.release != now.release:
        return f"it was version {was.release} of {was.built_in}, and is now version {now.release}"
    if is_unrecorded(was) or is_unrecorded(now):
        if was.fingerprint != now.fingerprint:
            return "its source, params or files are not the same"
    elif found := _in_files(was, now) or _in_files(now, was):
        return found
    elif _made_of(was) != _made_of(now):
        return "it is another class, command or vocabulary"
    if was.params != now.params:
        return "its params are not the same"
    if (was.minds_clock or now.minds_clock) and was.clock != now.clock:
        return f"its clock is {now.clock or 'off'}, not {was.clock or 'off'}"
    if (was.timed or now.timed) and was.move_time != now.move_time:
        return f"it can see the clock, and its `move_time` is {now.move_time}, not {was.move_time}"
    if _answers_differ(was, now) or _answers_differ(now, was):
        return "it makes other moves in its test games, though no file of its is seen to differ"
    return ""


def is_unrecorded(entry: Entry) -> bool:
    return bool(entry.old_fingerprint) and not entry.files


def knowing(was: Entry, now: Entry) -> Entry:
    """`now`, with the files that `was` came to use in its games, as they are by now."""
    has, more = {file.path for file in now.files}, []
    for file in was.moved_to(Path(now.folder)).files:
        if file.role == "written" or (file.path not in has and file.role == "made"):
            more.append(file)
        elif file.path not in has and file.role in ("found", "late"):
            is_there = os.path.isfile(file.path)
            seen = File.of(Path(file.path), "late", Path(now.folder)) if is_there else None
            more.append(seen or replace(file, sha256="", kept=False))
    return now.with_files(more)


def _made_of(entry: Entry) -> tuple[object, ...]:
    words = os.path.normpath(os.path.join(entry.folder, entry.vocabulary))
    hashes = [file.sha256 for file in entry.files if file is entry.source or file.path == words]
    return entry.target.rpartition(":")[2], entry.command, hashes


def _in_files(one: Entry, other: Entry) -> str:
    ours, theirs = _by_name(one), _by_name(other)
    contents = {file.sha256 for file in other.files}
    pairs = [
        (a, b) for name in ours.keys() & theirs.keys() for a in ours[name] for b in theirs[name]
    ]
    # Whoever reads a cache that the other wrote has no need of what it was made from.
    is_whole = other.tried and all(a.is_input == b.is_input for a, b in pairs)
    for name, files in ours.items():
        for file in files:
            twins = theirs.get(name, [])
            if not file.is_input or any(twin.role == "written" for twin in twins):
                continue
            if twins and all(twin.sha256 != file.sha256 for twin in twins):
                return f"{file.path} is not the same"
            is_needed = file.role in ("source", "listed") or (file.role == "found" and is_whole)
            if is_needed and not twins and file.sha256 not in contents:
                return f"only one of them uses {file.path}"
    return ""


def _by_name(entry: Entry) -> dict[str, list[File]]:
    """By their paths from its source or else its folder, so that a copy of it is the same bot."""
    home = Path(source.path).parent if (source := entry.source) else Path(entry.folder)
    named = defaultdict(list)
    for file in entry.files:
        start = home if Path(file.path).is_relative_to(home) else entry.folder
        named[os.path.relpath(file.path, start)].append(file)
    return named


def _answers_differ(one: Entry, other: Entry) -> bool:
    if one.repeats and not other.repeats:
        return len(one.answers) > _STEADIER * (len(other.answers) + 2)
    return one.repeats and not one.answers.startswith(other.answers[: len(one.answers)])
