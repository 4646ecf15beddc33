"""Which bots of several runs are one and the same, and what to call each."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import connected_components

from arena.entrants import Entry
from arena.plan import difference
from arena.store import StoredRun

_SHORT_HASH = 6

Member = tuple[int, str]  # a run's number, and a name in it


@dataclass(eq=False)
class Version:
    """One bot across runs, whatever it was called in each."""

    fingerprint: str
    members: dict[Member, Entry] = field(default_factory=dict)  # the oldest first
    tested: tuple[str, str] | None = None  # by `arena test`: the bot's name, and this version's
    parted: tuple["Version", str] | None = None  # from one that looks the same, and why
    label: str = ""
    lineage: str = ""  # the label of the first version of the same bot

    @property
    def names(self) -> list[str]:
        """In the order in which it took them."""
        return list(dict.fromkeys(name for _, name in self.members))

    @property
    def runs(self) -> list[int]:
        return [run for run, _ in self.members]

    @property
    def built_in(self) -> str:
        return next(iter(self.members.values())).built_in

    @property
    def first_played(self) -> str:
        """An ISO date and time."""
        return min(entry.since for entry in self.members.values())

    @property
    def date(self) -> str:
        return self.first_played[:10]

    def answers_to(self, name: str) -> bool:
        """`mine@3fa2c1` picks a version by its fingerprint."""
        called, _, start = name.rpartition("@")
        by_hash = len(start) >= _SHORT_HASH and self.fingerprint.startswith(start)
        return name in self.names or (called in self.names and by_hash)


def find_versions(
    runs: Sequence[StoredRun], apart: Mapping[frozenset[Member], str]
) -> tuple[list[Version], list[dict[str, Version]]]:
    """The versions in the order that the runs give them, and which one each run's names mean.

    `apart` has the pairs whose games contradict each other, and how.
    """
    manifests = [run.manifest for run in runs]
    met: set[frozenset[tuple[str, str]]] = set()  # names that meet inside one run stay apart
    for manifest in manifests:
        twins = defaultdict(list)
        for name, fingerprint in manifest.fingerprints.items():
            twins[fingerprint].append((name, fingerprint))
        met.update(frozenset(pair) for group in twins.values() for pair in combinations(group, 2))
    kin: dict[str, list[Version]] = defaultdict(list)
    named: list[dict[str, Version]] = [{} for _ in manifests]
    by_date = sorted(range(len(manifests)), key=lambda number: manifests[number].created)
    for number in by_date:
        manifest = manifests[number]
        for name, entry in manifest.entries.items():
            member, fingerprint = (number, name), manifest.fingerprints[name]
            known = kin[json.dumps([entry.command, entry.params], sort_keys=True)]
            objections = {
                version: _objection(version, member, entry, apart)
                for version in known
                if number not in version.runs
                and not any(
                    frozenset([(name, fingerprint), (n, fingerprint)]) in met for n in version.names
                )
            }
            if free := [version for version, why in objections.items() if not why]:
                version = max(  # where nothing else tells, it is likeliest the latest run's
                    free,
                    key=lambda v: (
                        v.first_played == entry.since,
                        name in v.names,
                        by_date.index(v.runs[0]),
                    ),
                )
            else:
                alike = (pair for pair in objections.items() if pair[0].fingerprint == fingerprint)
                known.append(version := Version(fingerprint, parted=next(reversed([*alike]), None)))
            version.members[member], named[number][name] = entry, version
            if manifest.test and manifest.test.name == name:
                version.tested = version.tested or (manifest.test.bot, name)
    versions = list({each: None for run in named for each in run.values()})
    by_age = sorted(versions, key=lambda version: version.first_played)
    _label(by_age)
    _trace_lineages(by_age)
    return versions, named


def _objection(
    version: Version, member: Member, entry: Entry, apart: Mapping[frozenset[Member], str]
) -> str:
    reasons = (
        apart.get(frozenset([member, other])) or difference(was, entry)
        for other, was in version.members.items()
    )
    return next(filter(None, reasons), "")


def _label(versions: Sequence[Version]) -> None:
    """A name that only ever meant this version, or else `mine@2027-01-31`, `mine@2027-01-31.2`."""
    meanings = Counter(name for version in versions for name in version.names)
    taken: Counter[str] = Counter()
    for version in versions:
        own = [name for name in version.names if meanings[name] == 1]
        best = version.tested[1] if version.tested else version.built_in
        label = best if best in own else next(iter(own), "")
        label = label or f"{version.names[0]}@{version.date}"
        taken[label] += 1
        version.label = label if taken[label] == 1 else f"{label}.{taken[label]}"


def _trace_lineages(versions: Sequence[Version]) -> None:
    """Versions are of one bot if they share a name or, being the user's, a class."""
    marks: dict[tuple[str, ...], int] = {}
    links = np.zeros((len(versions), len(versions)), bool)
    for number, version in enumerate(versions):
        names = [*version.names, *(version.tested or ())]
        classes = (entry.target.rpartition(":") for entry in version.members.values())
        own: list[tuple[str, ...]] = [(version.built_in, name) for name in names]
        for mark in [*own, *((name,) for module, _, name in classes if module and name)]:
            links[number, marks.setdefault(mark, number)] = True
    first: dict[int, str] = {}
    for version, group in zip(
        versions, connected_components(links, directed=False)[1], strict=True
    ):
        version.lineage = first.setdefault(group, version.label)
