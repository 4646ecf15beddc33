"""A checked config, with its rules, word list and bots resolved."""

import os
import platform
import secrets
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import chdir
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol, TypeVar

from arena import __version__
from arena.entrants import Entry
from arena.plan.bots import resolve_bots
from arena.plan.formats import FORMATS, SprtBounds
from arena.plan.keys import ConfigFile
from arena.plan.manifest import (
    FORMAT_VERSION,
    BotSettings,
    Manifest,
    Place,
    Settings,
    Test,
    WordList,
    is_run,
)
from arena.plan.ranges import Range, ranges_of
from arena.plan.timing import GAME_CLOCK, check_needless
from arena.stats import deals_to_connect
from arena.system import command_line
from engine import BUILT_IN, Book, InputError, Lexicon, Rules, check_players, suggest
from engine.files import Document, Misfit

ConfigSource = str | os.PathLike[str] | Mapping[str, Any]
_T = TypeVar("_T")
# A manifest has these only where they differ from this.
_LATER_KEYS: dict[str, object] = {
    "luck": None,
    "contest": False,
    "positions": "",
    "find": "order",
    "deals": "shared",
    "anchors": {},
}


class Stored(Protocol):
    @property
    def rules(self) -> Rules: ...
    @property
    def lexicon(self) -> Lexicon: ...
    @property
    def book(self) -> Book: ...


@dataclass(frozen=True)
class Config:
    settings: Settings
    folder: Path
    rules: Rules
    lexicon: Lexicon
    book: Book
    entries: tuple[Entry, ...]
    document: Document
    items: Mapping[str, int]  # which item of `bots` each name came from
    ranges: Mapping[str, dict[str, Range]]  # of the bots that have a `tune`
    given: Collection[str]  # the keys that were not left to their defaults
    bounds: SprtBounds | None = None  # its `sprt`, which with another format is for `arena test`
    test: Test | None = None
    set_aside: Mapping[str, str] = field(default_factory=dict)  # bots that cannot play, and why

    def manifest(self, run: Path) -> Manifest:
        """For a new run of this config in that folder."""
        lexicon = self.lexicon
        named = self.items.keys() & {bot.name for bot in self.entries if bot.use[-1:] != ":"}
        manifest = Manifest(
            format_version=FORMAT_VERSION,
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            config=self.settings,
            folder=os.path.relpath(self.folder, run.resolve()),
            original_folder=str(self.folder),
            rules=self.rules.to_dict(),
            rules_hash=self.rules.hash,
            lexicon=WordList(name=lexicon.name, hash=lexicon.hash, words=len(lexicon)),
            fingerprints={entry.name: entry.fingerprint for entry in self.entries},
            entries={entry.name: entry for entry in self.entries},
            swept=len({self.items[name] for name in named}) < len(named),
            versions=_versions(),
        )
        if self.book:
            manifest.positions_hash = self.book.hash
        if self.test:
            manifest.test = self.test
        if self.settings.contest:
            manifest.set_aside = dict(self.set_aside)
        return manifest

    def with_settings(self, **changes: Any) -> "Config":
        return replace(self, settings=self.settings.model_copy(update=changes))

    def between(self, *entries: Entry) -> "Config":
        """The same match with other bots."""
        return replace(self.with_settings(bots=list(map(BotSettings.of, entries))), entries=entries)

    def with_bots(self, change: Callable[[Entry], Entry]) -> "Config":
        return replace(self, entries=tuple(map(change, self.entries)))

    def bot_error(self, name: str, problem: str) -> InputError:
        key = "params" if "param" in problem else "vocabulary" if "word list" in problem else "use"
        return self.document.error(["bots", self.items[name], key], f'bot "{name}": {problem}')


@cache
def _versions() -> dict[str, str]:
    libraries = {n: version(n) for n in ("numba", "numpy", "pyarrow", "ray") if find_spec(n)}
    return {"arena": __version__, "python": platform.python_version(), **libraries}


def place_of(options: Mapping[str, Any]) -> Place:
    """Check the options `backend`, `workers` and `address`. None means not given."""
    file = _with_options(Document("options", {}), _given(options))
    return Place(file.backend, file.workers, file.address)


def place_for_errands(workers: object, address: str | None) -> Place:
    """This machine's cores with no wait for Ray, unless a cluster is named."""
    return place_of(
        {"backend": None if address else "local", "workers": workers, "address": address}
    )


def _given(options: Mapping[str, Any] | None) -> Document:
    return Document("options", {k: v for k, v in (options or {}).items() if v is not None})


def load_config(
    source: ConfigSource, overrides: Mapping[str, Any] | None = None, is_test: bool = False
) -> Config:
    """Read a file or a dict. `overrides` are the command line's options; None means not given."""
    if isinstance(source, Mapping):
        return resolve_config(Document("config", dict(source)), Path.cwd(), overrides, "run")
    path = Path(source).expanduser()
    if is_run(path):
        raise InputError(
            f"{path} is a run, not a config. `{command_line('resume', path)}` continues it."
        )
    return resolve_config(
        Document.read(path), path.parent.resolve(), overrides, path.stem, is_test=is_test
    )


def resolve_config(
    document: Document,
    folder: Path,
    overrides: Mapping[str, Any] | None,
    name: str,
    stored: Stored | None = None,
    bots: Sequence[Entry] = (),
    is_test: bool = False,
) -> Config:
    """Check a config. `stored` stands in for a rule file or word list that no longer exists and
    for the start positions, and `bots` for the config's list."""
    options = _given(overrides)
    file = _with_options(document, options)

    def at(key: str, load: Callable[[], _T]) -> _T:
        try:
            return load()
        except InputError as error:
            raise (options if key in options.data else document).error([key], str(error)) from None

    if isinstance(written := file.rules, dict):  # a run has them whole, and needs no such file
        file = file.model_copy(update={"rules": "(given in the config)"})
    named, game = (
        _source(file.lexicon, ["enable"], folder),
        _source(file.rules, list(BUILT_IN), folder),
    )
    words = stored.lexicon if stored and _gone(named) else named
    if isinstance(words, Path) and not words.is_file():  # or derived tiles would take the blame
        at("lexicon", lambda: Lexicon.load(words))
    if isinstance(written, dict):
        with chdir(folder):  # for `extends`
            rules = at("rules", lambda: Rules.from_dict(written, words))
    else:
        rules = (
            stored.rules if stored and _gone(game) else at("rules", lambda: Rules.load(game, words))
        )
    lexicon = at("lexicon", lambda: Lexicon.load(words, rules.alphabet))
    given = file.model_fields_set
    book = stored.book if stored else Book()
    if file.positions and not stored:
        book = at("positions", lambda: Book.load(folder / Path(file.positions).expanduser(), rules))
    players = file.players if "players" in given else book.players if book else rules.players[0]
    if book and book.players != players:
        raise document.error(
            ["players"], f"the positions have {book.players} seats, not {players}."
        )
    at("players", lambda: check_players(rules, players))

    by_item, unfit = (
        ({n: [bot] for n, bot in enumerate(bots)}, {})
        if bots
        else resolve_bots(document, file, folder)
    )
    set_aside = {name: why for name, (_, why) in unfit.items()}
    entries = tuple(entry for group in by_item.values() for entry in group)
    kind = FORMATS[file.format]
    games = file.games or kind.default_games
    if kind.default_sprt and book:  # the test takes its pairs to be independent
        games = min(games, 2 * len(book))
    filled_in = {
        "name": file.name or name,
        "games": games,
        "players": players,
        "bots": list(map(BotSettings.of, entries)),
        "candidates": _candidates(document, file, by_item)
        if kind.has_candidates
        else file.candidates,
        "sprt": file.sprt or kind.default_sprt,
    }
    if not kind.default_sprt and (is_test or "format" in given):  # or the format was forgotten
        filled_in["sprt"] = None
    if file.contest and "seed" not in given:
        filled_in["seed"] = secrets.randbits(63)
    if file.game_time and "move_time" not in given:
        filled_in["move_time"] = None
    if file.anchors:
        filled_in["anchors"] = _anchors(document, file, entries)
    if kind.has_rounds:
        filled_in["deals"] = "fresh"
    if file.luck:
        filled_in["luck"] = file.luck.model_dump(exclude_none=True) or True
    _check_rounds(document, file, len(entries), players, games)
    keys = {
        key: value for key, value in file if key not in _LATER_KEYS or value != _LATER_KEYS[key]
    }
    keys = {
        key: value for key, value in keys.items() if key not in GAME_CLOCK
    }  # each bot has its own
    settings = Settings.model_validate(keys | filled_in)
    try:
        settings.tournament().check()
        if not (file.game_time or any(entry.clock for entry in entries)):
            check_needless(file)
    except Misfit as error:
        raise document.error([error.key], f"{error}{set_aside_lines(set_aside)}") from None
    items = {entry.name: index for index, group in by_item.items() for entry in group}
    items |= {name: index for name, (index, _) in unfit.items()}
    ranges = {by_item[n][0].name: ranges_of(bot) for n, bot in enumerate(file.bots) if bot.tune}
    made_of = (folder, rules, lexicon, book, entries)
    return Config(
        settings, *made_of, document, items, ranges, given, file.sprt, set_aside=set_aside
    )


def set_aside_lines(set_aside: Mapping[str, str]) -> str:
    return "".join(f'\nSet aside "{name}": {why}' for name, why in set_aside.items())


def _with_options(document: Document, options: Document) -> ConfigFile:
    file = document.validate(ConfigFile)
    chosen = options.validate(ConfigFile)
    update = {key: getattr(chosen, key) for key in chosen.model_fields_set}
    for key, names in (("rules", BUILT_IN), ("lexicon", ("enable",))):
        if isinstance(update.get(key), str) and update[key].lower() not in names:
            update[key] = str(Path(update[key]).expanduser().absolute())
    if file.luck and chosen.luck and not chosen.luck.effort:
        del update["luck"]  # the flag keeps the file's effort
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
    if not file.candidates:
        return [entry.name for entry in by_item.get(0, [])]
    # A sweep's own name stands for all of its bots.
    known = {file.bots[i].name.lower(): [e.name for e in group] for i, group in by_item.items()}
    known |= {entry.name.lower(): [entry.name] for group in by_item.values() for entry in group}
    for index, name in enumerate(file.candidates):
        if name.lower() not in known:
            problem = f'the candidate "{name}" is not among the bots.{suggest(name, known)}'
            raise document.error(["candidates", index], problem)
    return list(dict.fromkeys(each for name in file.candidates for each in known[name.lower()]))


def _anchors(document: Document, file: ConfigFile, entries: Sequence[Entry]) -> dict[str, float]:
    known = {entry.name.lower(): entry.name for entry in entries}
    for name in file.anchors:
        if name.lower() not in known:
            problem = f'the anchor "{name}" is not among the bots.{suggest(name, known.values())}'
            raise document.error(["anchors", name], problem)
    return {known[name.lower()]: elo for name, elo in file.anchors.items()}


def _check_rounds(document: Document, file: ConfigFile, bots: int, seats: int, games: int) -> None:
    if not FORMATS[file.format].has_rounds:
        if file.find != "order":
            raise document.error(["find"], "`find` goes with `format: adaptive`.")
    elif file.deals == "shared" and "deals" in file.model_fields_set:
        raise document.error(["deals"], "adaptive pairing always has fresh deals. Remove `deals`.")
    elif games < (fewest := seats * deals_to_connect(bots, seats)):
        problem = (
            f"here `games` counts all tables together, and {bots} bots need at least {fewest}."
        )
        raise document.error(["games"], problem)
