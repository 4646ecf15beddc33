"""From a config's `bots` to entries: names, sweeps, files and fingerprints."""

import json
import math
import re
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from arena.entrants import BUILT_IN_BOTS, Entry, locate
from arena.plan.kept import kept_bot
from arena.plan.keys import BotFile, ConfigFile
from arena.plan.patterns import MAX_BOTS, check_links, is_pattern, matches
from arena.plan.ranges import ranges_of, starts
from arena.plan.timing import timing_of
from arena.system import printable
from engine import InputError, suggest
from engine.files import Document, Misfit, missing_file

MAX_NAME = 80


class Resolved(NamedTuple):
    entries: dict[int, list[Entry]]  # that each item of the list stands for
    unfit: dict[str, tuple[int, str]]  # files that a pattern matched in vain: its item, and why


def resolve_bots(document: Document, file: ConfigFile, folder: Path) -> Resolved:
    resolved = Resolved({index: [] for index in range(len(file.bots))}, {})
    names: set[str] = set()

    def add(index: int, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if entry.name.lower() in names:
                raise Misfit("name", f'duplicate name "{entry.name}". Give each its own `name`.')
            names.add(entry.name.lower())
            sealed = entry.sealed or (file.contest and not entry.built_in)
            resolved.entries[index].append(replace(entry, sealed=sealed))

    def add_matches(index: int, bot: BotFile) -> None:
        if bot.name or bot.tune or bot.command:
            raise Misfit("use", "a pattern takes no `name`, `tune` or `command`.")
        for match in matches(_home_expanded(bot.use), folder):
            own = [match.own] * match.has_folder
            one = bot.model_copy(update={"name": match.name, "use": match.use})
            try:
                if file.contest:
                    check_links(folder / match.own)
                made = _entries(one.model_copy(update={"files": own + bot.files}), file, folder)
                add(index, (replace(entry, home="".join(own)) for entry in made))
            except (Misfit, InputError) as error:
                name = match.own if match.name.lower() in names else match.name
                resolved.unfit[printable(name)] = index, str(error)

    # Patterns come last, so that no stranger's file takes the name of one of the config's own.
    patterns = {n for n, bot in enumerate(file.bots) if is_pattern(bot.use, folder)}
    for index, bot in sorted(enumerate(file.bots), key=lambda item: item[0] in patterns):
        try:
            if index in patterns:
                add_matches(index, bot)
            else:
                add(index, _entries(bot, file, folder))
            if len(names) > MAX_BOTS:
                raise Misfit("name", f"more than the limit of {MAX_BOTS} bots.")
        except (Misfit, InputError) as error:
            key = error.key if isinstance(error, Misfit) else "use"
            raise document.error(["bots", index, key], str(error)) from None
    return resolved


def _entries(bot: BotFile, file: ConfigFile, folder: Path) -> Iterator[Entry]:
    if bot.use and bot.command:
        raise Misfit("command", "a bot has either `use` or `command`, not both.")
    if not (bot.use or bot.command or bot.name):
        raise Misfit("use", "a bot needs `use` or `command`, as in {name: mine, use: sharp}.")
    use = "" if bot.command else _home_expanded(bot.use or bot.name)
    files = list(map(_home_expanded, bot.files))
    try:
        kept = kept_bot(use, folder)
        target = locate(use, folder)[0] if use and not kept else ""
    except InputError as error:
        raise Misfit("use" if bot.use else "name", str(error)) from None
    if kept and (key := "files" if files else "vocabulary" if bot.vocabulary else ""):
        raise Misfit(key, f"a bot from a run brings its own `{key}`. Remove this.")
    if vocabulary := _home_expanded(bot.vocabulary):
        if not (folder / vocabulary).is_file():
            raise Misfit("vocabulary", missing_file(folder / vocabulary))
        files.append(vocabulary)
    if bot.command:
        _check_program(bot.command[0], folder)
    timing = timing_of(bot, file, kept)
    built_in = target if target in BUILT_IN_BOTS else ""
    default_name = built_in or use.rpartition(":")[2].strip() or Path([use, *bot.command][-1]).stem
    file_params = BUILT_IN_BOTS[built_in].file_params if built_in else ()
    made = cache(
        lambda listed: Entry.of("", folder, use, bot.command, listed, vocabulary=vocabulary)
    )
    given = bot.params | starts(ranges_of(bot), (kept.params if kept else {}) | bot.params)
    for swept in _combinations(bot):
        name, params = _name(bot.name or default_name, swept), _storable(given | swept)
        named = [params[key] for key in file_params if isinstance(params.get(key), str)]
        try:
            entry = kept or made(tuple(dict.fromkeys(files + list(map(_home_expanded, named)))))
            yield replace(
                entry.naming(params),
                name=name,
                params=entry.params | params,
                move_time=timing.move_time,
                clock=timing.clock,
                resources=bot.resources or entry.resources,
            )
        except InputError as error:
            raise Misfit("files" if bot.files else "params", str(error)) from None


def _home_expanded(path: str) -> str:
    return str(Path(path).expanduser()) if path.startswith("~/") else path


def _check_program(program: str, folder: Path) -> None:
    if not shutil.which(folder / program if "/" in program else program):
        beside = (folder / program).is_file()
        hint = f" Make it executable and write ./{program.removeprefix('./')}." if beside else ""
        raise Misfit("command", f'the program "{program}" was not found.{hint}')


def _combinations(bot: BotFile) -> Iterator[dict[str, Any]]:
    for key, values in bot.sweep.items():
        if not isinstance(values, list) or not values:
            raise Misfit("sweep", f'list the values to try for "{key}", such as [2, 3, 5].')
        if key in bot.params:
            raise Misfit("sweep", f'"{key}" is in both `params` and `sweep`. Keep one.')
    if (count := math.prod(map(len, bot.sweep.values()))) > MAX_BOTS:
        raise Misfit(
            "sweep",
            f"the sweep makes {count:,} bots, over the limit of {MAX_BOTS}. Try `arena tune`.",
        )
    return (dict(zip(bot.sweep, values, strict=True)) for values in product(*bot.sweep.values()))


def _name(template: str, swept: dict[str, Any]) -> str:
    name = template
    if swept:
        marks = re.findall(r"\{(\w+)\}", template)
        for mark in marks:
            if mark not in swept:
                raise Misfit("name", f"{{{mark}}} is not in the sweep.{suggest(mark, swept)}")
        name = re.sub(r"\{(\w+)\}", lambda mark: str(swept[mark[1]]), template)
        name += "".join(f"-{key}{value}" for key, value in swept.items() if key not in marks)
    name = " ".join(name.split())
    if len(name) > MAX_NAME or not name.isprintable():
        raise Misfit("name", f"a name is at most {MAX_NAME} printable characters: {name[:90]!r}.")
    return name


def _storable(params: dict[str, Any]) -> dict[str, Any]:
    try:
        stored: dict[str, Any] = json.loads(json.dumps(params, allow_nan=False))
    except (TypeError, ValueError) as error:
        raise Misfit("params", f"params must be finite, plain data: {error}.") from None
    return stored
