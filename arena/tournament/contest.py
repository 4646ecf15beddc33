"""A contest's field: taking in its entries, and setting aside those that cannot play."""

import logging
import re
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from queue import SimpleQueue

from arena.entrants import Entry
from arena.plan import Config, difference, set_aside_lines
from arena.runner import Prober
from arena.store import StoredRun
from arena.system import core_count, printable
from arena.tournament.vetting import Vetting
from engine import InputError
from engine.files import Misfit

KEEPS_FORFEITING = "it keeps forfeiting"

_log = logging.getLogger("arena")


def admitted(config: Config, into: StoredRun | None, debug: bool) -> Config:
    """Each entry under the name of its version, if it can play."""
    set_aside, entries = dict(config.set_aside), dict[str, Entry]()
    taken = {entry.name for entry in config.entries}
    for entry, found in zip(config.entries, _vetted(config, into, debug), strict=True):
        if isinstance(found, InputError):
            set_aside[entry.name] = str(found)
            continue
        bot, name = found
        if into and (not name or (name != bot.name and name in taken)):
            names = (bot.name if n == 1 else f"{bot.name} v{n}" for n in count(1))
            used = into.manifest.entries.keys() | (taken - {bot.name})
            name = next(each for each in names if each not in used)
            if was := into.manifest.entries.get(bot.name):
                how = difference(was, bot) or "it no longer makes its stored moves"
                _log.warning(
                    "%s", printable(f'"{bot.name}" has changed, and is now "{name}": {how}.')
                )
        taken.add(name := name or bot.name)
        if into and (why := into.manifest.set_aside.get(name, "")).startswith(KEEPS_FORFEITING):
            set_aside[name] = why
        else:
            entries[entry.name] = replace(bot, name=name)
    return _with_field(config, entries, set_aside)


def without(config: Config, name: str, why: str) -> Config:
    entries = {entry.name: entry for entry in config.entries if entry.name != name}
    return _with_field(config, entries, {**config.set_aside, name: why})


def _vetted(
    config: Config, into: StoredRun | None, debug: bool
) -> Iterator[tuple[Entry, str] | InputError]:
    """Each entry, with the name under which the run has it already. Sandboxes are slow to start,
    and cannot disturb each other, so several are tried at a time."""
    probers, free = [Prober() for _ in range(1 if debug else core_count())], SimpleQueue[Prober]()
    for prober in probers:
        free.put(prober)

    def vet(entry: Entry) -> tuple[Entry, str] | InputError:
        vetting = Vetting(config, prober := free.get(), debug, into, may_change=True)
        try:
            bot = vetting.vetted(entry)
            if entry.kept_as and into and entry.kept_in == into.folder:
                return bot, entry.name
            version = re.compile(rf"{re.escape(entry.name)}( v\d+)?")
            known = filter(version.fullmatch, into.manifest.entries) if into else ()
            return bot, next((n for n in known if into and vetting.recognises(into, n, bot)), "")
        except InputError as error:
            return error
        finally:
            free.put(prober)

    threads = ThreadPoolExecutor(len(probers))
    try:
        yield from map(vet, config.entries) if debug else threads.map(vet, config.entries)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for prober in probers:
            prober.close()


def _with_field(
    config: Config, entries: Mapping[str, Entry], set_aside: Mapping[str, str]
) -> Config:
    """`entries` go by the names that the config has for them."""
    names, settings = {old: entry.name for old, entry in entries.items()}, config.settings
    changes: dict[str, object] = {
        "candidates": [names[n] for n in settings.candidates if n in names]
    }
    if settings.anchors:
        changes["anchors"] = {names[n]: elo for n, elo in settings.anchors.items() if n in names}
    items = {new: config.items[old] for old, new in names.items()}
    config = replace(config.between(*entries.values()), items=items, set_aside=set_aside)
    config = config.with_settings(**changes)
    try:
        if set_aside:
            config.settings.tournament().check()
    except Misfit:
        raise InputError(f"too few entries are left to play.{set_aside_lines(set_aside)}") from None
    return config
