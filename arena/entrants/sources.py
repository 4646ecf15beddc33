"""Which of a user's files a bot is made of, found without running any of them."""

import ast
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

_OWN_FOLDER = Path(__file__).resolve().parents[2]
_STANDARD = Path(sysconfig.get_path("stdlib"))
_LIBRARIES = (
    *(f"{_OWN_FOLDER}/{name}/" for name in ("arena", "bots", "engine")),
    *(f"{place}/" for place in (_STANDARD, _STANDARD.resolve())),
)


def is_local(name: str, roots: Sequence[Path]) -> bool:
    """Whether an import of this module means one of the user's files."""
    top = name.partition(".")[0]
    if not top or top == "arena" or top in sys.stdlib_module_names:
        return False
    if top in ("bots", "engine"):
        roots = [root for root in roots if root != _OWN_FOLDER]
    return any((root / f"{top}.py").is_file() or any((root / top).glob("*.py")) for root in roots)


def module_files(name: str, roots: Sequence[Path]) -> Iterator[Path]:
    """The files that importing a dotted name runs: each package's `__init__`, then the module."""
    for part in filter(None, name.split(".")):
        choices = [(root / part / "__init__.py", root / f"{part}.py") for root in roots]
        yield from [file for pair in choices for file in pair if file.is_file()][:1]
        roots = [root / part for root in roots]


def reachable(
    files: Sequence[Path], roots: Sequence[Path], follow: Callable[[str], bool]
) -> list[Path]:
    """These files and all that they import, directly or not, among the modules to follow."""
    found = list(dict.fromkeys(files))
    for file in found:
        try:
            nodes = list(ast.walk(ast.parse(file.read_bytes())))
        except (SyntaxError, ValueError):
            continue  # importing it will say what is wrong
        for node in nodes:
            if not isinstance(node, ast.Import | ast.ImportFrom):
                continue
            names, level = [alias.name for alias in node.names], 0
            if isinstance(node, ast.ImportFrom):
                names, level = [f"{node.module or ''}.{name}" for name in names], node.level
            for name in names:
                if level or follow(name):
                    where = file.parents[level - 1 : level] if level else roots
                    found += [new for new in module_files(name, where) if new not in found]
    return found


def is_library(file: str) -> bool:
    """On plain text, since it is asked of every loaded module."""
    return "/site-packages/" in file or "/dist-packages/" in file or file.startswith(_LIBRARIES)


def is_users(file: Path, folder: Path) -> bool:
    """Whether an imported file is the user's own: no library's, and none that a tool generated."""
    if is_library(str(file)):
        return False
    if any(part.startswith(".") and part not in folder.parts for part in file.parts):
        return False
    temporary = Path(tempfile.gettempdir()).resolve()
    return folder.is_relative_to(temporary) or not file.is_relative_to(temporary)
