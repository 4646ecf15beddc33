"""Minding the bots' files during a run: taking in those that they open, and noticing edits."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from glob import escape, glob

from arena.entrants import KEPT_MEGABYTES, Access, Entry, File, signature
from arena.errors import RunError
from arena.plan import with_accesses, wrong_read

_NAMED = 12  # files in one line


def kept_unasked(entries: Iterable[Entry]) -> str:
    """One line on the files that a run has copied unasked, and on those that it only hashed."""
    kept, hashed = set(), set()
    for entry in entries:
        for file in entry.files:
            name = os.path.relpath(file.path, entry.folder)
            name = file.path if name.startswith("../") else name
            if file.is_input and not file.kept:
                hashed.add(name)
            elif file.role in ("found", "late") and not entry.borrowed:
                kept.add(name)
    parts = [f"The run also keeps these files of its bots: {_some(kept)}."] if kept else []
    if hashed:
        parts.append(
            f"The run has only the hash of {_some(hashed)} (hidden, private, or past "
            f"{KEPT_MEGABYTES} MB for a bot), so its bots play again only while that is unchanged."
        )
    return " ".join(parts)


def _some(names: Collection[str]) -> str:
    rest = f" and {len(names) - _NAMED:,} more in manifest.json" if len(names) > _NAMED else ""
    return ", ".join(sorted(names)[:_NAMED]) + rest


class Minder:
    def __init__(
        self,
        entries: Mapping[str, Entry],
        is_remote: bool,
        keep: Callable[[Entry], None],
        say: Callable[[str], None],
    ) -> None:
        """Remote workers have only what was sent. `keep` gets a bot that has gained files."""
        self.entries, self._is_remote, self._keep, self._say = dict(entries), is_remote, keep, say
        self._updated: set[str] = set()  # files that a bot opened both to read and to write
        self._written: set[str] = set()  # by any bot, and so no part of another that reads them
        self._read: set[str] = set()

    def spoils(self, accesses: Iterable[Access]) -> bool:
        """Whether the games that came with these accesses, and any in play, may be another bot's.

        If so, they must be played again by `entries` as they are now.
        """
        by_bot: dict[str, list[Access]] = defaultdict(list)
        for access in filter(None, map(self._as_it_counts, accesses)):
            by_bot[access.bot] += self._sought(access) if self._is_remote else [access]
            self._updated.update([access.path] * (access.kind == "update"))
        spoilt = [self._takes_in(self.entries[name], own) for name, own in by_bot.items()]
        if not any([*spoilt, not self._is_remote and self._were_edited()]):
            return False
        self.entries = {name: entry.inspected() for name, entry in self.entries.items()}
        return True

    def _as_it_counts(self, access: Access) -> Access | None:
        bot, kind, path, *_ = access
        if kind == "read":
            self._read.add(path)
        elif kind == "write" and path in self._read:
            roles = (file.role for file in self.entries[bot].files if file.path == path)
            if path.endswith(".py") or "listed" in roles:  # no cache: this is an edit like any
                return None
        if kind in ("write", "append"):
            self._written.add(path)
        return access._replace(kind="append") if path in self._written else access

    def _sought(self, access: Access) -> Iterator[Access]:
        """What a remote bot did not find may be here."""
        folder, name = os.path.split(access.path)
        for path in glob(f"{escape(folder)}/*.py") if name == "*.py" else [access.path]:
            yield access._replace(path=path, is_copy=True, signature=[*signature(path)])

    def _takes_in(self, was: Entry, accesses: list[Access]) -> bool:
        if problem := wrong_read(was, accesses):
            raise RunError(f'bot "{was.name}" cannot go on as it was: {problem}.')
        if (now := with_accesses(was, accesses, in_trial=False)) is was:
            return False
        self._change(now)
        new = {f.path for f in now.files if f.is_input} - {f.path for f in was.files}
        opened = (each for each in accesses if each.path in new)
        if any(self._is_remote or each.signature != [*signature(each.path)] for each in opened):
            return True
        # What was taken for the user's edit has turned out to be the bot's own writing.
        return any(file.path in was.edited and not file.is_input for file in now.files)

    def _were_edited(self) -> bool:
        in_use = {f for e in self.entries.values() for f in e.files if f.path not in e.edited}
        if not (changed := {f.path for f in in_use if f.is_input and not f.is_at(f.path)}):
            return False
        for entry in [*self.entries.values()]:
            own = [f.path for f in entry.files if f.is_input and f.path in changed & self._updated]
            if own:
                self._change(entry.with_files(File(path, "written") for path in own))
        for path in sorted(edits := changed - self._updated):
            self._say(f"{path} was edited. The run goes on with it as it was.")
        return bool(edits)

    def _change(self, entry: Entry) -> None:
        self.entries[entry.name] = entry
        self._keep(entry)
