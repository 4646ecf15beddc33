"""Bots as runs keep them: `use: runs/first:mine`, and the bots of a run that goes on."""

from dataclasses import replace
from pathlib import Path

from arena.entrants import Entry
from arena.plan.manifest import is_run, read_manifest
from arena.plan.sameness import is_unrecorded
from arena.system import command_line
from engine import InputError, suggest


def kept_bot(use: str, folder: Path) -> Entry | None:
    """The bot that `use` names in a run, or None if it names no run."""
    splits = [(use[:at].strip(), use[at + 1 :].strip()) for at, c in enumerate(use) if c == ":"]
    for place, name in splits:
        if place and is_run(run := folder / place.replace("\\", "/")):
            return replace(borrow(run, name), use=use)
    place = splits[-1][0] if splits else ""
    if "/" in place and not place.lower().endswith(".py") and not (folder / place).is_file():
        raise InputError(f"{folder / place} is neither a run nor a .py file.")
    return None


def borrow(run: Path, written: str) -> Entry:
    manifest = read_manifest(run)
    names = {name.lower(): name for name in manifest.entries}
    if test := manifest.test:
        names.setdefault(test.bot.lower(), test.name)
    if not (name := names.get(written.lower())):
        hint = suggest(written, names.values()) or f" It has: {', '.join(manifest.entries)}."
        raise InputError(f'{run} has no bot "{written}".{hint}')
    if is_unrecorded(entry := manifest.entries[name]) and (entry.listed or not entry.built_in):
        raise InputError(
            f"{run} was made before runs kept their bots. While their files are unchanged, "
            f"`{command_line('resume', run)}` adds them."
        )
    for file in entry.files:
        if file.is_input:
            file.find(run)
    run = run.absolute()
    return replace(entry, use=f"{run}:{name}", borrowed=True, kept_in=run, kept_as=name)


def as_it_is(entry: Entry, folder: Path) -> Entry:
    """One of a run's own bots, from its files as they are now."""
    settings = ("vocabulary", "params", "move_time", "clock", "resources", "home", "sealed")
    given = {key: getattr(entry, key) for key in settings}
    return Entry.of(entry.name, folder, entry.use, entry.command, entry.listed, **given)
