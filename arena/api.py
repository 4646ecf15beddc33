"""What `arena` exports of the studies. Each returns what its command's `--json` prints."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arena import output, studies
from arena.plan import ConfigSource, load_config, place_for_errands
from arena.store import StoredRun, is_gcg
from arena.tournament import PathLike, Run, Runs, comparison_of, runs_given
from engine import InputError, read_gcg, whole_number


def resume(
    path: PathLike,
    *,
    backend: str | None = None,
    workers: int | None = None,
    address: str | None = None,
    debug: bool = False,
    luck: bool = False,
) -> Run:
    """Go on with a run or a tuning, as `arena resume` does, and return the run."""
    options = {"backend": backend, "workers": workers, "address": address, "luck": luck or None}
    return Run(studies.go_on(StoredRun(path), options, debug).runs[0])


def tune(
    config: ConfigSource,
    out: PathLike | None = None,
    *,
    games: int | None = None,
    target: float | Sequence[float] | None = None,
    backend: str | None = None,
    workers: int | None = None,
    address: str | None = None,
) -> dict[str, Any]:
    """Find the best values for the params in a bot's `tune`, or those for each `target` rating."""
    options = {"games": games, "backend": backend, "workers": workers, "address": address}
    folder = None if out is None else Path(out).expanduser()
    return output.results_json(studies.tune(load_config(config, options), folder, target))


def analyze(
    *what: PathLike | Run,
    bot: str | None = None,
    games: int = 1000,
    budget: int = 0,
    rules: PathLike | None = None,
    lexicon: PathLike | None = None,
    workers: int | None = None,
    address: str | None = None,
) -> Any:
    """Grade a run, a run and one of its games, or GCG files. Several files give a list."""
    places = [each.path if isinstance(each, Run) else each for each in what]
    if not (names := [os.fspath(each) for each in places if each]) or None in places:
        raise InputError("give the folder of a run, or GCG files.")
    place, budget = place_for_errands(workers, address), whole_number(budget, "budget", 0, 10**6)
    if is_gcg(Path(names[0]), rules, lexicon):
        records = [read_gcg(name, rules, lexicon) for name in dict.fromkeys(names)]
        found = studies.review_records(records, bot, budget, place, str).as_json()
        return found[0] if isinstance(found, list) and len(names) == 1 else found
    games = whole_number(games, "games", 1, 10**9)
    return studies.review_stored(names, bot, games, budget, place).as_json()


def compare(*runs: Runs, luck: bool = False) -> dict[str, Any]:
    """Set self-play runs side by side, each against the first."""
    return output.comparison_json(comparison_of(runs_given(runs), luck))
