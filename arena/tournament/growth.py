"""Fitting a config to a run that exists, to grow it or to resume it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from arena.entrants import Entry
from arena.plan import (
    MANIFEST,
    Config,
    Manifest,
    as_it_is,
    changed_bots,
    conflict,
    grown,
    is_run,
    is_unrecorded,
    resolve_config,
)
from arena.store import StoredRun
from engine import InputError
from engine.files import Document

_T = TypeVar("_T")


def merge(config: Config, path: Path, resuming: bool) -> tuple[Manifest, set[str]]:
    """The run's manifest once this config is played into it, and the bots whose games must go."""
    new = config.manifest(path)
    if not is_run(path):
        return new, set()
    run = StoredRun(path)
    changed = set() if resuming else set(changed_bots(run.manifest, config))
    replaced = changed and changed - run.proven_bots()
    check_fits(run, config, replaced)
    return grown(run.manifest, new, replaced), replaced


def check_fits(run: StoredRun, config: Config, replaced: Collection[str]) -> None:
    if problem := conflict(run.manifest, config, replaced):
        raise InputError(
            f"cannot add to {run.path}: {problem}. Put that back as it was, or start a new run."
        )


def stored_config(run: StoredRun, options: Mapping[str, Any] | None = None) -> Config:
    """A run's config. Its bots are as the run keeps them."""
    manifest, settings = run.manifest, run.manifest.config
    if settings.address:  # that cluster may be gone, and its size says nothing about here
        settings = settings.model_copy(update={"address": None, "workers": None})
    document = Document(str(run.path / MANIFEST), settings.to_dict())

    def bot(entry: Entry, folder: Path) -> Entry:
        if is_unrecorded(entry) and (entry.listed or not entry.built_in):
            return as_it_is(entry, folder)
        entry = replace(entry, kept_in=run.folder, kept_as=entry.name)
        return entry if entry.borrowed or folder == run.folder else entry.moved_to(folder)

    def load(folder: Path) -> Config:
        bots = [bot(manifest.entries[each.name], folder) for each in settings.bots]
        config = resolve_config(document, folder, options, "run", run, bots)
        return replace(config, set_aside=manifest.set_aside)

    def merit(config: Config) -> tuple[bool, int]:
        edited = sum(len(bot.inspected().edited) for bot in config.entries)
        return not conflict(manifest, config), -edited

    return in_project(run, load, merit)


def in_project(run: StoredRun, load: Callable[[Path], _T], merit: Callable[[_T], Any]) -> _T:
    """Load something from the folder of the run's config.

    The project may have been moved or copied with its runs, or the run away from it.
    """
    beside = (run.folder.resolve() / run.manifest.folder).resolve()
    places = dict.fromkeys([Path(run.manifest.original_folder), beside])
    found, errors = [], []
    for folder in [place for place in places if place.is_dir()] or [run.folder]:
        try:
            found.append(load(folder))
        except InputError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    return max(found, key=merit)
