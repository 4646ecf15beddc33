"""Importing a user's files by path, apart from every other module.

The files become modules of a private package, and their `import` statements look in that
package first. So a user's `bots/` or `engine.py` neither hides ours nor is hidden by it, and two
bots can each have a `helper.py`.
"""

import ast
import builtins
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

_PREFIX = "_arena_bot_"
_OWN_FOLDER = Path(__file__).resolve().parents[1]

being_imported: list[str] = []  # the user's files whose top-level code is running now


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


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        # Never bytecode: it can outlive a quick edit, and the fingerprint covers the source.
        return self.source_to_code(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = sys.modules[self.name.partition(".")[0]].__builtins__
        being_imported.append(self.path)
        try:
            super().exec_module(module)
        finally:
            being_imported.pop()


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(_PREFIX) else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


def import_local(module: str | Path, roots: Sequence[Path], identity: str) -> ModuleType:
    """Import a dotted name or a file. Equal identities share their modules."""
    package = _PREFIX + identity

    def redirect(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        if level or not is_local(name, roots):
            return builtins.__import__(name, globals, locals, fromlist, level)
        found = builtins.__import__(f"{package}.{name}", globals, locals, fromlist)
        return found if fromlist else sys.modules[f"{package}.{name.partition('.')[0]}"]

    if package not in sys.modules:
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)
        holder = module_from_spec(ModuleSpec(package, None, is_package=True))
        holder.__path__ = list(map(str, roots))
        vars(holder)["__builtins__"] = vars(builtins) | {"__import__": redirect}
        sys.modules[package] = holder
        # For pickles and `import_module`, which go round the `import` statement.
        sys.path += [root for root in holder.__path__ if root not in sys.path]
    if isinstance(module, str):
        return import_module(f"{package}.{module}")
    name = f"{package}.{module.stem.replace('.', '_')}"
    if name not in sys.modules:
        loader = _Loader(name, str(module))
        spec = ModuleSpec(name, loader, origin=str(module))
        spec.has_location = True
        sys.modules[name] = loaded = module_from_spec(spec)
        try:
            loader.exec_module(loaded)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
