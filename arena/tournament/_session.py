"""One sitting of a run, from a checked config to stored games and results."""

import os
import shlex
import shutil
import signal
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.backends._backend import Backend
from arena.config._config import Config, ConfigSource, load_config, resolve
from arena.config._probe import check_bots
from arena.errors import RunError
from arena.runner._job import Job, user_path
from arena.runner._processes import core_count
from arena.store import _manifest
from arena.store._manifest import Manifest
from arena.store._run import Run
from arena.store._writer import Writer, check_usable, lock_run, new_folder
from arena.tournament._dispatch import Dispatcher
from arena.tournament._driver import Driver, HopelessBot
from arena.tournament._progress import progress_bar
from arena.tournament._results import Results, sequence_of
from arena.tournament._run_log import RunLog
from arena.tournament._schedule import Schedule
from arena.tournament._signals import catching_signals
from bots._user_files import being_imported
from engine._reading.document import Document
from engine.errors import InputError

PathLike = str | os.PathLike[str]
Progress = Callable[[int], None]


class Interrupted(KeyboardInterrupt):
    """A signal stopped the run. Every finished game was stored first."""

    def __init__(self, results: Results, signal_number: int) -> None:
        super().__init__(f"To play the rest: {resume_command(results.runs[0].path)}")
        self.results, self.signal_number = results, signal_number


def resume_command(path: Path) -> str:
    return f"arena resume {shlex.quote(str(path))}"


def run(
    config: ConfigSource,
    out: PathLike | None = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    rules: PathLike | None = None,
    backend: str | None = None,
    workers: int | None = None,
    address: str | None = None,
    debug: bool = False,
) -> Run:
    """Play the tournament of a config file or dict, as `arena run` does, and return the run.

    Paths in a dict are relative to the working directory. If `out` is a run already, only the
    games that it lacks are played. Raises `InputError` for bad input and `RunError` for a failure.
    """
    options = {"games": games, "seed": seed, "rules": rules}
    where = {"backend": backend, "workers": workers, "address": address}
    return sit(load_config(config, options | where), out, debug).runs[0]


def resume(
    path: PathLike,
    *,
    backend: str | None = None,
    workers: int | None = None,
    address: str | None = None,
    debug: bool = False,
) -> Run:
    """Play the games that a run lacks, as `arena resume` does, and return the run."""
    where = {"backend": backend, "workers": workers, "address": address}
    return sit(stored_config(Run(path), where), path, debug).runs[0]


def play(config: dict[str, Any], out: Path, progress: Progress | None = None) -> Run:
    """Play a config for its games alone, with no report and no progress bar."""
    return sit(load_config(config), out, progress=progress or (lambda _: None)).runs[0]


def stored_config(run: Run, options: dict[str, Any] | None = None) -> Config:
    """A run's config, with its files as they are now."""
    manifest = run.manifest
    document = Document(str(run.path / _manifest.FILE), manifest["config"])
    moved = (run._folder.resolve() / manifest["folder"]).resolve()
    folders = [f for f in (Path(manifest["original_folder"]), moved) if f.is_dir()]
    errors = []
    for folder in folders or [run._folder]:
        try:
            return resolve(document, folder, options, "run", lambda: (run.rules, run.lexicon))
        except InputError as error:
            errors.append(error)
    raise errors[0]


def make_job(config: Config, schedule: Schedule) -> Job:
    entries = {entry.name: entry for entry in config.entries}
    settings = config.settings
    return Job(
        config.rules, config.lexicon, schedule, entries, config.folder,
        check=settings.check, memory_mb=settings.memory_mb, path=user_path(),
    )  # fmt: skip


def sit(
    config: Config, out: PathLike | None, debug: bool = False, progress: Progress | None = None
) -> Results:
    """Play what is missing. A caller that shows `progress` itself gets no report either."""
    if being_imported:  # it would start runs without end
        raise InputError(
            f"{being_imported[-1]} starts a run when it is imported as a bot. "
            'Put that under `if __name__ == "__main__":`.'
        )
    given = Path(out).expanduser() if out is not None else None
    if given:
        check_usable(given)
        _merged_manifest(config, given)
    _load_engine(config)
    check_bots(config, in_process=debug)
    is_new = not (given and given.exists())
    path = given or new_folder(config.settings.name)
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {path}: {error.strerror}.") from None
    with ExitStack() as stack:
        stack.callback(lock_run(path).release)
        signals = stack.enter_context(catching_signals(debug))
        try:
            _play_missing(config, path, debug, progress, signals)
            results = Results.of([Run(path)])
            results.store(with_report=not signals and not progress)
        except InputError:
            if is_new and not any(path.glob("games/*.parquet")):
                shutil.rmtree(path)
            raise
        except HopelessBot as error:
            raise RunError(f"{error}\nThe log is {path / 'run.log'}.") from None
        except (RunError, OSError) as error:
            cause = (
                f"cannot write {path}: {error.strerror}." if isinstance(error, OSError) else error
            )
            kept = f"Every stored game is whole. To go on: {resume_command(path)}"
            raise RunError(f"{cause}\n{kept}") from None
    if signals:
        raise Interrupted(results, signals[0])
    return results


def _load_engine(config: Config) -> None:
    """Compile here, once and with a message, what every runner will load from the cache."""
    import arena.runner._tables  # noqa: F401

    config.lexicon._tables  # noqa: B018


def _merged_manifest(config: Config, path: Path) -> Manifest:
    """The manifest of the run at `path` once this config is played into it."""
    new = _manifest.describe(config, path)
    if not (path / _manifest.FILE).exists():
        return new
    old = _manifest.read_manifest(path)
    problem = _manifest.conflict(old, new)
    if not problem and not set(Schedule.of(old).tables) <= set(Schedule.of(new).tables):
        problem = "some of the run's bots would no longer meet, and a run can only grow"
    if problem:
        raise InputError(
            f"cannot add to {path}: {problem}. Put that back as it was, or start a new run."
        )
    new["config"]["games"] = max(old["config"]["games"], new["config"]["games"])
    return old | new | {"created": old["created"], "swept": old["swept"] or new["swept"]}


def _play_missing(
    config: Config, path: Path, debug: bool, progress: Progress | None, signals: list[int]
) -> None:
    manifest = _merged_manifest(config, path)  # again, now that nobody else can change it
    schedule, log = Schedule.of(manifest), RunLog(path)
    writer = Writer(path, manifest, config.lexicon)
    stored, problems = writer.mend()
    for problem in problems:
        log.event(f"{problem}. Its games are played again.", show=True)
    sequence = sequence_of(Run(path))
    missing = len(schedule) - len(stored)
    if missing <= 0 or (sequence and sequence.decided):
        return
    amount = f"{'up to ' if sequence else ''}{missing:,}{' more' if len(stored) else ''}"
    log.event(f"Playing {amount} games into {path}", show=not progress)
    driver = Driver(writer, log, manifest["fingerprints"], sequence)
    with ExitStack() as stack:
        backend = stack.enter_context(closing(_backend(config, schedule, missing, debug)))
        progress = progress or stack.enter_context(
            progress_bar(len(stored), len(schedule), sequence)
        )
        dispatcher = Dispatcher(backend, schedule.missing(stored), missing)
        try:
            driver.play(backend, dispatcher, progress, lambda: bool(signals))
        except KeyboardInterrupt:
            signals.append(signal.SIGINT)
        except RunError as error:
            with suppress(OSError):
                log.event(str(error))
            if not signals:  # a signal sent to every process may end the workers first
                raise
    tally = driver.tally
    log.event(f"Stored {tally.games:,} games in {tally.seconds:.1f} s.")
    before = manifest.get("played", {})
    played = {key: before.get(key, 0) + value for key, value in vars(tally).items()}
    _manifest.write_json(path / _manifest.FILE, manifest | {"played": played})


def _backend(config: Config, schedule: Schedule, missing: int, debug: bool) -> Backend:
    settings = config.settings
    workers = min(settings.workers or core_count(), missing)
    job = replace(make_job(config, schedule), workers=workers)
    if debug:
        from arena.backends._in_process import InProcessBackend

        return InProcessBackend(job)
    if settings.backend == "local":
        from arena.backends._local import LocalBackend

        return LocalBackend(job, workers)
    from arena.backends._ray import RayBackend

    return RayBackend(job, settings.workers if settings.address else workers, settings.address)
