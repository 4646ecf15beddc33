"""The runs that a command's arguments mean, such as those of `runs/*`."""

import logging
from collections.abc import Sequence
from pathlib import Path

from arena.plan import is_run
from arena.store.reader import StoredRun
from engine import BUILT_IN, InputError, Rules

_log = logging.getLogger("arena")


def open_runs(given: Sequence[Path | StoredRun], rules: str | None = None) -> list[StoredRun]:
    """Other files and folders among several are passed over. `rules` is a rule set or a file."""
    paths = list({path.resolve(): path for path in given if isinstance(path, Path)}.values())
    others = [path for path in paths if path.exists() and not is_run(path)]
    if len(others) < len(paths):
        paths = [path for path in paths if path not in others]
        for folder in filter(Path.is_dir, others):
            _log.warning("%s is not a run, and is left out.", folder)
    runs = [StoredRun(path) for path in paths]
    runs += dict.fromkeys(run for run in given if isinstance(run, StoredRun))
    if rules is None:
        return runs
    if rules.lower() in BUILT_IN or Path(rules).expanduser().is_file():
        # Derived tiles depend on the word list.
        chosen = [
            run for run in runs if Rules.load(rules, run.lexicon).hash == run.manifest.rules_hash
        ]
    else:
        chosen = [run for run in runs if run.manifest.rules_name.lower() == rules.lower()]
    if not chosen:
        found = ", ".join(dict.fromkeys(run.manifest.rules_name for run in runs))
        raise InputError(f'none of these runs has the rules "{rules}". They have: {found}.')
    return chosen


def is_gcg(path: Path, rules: object, lexicon: object) -> bool:
    """Whether an argument means a real game, and not a run."""
    if path.expanduser().is_file() or path.suffix.lower() == ".gcg":
        return not path.expanduser().is_dir()
    if rules or lexicon:
        raise InputError("--rules and --lexicon are for a GCG file. A run has its own.")
    return False
