"""Where a bot is made: among the user's own files, or among copies of them.

A bot plays in place while its files are as they were, so all that it reads and writes is where its
author expects. Otherwise its files are laid out under a root, at their old absolute paths.
"""

import inspect
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from arena.entrants.catalog import BUILT_IN_BOTS, built_in_class
from arena.entrants.entry import Entry
from arena.entrants.files import KEPT_MEGABYTES, is_library, is_users, signature
from arena.entrants.importing import Imports
from arena.entrants.journal import Access, Journal, Kind, watching
from bots import Bot
from engine import Game, InputError, Lexicon, Rules, Vocabulary, suggest


class Site:
    def __init__(
        self, entry: Entry, scratch: Callable[[], Path] = Path, journal: Journal | None = None
    ) -> None:
        """Any copies go under `scratch`, and the files that the bot opens in the `journal`."""
        self.entry, self._journal, self.root = entry, journal, ""
        self._noted: set[tuple[Kind, str]] = set()
        self._is_alone = entry.alone or entry.sealed
        is_away = entry.borrowed or self._is_alone or not os.path.isdir(entry.folder)
        if (is_away or entry.edited) and (entry.files or not entry.built_in):
            # Bots with the same files share one layout, since a sweep may have a large model.
            layout = repr((entry.folder, entry.files, entry.borrowed, self._is_alone))
            self.root = f"{scratch()}/{sha256(layout.encode()).hexdigest()[:12]}"
            if not os.path.exists(self.root):
                self._lay_out()
        # Code is imported from its copy wherever the bot works, but data is opened by its path.
        stays = not is_away and entry.is_python and all(p.endswith(".py") for p in entry.edited)
        self.folder = Path(entry.folder, entry.home) if stays else self._moved(entry.home)
        self._module, _, self._attribute = entry.target.rpartition(":")
        self._package = ""  # its own, which is the user's even if it is installed
        self._imports = self._own_imports() if entry.is_python and not entry.sealed else None

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Around all of a user's bot's code: its folder and imports, and a watch on its files."""
        if not self._imports:
            yield
            return
        with chdir(self.folder), self._imports, watching(self.note):
            sys.meta_path.append(self)
            try:
                yield
            finally:
                sys.meta_path.remove(self)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        """As the last finder. On a cluster, a missing module may be one that is yet to be sent."""
        for folder in path or sys.path if self.entry.alone else ():
            place = os.path.abspath(os.path.join(folder, name.rpartition(".")[2]))
            self.note("read", f"{place}.py")
            self.note("read", f"{place}/*.py")

    def note(self, kind: Kind, path: str) -> None:
        if (kind, path) not in self._noted:
            self._noted.add((kind, path))
            if self._journal and self._is_own(original := self._original(path)):
                signed = [*signature(path)]
                self._journal.add(Access(self.entry.name, kind, original, original != path, signed))

    def vocabulary(self, lexicon: Lexicon) -> Vocabulary | None:
        with watching(None):  # it may be a guest's in another's process
            name = self.entry.vocabulary
            return Vocabulary(self._moved(name), lexicon) if name else None

    def bot_class(self) -> type[Bot]:
        if not self._imports:  # a sealed bot is no built-in, and so is never loaded here
            return built_in_class(self.entry.built_in)  # type: ignore[no-any-return]
        module = str(self._moved(self._module)) if "/" in self._module else self._module
        return self._imports.load(module, self._attribute)

    @property
    def params(self) -> dict[str, Any]:
        return dict(self._redirected(self.entry.params))

    @property
    def command(self) -> list[str]:
        first, *rest = self.entry.command
        own = (
            f.path for f in self.entry.files if "/" not in first and f.path == shutil.which(first)
        )
        return list(self._redirected([next(own, first), *rest]))

    def build(self, rules: Rules, lexicon: Lexicon, players: int) -> Bot:
        """Make an instance here. This runs the user's code, which may do anything."""
        entry, params = self.entry, self.params
        for key in BUILT_IN_BOTS[entry.built_in].file_params if entry.built_in else ():
            if isinstance(entry.params.get(key), str):  # it has no folder of its own
                params[key] = str(self._moved(os.path.expanduser(entry.params[key])))
        with watching(self.note if entry.is_python else None):
            bot = _instantiate(self.bot_class(), params)
            if hasattr(bot, "run_start"):
                bot.run_start(Game(rules, lexicon, players).view())
        return bot

    def _own_imports(self) -> Imports:
        folder, source, top = Path(self.entry.folder), self.entry.source, ""
        roots = [Path(self._module).parent, folder] if "/" in self._module else [folder]
        if source and "/" not in self._module:
            depth = self._module.count(".") + source.path.endswith("/__init__.py")
            if (root := Path(source.path).parents[depth]) != folder:
                roots, top = [root], self._module.partition(".")[0]
                self._package = str(root / top)
        return Imports([*map(self._moved, roots)], top, self._source_of)

    def _source_of(self, path: str) -> Path | None:
        if not self._is_own(original := self._original(path := os.path.abspath(path))):
            return None
        return self._moved(original) if original in self.entry.edited else Path(path)

    def _is_own(self, path: str) -> bool:
        is_inside = self._package and path.startswith((f"{self._package}/", f"{self._package}."))
        return "/__pycache__/" not in path if is_inside else is_users(path, self.entry.folder)

    def _moved(self, path: str | Path) -> Path:
        return Path(self.root + os.path.normpath(os.path.join(self.entry.folder, path)))

    def _original(self, path: str) -> str:
        return path.removeprefix(self.root) if path.startswith(f"{self.root}/") else path

    def _redirected(self, value: Any) -> Any:
        """A copy of params or a command, with absolute paths to its files leading to the copies."""
        paths = {file.path for file in self.entry.files if file.is_input} | {*self.entry.listed}

        def redirect(word: re.Match[str]) -> str:
            path = os.path.expanduser(word[0])
            return self.root + path if self.root and path in paths else word[0]

        def inside(item: Any) -> Any:
            if isinstance(item, dict):
                return {key: inside(each) for key, each in item.items()}
            if not isinstance(item, str):
                return [*map(inside, item)] if isinstance(item, list) else item
            whole = os.path.expanduser(item) in paths
            return re.sub(r"^~?/.*" if whole else r"(?<![^\s='\"])~?/[^\s'\";|&]+", redirect, item)

        return inside(value)

    def _lay_out(self) -> None:
        entry = self.entry
        self._moved(entry.home).mkdir(parents=True)
        for file in entry.files:
            (place := self._moved(file.path)).parent.mkdir(parents=True, exist_ok=True)
            if file.is_input and (file.kept or entry.sealed):
                file.copy_to(place, entry.kept_in)
            elif file.is_input:
                place.symlink_to(file.find(entry.kept_in))
            elif entry.borrowed and not self._is_alone and file.role == "written":
                with suppress(OSError):  # a copy, or it would write in its successor's cache
                    if os.path.getsize(file.path) <= KEPT_MEGABYTES << 20:
                        shutil.copyfile(file.path, place)
        # Arena cannot see all that a bot needs, so whatever else is there stays within reach.
        listed = [*map(self._moved, entry.listed)]
        outputs = {file.path for file in entry.files if entry.borrowed or file.role == "made"}
        for folder, _, _ in [] if entry.sealed else [*os.walk(self.root)]:
            original = folder.removeprefix(self.root) or "/"
            if entry.alone and not is_library(f"{original}/"):
                continue
            is_whole = any(map(Path(folder).is_relative_to, listed))
            for other in Path(original).glob(".*" if is_whole else "*"):
                if str(other) not in outputs:
                    with suppress(FileExistsError):
                        Path(folder, other.name).symlink_to(other)


def _instantiate(bot_class: type[Bot], params: Mapping[str, Any]) -> Bot:
    """Call the class, after checking that it takes these params."""
    takes = inspect.signature(bot_class)
    known = takes.parameters
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in known.values()):
        for name in params:
            if name not in known:
                hint = suggest(name, known) or f" It takes: {', '.join(known) or 'none'}."
                raise InputError(f'unknown param "{name}".{hint}')
    try:
        takes.bind(**params)
    except TypeError as error:
        raise InputError(f"{error}. Add it under `params`.") from None
    return bot_class(**params)
