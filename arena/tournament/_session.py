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
from arena.backends._ray_settings import probe
from arena.config._config import Config, ConfigSource, load_config, resolve
from arena.config._probe import check_bots
from arena.errors import RunError
from arena.runner._job import Job, user_path
from arena.runner._processes import core_count
from arena.store import _manifest
from arena.store._run import Run
from arena.store._writer import Writer, check_usable, lock_run, new_folder
from arena.tournament._dispatch import Dispatcher
from arena.tournament._driver import Driver, HopelessBot
from arena.tournament._growth import conflict, merge, proven_bots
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

    def __init__(self, results: Results, signal_number: int, command: str) -> None:
        super().__init__(f"To play the rest: {command}")
        self.results, self.signal_number = results, signal_number


def resume_command(path: Path, config: Config) -> str:
    address = config.settings.address
    return shlex.join(["arena", "resume", str(path), *(["--address", address] if address else [])])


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
    return sit(stored_config(Run(path), where), path, debug, resuming=True).runs[0]


def play(config: dict[str, Any], out: Path, progress: Progress | None = None) -> Run:
    """Play a config for its games alone, with no report and no progress bar."""
    return sit(load_config(config), out, progress=progress or (lambda _: None)).runs[0]


def stored_config(run: Run, options: dict[str, Any] | None = None) -> Config:
    """A run's config, with its files as they are now."""
    manifest = run.manifest
    settings = manifest["config"]
    if settings["address"]:  # that cluster may be gone, and its size says nothing about here
        settings = settings | {"address": None, "workers": None}
    document = Document(str(run.path / _manifest.FILE), settings)
    # The project may have been moved or copied with its runs, or the run away from it.
    beside = (run._folder.resolve() / manifest["folder"]).resolve()
    folders = [f for f in dict.fromkeys([Path(manifest["original_folder"]), beside]) if f.is_dir()]
    configs, errors = [], []
    for folder in folders or [run._folder]:
        try:
            configs.append(
                resolve(document, folder, options, "run", lambda: (run.rules, run.lexicon))
            )
        except InputError as error:
            errors.append(error)
    if not configs:
        raise errors[0]
    return min(
        configs, key=lambda c: bool(conflict(manifest, _manifest.describe(c, run.path), set()))
    )


def make_job(config: Config, schedule: Schedule) -> Job:
    entries = {entry.name: entry for entry in config.entries}
    settings = config.settings
    return Job(
        config.rules, config.lexicon, schedule, entries, config.folder,
        check=settings.check, memory_mb=settings.memory_mb, path=user_path(),
    )  # fmt: skip


def sit(
    config: Config,
    out: PathLike | None,
    debug: bool = False,
    progress: Progress | None = None,
    resuming: bool = False,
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
        merge(config, given, resuming)
    if config.settings.address and not debug:
        probe(config.settings.address)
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
            _play_missing(config, path, debug, progress, resuming, signals)
            results = Results.of([Run(path)])
            results.store(with_report=not signals and not progress)
        except InputError:
            if is_new and not any(path.glob("games/*.parquet")):
                shutil.rmtree(path)
            raise
        except HopelessBot as error:
            raise RunError(
                f"{error}\nMend it, and run the config again. See {path}/run.log."
            ) from None
        except (RunError, OSError) as error:
            cause = (
                f"cannot write {path}: {error.strerror}." if isinstance(error, OSError) else error
            )
            kept = f"Every stored game is whole. To go on: {resume_command(path, config)}"
            raise RunError(f"{cause}\n{kept}") from None
    if signals:
        raise Interrupted(results, signals[0], resume_command(path, config))
    return results


def _load_engine(config: Config) -> None:
    """Compile here, once and with a message, what every runner will load from the cache."""
    import arena.runner._tables  # noqa: F401

    config.lexicon._tables  # noqa: B018


def _play_missing(
    config: Config,
    path: Path,
    debug: bool,
    progress: Progress | None,
    resuming: bool,
    signals: list[int],
) -> None:
    manifest, replaced = merge(config, path, resuming)  # again, now that nobody else can write
    schedule, log, writer = Schedule.of(manifest), RunLog(path), Writer(path)
    stored, problems = writer.mend(replaced)  # first, or a kill could leave games of no known bot
    writer.describe(manifest, config.lexicon)
    for problem in problems:
        log.event(f"{problem}. Its games are played again.", show=True)
    sequence = sequence_of(so_far := Run(path))
    missing = len(schedule) - len(stored)
    if missing <= 0 or (sequence and sequence.decided):
        return
    amount = f"{'up to ' if sequence else ''}{missing:,}{' more' if len(stored) else ''}"
    log.event(f"Playing {amount} games into {path}", show=not progress)
    driver = Driver(writer, log, set(manifest["fingerprints"]) - proven_bots(so_far), sequence)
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
