"""The binary files of other programs, known by their names."""

from pathlib import Path

from engine.errors import InputError
from engine.files.text import has_suffix

_FORMATS = {
    ".kwg": "a word graph",
    ".kbwg": "a word graph in wolges's format for very large lists",
    ".kad": "a graph of alphagrams, for WordSmog",
    ".wmp": "a word map of MAGPIE's",
    ".dawg": "a word graph of Quackle's",
    ".gaddag": "a word graph of Quackle's",
    ".klv2": "a table of leave values",
    ".klv": "a table of leave values in wolges's older format",
}


def refuse_other_formats(path: Path, accepted: str, advice: str) -> None:
    """Say what a file is, unless it has the `accepted` suffix or one that is not known."""
    for suffix, what in _FORMATS.items():
        if suffix != accepted and has_suffix(path, suffix):
            raise InputError(f"{path}: a {suffix} file is {what}. {advice}")
