"""Importing our `engine` and `bots`, even beside a user's files of the same names."""

import sys
from importlib import import_module
from pathlib import Path

_HOME = Path(__file__).parents[1]

sys.path.insert(0, str(_HOME))
try:
    for _name in ("engine", "bots"):
        _file = getattr(import_module(_name), "__file__", None)
        if not _file or Path(_file).resolve().parents[1] != _HOME.resolve():
            raise ImportError(
                f"Arena needs the module name `{_name}`, but {_file or 'a folder'} was imported "
                "under it first. Name such a file by its path in a config instead of importing it."
            )
finally:
    sys.path.remove(str(_HOME))
