"""Importing one bot's code, and seeing which of the user's files that takes."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Self

from arena.entrants.catalog import BUILT_IN_BOTS, built_in_class
from arena.entrants.sources import is_library, is_local, is_users

being_imported: list[str] = []  # the bots whose top-level code is running now


class Imports:
    """While this is entered, the process's imports are one bot's.

    The user's files in `roots` come before any installed module, Arena's `bots` and `engine`
    included. `copies` maps a file to the kept copy that is read in its place.
    """

    def __init__(self, roots: Sequence[Path], folder: Path, copies: Mapping[Path, Path]) -> None:
        self._roots, self._folder, self._copies = roots, folder, copies
        self._read: set[Path] = set()
        self._told: set[Path] = set()
        self._counted, self._known = 0, set[str]()
        self._modules: dict[str, ModuleType] = {}  # the bot's, while they are put away
        self._path = [*sys.path, *map(str, roots)]
        if is_local("bots", roots) or is_local("engine", roots):
            _load_ours()
        # What is loaded under the name of one of the user's files, or from one, must give way.
        self._tops = {entry.stem for root in roots if root.is_dir() for entry in root.iterdir()}
        loaded = list(sys.modules.items() if roots else ())
        self._from_users = {name for name, module in loaded if self._is_users(module)}

    def __enter__(self) -> Self:
        named = {n for n in list(sys.modules) if n.partition(".")[0] in self._tops}
        displaced = self._from_users.union(filter(self._provides, named)) - {"__main__"}
        self._hidden = {n: sys.modules.pop(n) for n in displaced if n in sys.modules}
        self._known = set(sys.modules)
        sys.modules |= self._modules
        self._path, sys.path = sys.path, self._path
        sys.meta_path.insert(0, self)
        SourceFileLoader.get_code = lambda loader, name: self._code(loader, name)  # type: ignore[assignment, arg-type, method-assign]
        return self

    def __exit__(self, *error: object) -> None:
        del SourceFileLoader.get_code
        sys.meta_path.remove(self)
        own = [name for name, file in self._new_modules() if not file or self._is_own(file)]
        self._modules = {name: sys.modules.pop(name) for name in own}
        sys.modules |= self._hidden
        self._path, sys.path = sys.path, self._path

    def new_files(self) -> set[Path]:
        """The user's files that were imported since the last call, however they were found."""
        if len(sys.modules) != self._counted:
            self._counted = len(sys.modules)
            self._read.update(f for _, f in self._new_modules() if f and self._is_own(f))
        if len(self._read) == len(self._told):  # as after nearly every move
            return set()
        new, self._told = self._read - self._told, self._read.copy()
        return new

    def load(self, module: str | Path) -> ModuleType:
        """Import a dotted name or a file."""
        being_imported.append(str(module))
        try:
            return import_module(module) if isinstance(module, str) else self._load_file(module)
        finally:
            being_imported.pop()

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if path is None and is_local(name, self._roots):
            return PathFinder.find_spec(name, list(map(str, self._roots)))
        return None

    def _load_file(self, file: Path) -> ModuleType:
        # Its plain name if that is free, which pickles, Numba's cache and spawned processes need.
        name = file.stem.replace(".", "_")
        if name in self._known or name in sys.stdlib_module_names:
            name = f"_arena_bot_{name}"
        if name not in sys.modules:
            loader = SourceFileLoader(name, str(file))
            spec = spec_from_file_location(name, file, loader=loader)
            assert spec
            sys.modules[name] = module = module_from_spec(spec)
            try:
                loader.exec_module(module)
            except BaseException:
                del sys.modules[name]
                raise
        return sys.modules[name]

    def _code(self, loader: SourceFileLoader, name: str) -> CodeType | None:
        file = Path(loader.path).resolve()
        if file not in self._copies and not self._is_own(file):
            return super(SourceFileLoader, loader).get_code(name)
        self._read.add(file)
        # Never bytecode: it can outlive a quick edit, and the fingerprint covers the source.
        source = self._copies.get(file, file)
        return loader.source_to_code(source.read_bytes(), str(source))

    def _is_own(self, file: Path) -> bool:
        return file in self._read or is_users(file, self._folder)

    def _is_users(self, module: object) -> bool:
        file = getattr(module, "__dict__", {}).get("__file__")
        return isinstance(file, str) and not is_library(file) and is_users(Path(file), self._folder)

    def _provides(self, name: str) -> bool:
        places = (root.joinpath(*name.split(".")) for root in self._roots)
        found = any(place.is_dir() or place.with_suffix(".py").is_file() for place in places)
        return found and is_local(name, self._roots)

    def _new_modules(self) -> Iterator[tuple[str, Path | None]]:
        """Each with its file. A folder of the user's with no `__init__.py` has none."""
        for name in sys.modules.keys() - self._known:
            spec = getattr(sys.modules[name], "__dict__", {}).get("__spec__")
            if spec and spec.has_location:
                yield name, Path(getattr(spec.loader, "archive", spec.origin)).resolve()
            elif spec and self._provides(name):
                yield name, None


def _load_ours() -> None:
    """Load what Arena would load later, under names that the user's files are about to take."""
    import bots
    import engine

    for name in (*engine.__all__, *bots.__all__):
        getattr(sys.modules["arena"], name)
    for name in BUILT_IN_BOTS:
        built_in_class(name)
    _ = engine.learn_usual
    engine.Rules.load()
