"""A pattern among a config's bots, such as `entries/*.py` or `entries/*/bot.py`."""

import glob
import os
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from engine import InputError

MAX_BOTS = 500


class Match(NamedTuple):
    name: str
    use: str
    own: str  # its file or, if each has one, its folder
    has_folder: bool


def is_pattern(use: str, folder: Path) -> bool:
    file = _split(use)[0]
    return file.endswith(".py") and glob.escape(file) != file and not (folder / file).is_file()


def matches(pattern: str, folder: Path) -> list[Match]:
    files, attribute = _split(pattern)
    parts = Path(files).parts
    last = max(number for number, part in enumerate(parts) if glob.escape(part) != part)
    found = sorted(islice(glob.iglob(files, root_dir=folder), 2 * MAX_BOTS))
    paths = [path for path in map(Path, found) if not path.parts[last].startswith("_")]
    if not paths:
        raise InputError(f"no file in {folder} fits the pattern {files}.")
    has_folder = last < len(parts) - 1
    owned = (Path(*path.parts[: last + 1]) for path in paths)
    return [
        Match(own.name if has_folder else own.stem, f"{path}:{attribute}", str(own), has_folder)
        for path, own in zip(paths, owned, strict=True)
    ]


def check_links(own: Path) -> None:
    """A stranger's archive may hold a link to another entry, or to the organiser's files."""
    inside = (Path(place, name) for place, *names in os.walk(own) for name in chain(*names))
    home = own.parent.resolve() / own.name
    for path in chain([own], inside):
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(home):
            raise InputError(f"{path} is a link that leads out of the entry.")


def _split(use: str) -> tuple[str, str]:
    files, _, attribute = (use if ".py:" in use else f"{use}:").rpartition(":")
    return files.replace("\\", "/"), attribute
