"""A checked config, with its rules, word list and bots resolved."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from arena.config._bots import resolve_bots
from arena.config._entry import Entry
from arena.config._model import ConfigFile, SprtFile
from engine._lexicon import Lexicon
from engine._reading.document import Document
from engine._rules import BUILT_IN, Rules
from engine.errors import InputError, _suggest

SPRT_CAP = 40_000
MAX_TABLES = 200_000

ConfigSource = str | os.PathLike[str] | Mapping[str, Any]
_T = TypeVar("_T")


@dataclass(frozen=True)
class Config:
    settings: ConfigFile  # with every default filled in; its bots are in `entries`
    folder: Path
    rules: Rules
    lexicon: Lexicon
    entries: tuple[Entry, ...]
    document: Document
    items: Mapping[str, int]  # which item of `bots` each name came from

    @property
    def swept(self) -> bool:
        return len(set(self.items.values())) < len(self.items)

    def to_dict(self) -> dict[str, Any]:
        """A config that resolves to this one, given the same folder."""
        return self.settings.model_dump() | {"bots": [entry.to_dict() for entry in self.entries]}

    def bot_error(self, name: str, problem: str) -> InputError:
        key = "params" if "param" in problem else "use"
        return self.document.error(["bots", self.items[name], key], f'bot "{name}": {problem}')


def load_config(source: ConfigSource, overrides: Mapping[str, Any] | None = None) -> Config:
    """Read a file or a dict. `overrides` are the command line's options; None means not given."""
    if isinstance(source, Mapping):
        return resolve(Document("config", dict(source)), Path.cwd(), overrides, "run")
    path = Path(source).expanduser()
    if (path / "manifest.json").is_file():
        raise InputError(f"{path} is a run, not a config. `arena resume {path}` continues it.")
    return resolve(Document.read(path), path.parent.resolve(), overrides, path.stem)


def resolve(
    document: Document,
    folder: Path,
    overrides: Mapping[str, Any] | None,
    name: str,
    stored: Callable[[], tuple[Rules, Lexicon]] | None = None,
) -> Config:
    """Check a config. `stored` stands in for a rule file or word list that no longer exists."""
    options = Document("options", {k: v for k, v in (overrides or {}).items() if v is not None})
    file = _with_options(document, options)

    def at(key: str, load: Callable[[], _T]) -> _T:
        try:
            return load()
        except InputError as error:
            raise (options if key in options.data else document).error([key], str(error)) from None

    words = _source(file.lexicon, ["enable"], folder)
    lexicon = stored()[1] if stored and _gone(words) else at("lexicon", lambda: Lexicon.load(words))
    game = _source(file.rules, list(BUILT_IN), folder)
    rules = (
        stored()[0] if stored and _gone(game) else at("rules", lambda: Rules.load(game, lexicon))
    )
    given = file.model_fields_set
    players = file.players if "players" in given else rules.players[0]
    at("players", lambda: rules._check_players(players))

    by_item = resolve_bots(document, file, folder)
    sequential = file.format == "sprt"
    settings = file.model_copy(
        update={
            "name": file.name or name,
            "games": SPRT_CAP if sequential and "games" not in given else file.games,
            "players": players,
            "candidates": _candidates(document, file, by_item),
            "sprt": file.sprt or (SprtFile() if sequential else None),
            "bots": [],
        }
    )
    entries = tuple(entry for group in by_item.values() for entry in group)
    _check_format(document, settings, len(entries))
    items = {entry.name: index for index, group in by_item.items() for entry in group}
    return Config(settings, folder, rules, lexicon, entries, document, items)


def _with_options(document: Document, options: Document) -> ConfigFile:
    file = document.validate(ConfigFile)
    chosen = options.validate(ConfigFile)
    update = {key: getattr(chosen, key) for key in chosen.model_fields_set}
    for key, names in (("rules", BUILT_IN), ("lexicon", ("enable",))):
        if key in update and update[key].lower() not in names:
            update[key] = str(Path(update[key]).expanduser().absolute())
    if update.get("backend") == "local":
        update.setdefault("address", None)
    elif "address" in update:
        update.setdefault("backend", "ray")
    file = file.model_copy(update=update)
    if file.address and file.backend != "ray":
        where = options if "address" in options.data else document
        raise where.error(["address"], "an address is for the ray backend. Drop one of the two.")
    return file


def _source(written: str, names: list[str], folder: Path) -> str | Path:
    return written.lower() if written.lower() in names else folder / Path(written).expanduser()


def _gone(source: str | Path) -> bool:
    return isinstance(source, Path) and not source.exists()


def _candidates(document: Document, file: ConfigFile, by_item: dict[int, list[Entry]]) -> list[str]:
    if file.format != "gauntlet":
        if file.candidates:
            raise document.error(["candidates"], "`candidates` goes with `format: gauntlet`.")
        return []
    if not file.candidates:
        return [entry.name for entry in by_item.get(0, [])]
    # A sweep's own name stands for all of its bots.
    known = {file.bots[i].name.lower(): [e.name for e in group] for i, group in by_item.items()}
    known |= {entry.name.lower(): [entry.name] for group in by_item.values() for entry in group}
    for index, name in enumerate(file.candidates):
        if name.lower() not in known:
            problem = f'the candidate "{name}" is not among the bots.{_suggest(name, known)}'
            raise document.error(["candidates", index], problem)
    return list(dict.fromkeys(each for name in file.candidates for each in known[name.lower()]))


def _check_format(document: Document, settings: ConfigFile, bots: int) -> None:
    players, field = settings.players, bots - len(settings.candidates)
    tables = len(settings.candidates) * math.comb(field, players - 1) or math.comb(bots, players)
    if not bots:
        raise document.error(["bots"], "`bots` is missing or empty. Try `bots: [sharp, better]`.")
    if settings.sprt and settings.format != "sprt":
        raise document.error(["sprt"], "`sprt` goes with `format: sprt`.")
    if settings.format == "self_play":
        if bots != 1:
            raise document.error(["bots"], f"self_play takes one bot, not {bots}.")
    elif settings.sprt:
        if bots != 2 or players != 2:
            where = "bots" if bots != 2 else "players"
            raise document.error([where], "sprt takes exactly two bots at two seats.")
        if settings.sprt.elo0 >= settings.sprt.elo1:
            raise document.error(["sprt", "elo0"], "elo0 must be below elo1.")
    elif bots < players:
        hint = "Add one (a bot may appear again under another name), or use `format: self_play`."
        raise document.error(["bots"], f"{players} seats need {players} bots, not {bots}. {hint}")
    elif field < players - 1:
        problem = f"a gauntlet needs {players - 1} or more bots that are not candidates."
        raise document.error(["candidates"], problem)
    elif tables > MAX_TABLES:
        raise document.error(["bots"], f"more than the limit of {MAX_TABLES:,} sets of bots meet.")
