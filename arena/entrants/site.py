"""Where a bot is made: among the user's own files, or among copies of them.

A bot plays in place while its files are as they were, so all that it reads and writes is where its
author expects. Otherwise its kept files are laid out under a root, at their old absolute paths.
"""

import json
import os
import shutil
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from arena.entrants.catalog import BUILT_IN_BOTS, built_in_class
from arena.entrants.entry import Entry
from arena.entrants.importing import Imports
from arena.entrants.origin import Origin, instantiate, locate
from arena.entrants.program import Program
from arena.entrants.recipe import File
from bots import Bot
from engine import Game, InputError, Lexicon, Rules, Vocabulary


@dataclass(frozen=True)
class Site:
    entry: Entry
    folder: Path  # the working directory
    root: Path | None = None

    @classmethod
    def of(cls, entry: Entry, scratch: Callable[[], Path], touched: Container[Path] = ()) -> "Site":
        """Files that are `touched` are not trusted, whatever they hold just now."""
        recipe = entry.recipe
        folder = Path(recipe.folder)
        changed = [f for f in recipe.files if Path(f.path) in touched or not f.is_at(Path(f.path))]
        if (entry.built_in and not recipe.files) or (
            entry.at_home and not changed and folder.is_dir()
        ):
            return cls(entry, folder)
        # Bots with the same files share one layout, since a sweep may have a large model.
        root = (
            scratch()
            / sha256(repr((recipe.folder, recipe.files, entry.at_home)).encode()).hexdigest()[:12]
        )
        if not root.exists():
            _lay_out(entry, root)
        stays = entry.at_home and folder.is_dir() and all(file.role != "data" for file in changed)
        return cls(entry, folder if stays else _under(root, recipe.folder), root)

    @property
    def watched(self) -> list[Path]:
        """The user's files that the bot may read as they are now."""
        files = self.entry.recipe.files
        if self.root is None:
            return [Path(file.path) for file in files]
        at_home = not self.folder.is_relative_to(self.root)
        return [Path(file.path) for file in files if at_home and file.role == "data"]

    @cached_property
    def imports(self) -> Imports:
        """Enter this around all of a user's bot's code."""
        recipe, root = self.entry.recipe, self.root
        copies = (
            {Path(f.path).resolve(): _under(root, f.path) for f in recipe.files} if root else {}
        )
        return Imports(self._origin.roots if recipe.use else (), self._moved_folder, copies)

    def new_imports(self) -> list[Path]:
        """The user's files, outside its recipe, that the bot has imported since the last call."""
        if not (found := self.imports.new_files()):
            return []
        root = self.root or Path("/")
        found = {Path("/", p.relative_to(root)) if p.is_relative_to(root) else p for p in found}
        return sorted(found - {Path(file.path).resolve() for file in self.entry.recipe.files})

    def check_version(self) -> None:
        """An installed bot is read from its kept copy only where it has the same path."""
        known = {each for file in self.entry.recipe.files for each in (file.path, file.sha256)}
        here = [File.of(path, "source") for path in self._origin.sources if not self._origin.roots]
        if here and here[0].path not in known and any(file.sha256 not in known for file in here):
            raise InputError(f'bot "{self.entry.name}" is installed here in another version.')

    def vocabulary(self, lexicon: Lexicon) -> Vocabulary | None:
        name = self.entry.recipe.vocabulary
        return Vocabulary(self._moved_folder / self._moved(name), lexicon) if name else None

    def build(self, rules: Rules, lexicon: Lexicon, players: int) -> Bot:
        """Make an instance. This runs the user's code, which may do anything."""
        entry = self.entry
        # A copy, so that one instance cannot change another's params.
        params = json.loads(
            json.dumps({key: self._moved(value) for key, value in entry.params.items()})
        )
        if entry.recipe.command:
            command = list(map(self._moved, entry.recipe.command))
            words = known.words if (known := self.vocabulary(lexicon)) else lexicon
            return Program(entry.name, command, params, self.folder, (rules, words))
        for key in BUILT_IN_BOTS[entry.built_in].file_params if entry.built_in else ():
            if isinstance(params.get(key), str):  # it has no folder of its own
                params[key] = str(self._moved_folder / Path(params[key]).expanduser())
        kind = built_in_class(entry.built_in) if entry.built_in else self._origin.load(self.imports)
        bot = instantiate(kind, params)
        if hasattr(bot, "run_start"):
            bot.run_start(Game(rules, lexicon, players).view())
        return bot

    @property
    def _moved_folder(self) -> Path:
        return _under(self.root or Path("/"), self.entry.recipe.folder)

    @cached_property
    def _origin(self) -> Origin:
        recipe = self.entry.recipe
        moved = f"{self.root}{recipe.use}" if self.root and recipe.use[0] == "/" else recipe.use
        return locate(moved, self._moved_folder)

    def _moved(self, value: Any) -> Any:
        """An absolute path to one of the bot's files leads to the copy."""
        if not (self.root and isinstance(value, str) and value.startswith(("/", "~/"))):
            return value
        path = os.path.expanduser(value)
        is_kept = path in self.entry.recipe.named or any(
            path == f.path for f in self.entry.recipe.files
        )
        return str(_under(self.root, path)) if is_kept else value


def _under(root: Path, path: str) -> Path:
    return root / os.path.normpath(f"/{path}").lstrip("/")


def _lay_out(entry: Entry, root: Path) -> None:
    _under(root, entry.recipe.folder).mkdir(parents=True)
    for file in entry.recipe.files:
        (copy := _under(root, file.path)).parent.mkdir(parents=True, exist_ok=True)
        try:
            shutil.copyfile(file.find(entry.kept_in), copy)
        except InputError as error:
            raise InputError(f'bot "{entry.name}": {error}') from None
        copy.chmod(0o755 if file.executable else 0o644)
    if not entry.at_home:
        return
    # Whatever else is beside its files stays within reach, but a folder of `files` is complete.
    listed = [_under(root, os.path.join(entry.recipe.folder, name)) for name in entry.recipe.named]
    for folder in [root, *filter(Path.is_dir, root.rglob("*"))]:
        if not any(map(folder.is_relative_to, listed)):
            with suppress(OSError):
                for other in Path("/", folder.relative_to(root)).iterdir():
                    with suppress(FileExistsError):
                        (folder / other.name).symlink_to(other)
