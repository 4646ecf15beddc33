"""Finding a bot's class, and importing it apart from whatever else a process has loaded."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache, reduce
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from arena.entrants.catalog import BUILT_IN_BOTS, built_in_class, plug_ins
from arena.entrants.files import ARENA_HOME, OUR_CODE
from bots import Bot
from engine import InputError, suggest
from engine.files import missing_file

being_imported: list[str] = []  # the bots whose top-level code is running now


def locate(use: str, folder: Path) -> tuple[str, list[Path]]:
    """An `Entry.target`, and the files that lead to its class. None of them is run."""
    if use.lower() in BUILT_IN_BOTS:
        return use.lower(), []
    module, _, attribute = map(str.strip, (use if ":" in use else _plug_in(use)).rpartition(":"))
    if module.lower().endswith(".py") or "/" in module:
        file = (folder / Path(module.replace("\\", "/")).expanduser()).resolve()
        if not file.is_file():
            raise InputError(missing_file(file))
        return f"{file}:{attribute}", [file]
    top, roots = module.partition(".")[0], [folder]
    if not _is_in(top, roots):
        if not (spec := find_spec(top) if top.isidentifier() and top != "__main__" else None):
            raise InputError(f'no module "{module}". Install it, or name a file: my_bot.py:MyBot.')
        roots = [Path(p).parent for p in spec.submodule_search_locations or [spec.origin or ""]]
    return f"{module}:{attribute}", [] if ARENA_HOME in roots else [*_files_of(module, roots)]


def _plug_in(name: str) -> str:
    if name.endswith(".py"):
        raise InputError(f'name the class too, as in "{name}:MyBot".')
    installed = plug_ins()
    if target := installed.get(name) or {k.lower(): v for k, v in installed.items()}.get(
        name.lower()
    ):
        return target
    hint = suggest(name, [*BUILT_IN_BOTS, *installed])
    raise InputError(f'unknown bot "{name}".{hint} `arena bots` lists them.')


def _files_of(module: str, roots: Sequence[Path]) -> Iterator[Path]:
    """What importing a dotted name runs: each package's `__init__`, and then the module."""
    for part in filter(None, module.split(".")):
        choices = [(root / part / "__init__.py", root / f"{part}.py") for root in roots]
        yield from [file for pair in choices for file in pair if file.is_file()][:1]
        roots = [root / part for root in roots]


def _is_in(top: str, roots: Sequence[Path]) -> bool:
    """Whether an import of this name means one of the user's files."""
    if not top or top == "arena" or top in sys.stdlib_module_names:
        return False
    places = [root / top for root in roots if f"{(root / top).resolve()}/" not in OUR_CODE]
    return any(place.with_suffix(".py").is_file() or any(place.glob("*.py")) for place in places)


class Imports:
    """While this is entered, the process's imports are one bot's.

    The modules in `roots`, or `only` one of them, come before any that is installed, Arena's
    `bots` and `engine` included. `source_of` says where to read a file, if it is the user's.
    """

    def __init__(
        self, roots: Sequence[Path], only: str, source_of: Callable[[str], Path | None]
    ) -> None:
        self._roots, self._source_of = roots, source_of
        tops = [only] if only else [each.stem for root in roots for each in root.glob("*")]
        self._tops = {top for top in tops if _is_in(top, roots)}
        if self._tops & {"bots", "engine"}:
            load_engine()
        self._path = [*sys.path, *map(str, roots)]
        self._modules: dict[str, ModuleType] = {}  # the bot's, while they are put away
        self._in_the_way = self._own_modules()  # now, since in a fork it would copy their pages

    def __enter__(self) -> None:
        self._hidden = {n: sys.modules.pop(n) for n in self._in_the_way if n in sys.modules}
        sys.modules |= self._modules
        self._path, sys.path = sys.path, self._path
        sys.meta_path.insert(0, self)
        SourceFileLoader.get_code = lambda loader, name: self._code(loader, name)  # type: ignore[assignment, arg-type, method-assign]

    def __exit__(self, *error: object) -> None:
        del SourceFileLoader.get_code
        sys.meta_path.remove(self)
        self._modules = {name: sys.modules.pop(name) for name in self._own_modules()}
        sys.modules |= self._hidden
        self._path, sys.path = sys.path, self._path

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [*map(str, self._roots)]) if name in self._tops else None

    def load(self, module: str, attribute: str) -> type[Bot]:
        """A class in a module or a file. This runs the user's code, which may raise anything."""
        being_imported.append(module)
        try:
            loaded = _import_file(Path(module)) if "/" in module else import_module(module)
        finally:
            being_imported.pop()
        attribute = attribute or _only_class(loaded)
        try:
            found: Any = reduce(getattr, attribute.split("."), loaded)
        except AttributeError:
            named = vars(loaded).items()
            classes = [name for name, kind in named if _can_choose(kind) and name != "StaticBot"]
            hint = suggest(attribute, classes) or f" It has: {', '.join(classes) or 'none'}."
            raise InputError(f'{module} has no bot class "{attribute}".{hint}') from None
        if not _can_choose(found):
            raise InputError(
                f"{attribute} must be a class with a method choose(self, view), or a subclass of "
                "Bot with choose_many(self, views)."
            )
        return found  # type: ignore[no-any-return]

    def _code(self, loader: SourceFileLoader, name: str) -> CodeType | None:
        if not (source := self._source_of(loader.path)):
            return super(SourceFileLoader, loader).get_code(name)
        # Never bytecode: it can outlive a quick edit, and would hide that the source is used.
        return loader.source_to_code(source.read_bytes(), str(source))

    def _own_modules(self) -> list[str]:
        """Those that are loaded from one of the user's files, or under the name of one."""
        files = {n: getattr(m, "__dict__", {}).get("__file__") for n, m in [*sys.modules.items()]}
        own = {name for name, file in files.items() if type(file) is str and self._source_of(file)}
        inside = (name for name in files if name.split(".")[0] in self._tops)
        own |= {name for name in inside if _is_in(name.replace(".", "/"), self._roots)}
        return [*own - {"__main__"}]


def _only_class(module: ModuleType) -> str:
    """The one bot class that a file defines, not counting its bases."""
    kinds = {
        v: k for k, v in vars(module).items() if _can_choose(v) and v.__module__ == module.__name__
    }
    names = [name for kind, name in kinds.items() if kinds.keys().isdisjoint(kind.__subclasses__())]
    if len(names) != 1:
        raise InputError(
            f"its file must define one Bot class, and has {', '.join(names) or 'none'}."
        )
    return names[0]


def _can_choose(value: object) -> bool:
    if not isinstance(value, type):
        return False
    is_batched = issubclass(value, Bot) and value.choose_many is not Bot.choose_many
    return is_batched or getattr(value, "choose", Bot.choose) is not Bot.choose


def _import_file(file: Path) -> ModuleType:
    # Its plain name if that is free, which pickles, Numba's cache and spawned processes need.
    name = file.stem.replace(".", "_")
    taken = name in sys.modules and getattr(sys.modules[name], "__file__", None) != str(file)
    name = f"_arena_bot_{name}" if taken or name in sys.stdlib_module_names else name
    if name not in sys.modules:
        spec = spec_from_file_location(name, file, loader=SourceFileLoader(name, str(file)))
        assert spec and spec.loader
        sys.modules[name] = module = module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


@cache
def load_engine() -> None:
    """Load all that a bot may use, before the user's files take its names or it is confined."""
    import bots
    import engine

    for name in (*engine.__all__, *bots.__all__):
        getattr(sys.modules["arena"], name)
    for name in BUILT_IN_BOTS:
        built_in_class(name)
    _ = engine.learn_usual
    engine.Rules.load()
