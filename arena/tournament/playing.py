"""From a checked config to stored games and their results."""

import os
import signal
from collections.abc import Callable
from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.backends import Workers
from arena.entrants import Entry
from arena.errors import RunError
from arena.output import elo_so_far, progress_bar, save_results
from arena.plan import (
    Config,
    Manifest,
    Place,
    Schedule,
    TicketQueue,
    ids_as_numbers,
    is_run,
    read_manifest,
)
from arena.ratings import Results, sequence_of
from arena.runner import Debugging, Games
from arena.store import HeldRun, StoredRun, Writer, lock_run, new_folder, read_tuning
from arena.system import catching_signals, command_line
from arena.tournament.catching_up import measure_luck
from arena.tournament.checking import checked
from arena.tournament.contest import KEEPS_FORFEITING, without
from arena.tournament.dispatch import queues_for
from arena.tournament.driver import Driver
from arena.tournament.growth import merge
from arena.tournament.minding import Minder, kept_unasked
from arena.tournament.pairing import add_round
from arena.tournament.run_log import RunLog
from arena.tournament.stopping import HopelessBot, Interrupted, explaining_failure, resume_command
from arena.tournament.watching import watched
from engine import InputError
from engine.files import make_folder

Progress = Callable[[int], None]
_FEW_DEALS = 10


class Manner(NamedTuple):
    """How a run is played, which does not change its games."""

    debug: bool = False
    resuming: bool = False
    progress: Progress | None = None  # a caller that shows this itself gets no report either
    workers: Workers | None = None  # to use and to leave running


def play_run(config: Config, out: str | os.PathLike[str] | None, manner: Manner) -> Results:
    """Play what is missing."""
    if not manner.workers:
        place = Place("local", config.settings.workers) if manner.debug else config.settings.place
        with closing(Workers(place, config.manifest(Path()).games)) as workers:
            return play_run(config, out, manner._replace(workers=workers))
    given = Path(out).expanduser() if out is not None else None
    if given and (tuning := read_tuning(given)) and not tuning.is_done:
        raise InputError(f"{given} is being tuned. `{command_line('resume', given)}` goes on.")
    config = checked(config, manner.workers, given, manner.debug)
    is_new = not (given and given.exists())
    path = make_folder(given) if given else new_folder(config.settings.name)
    with (
        lock_run(path),
        catching_signals(manner.debug) as signals,
        explaining_failure(path, config, is_new),
    ):
        with watched(path, with_report=not (manner.progress or manner.debug)) as publish:
            while hopeless := _play_missing(config, path, manner, signals, publish):
                why = f"{KEEPS_FORFEITING}, last with this {hopeless.reason}"
                config = without(config, hopeless.bot, why)
        results = Results.of([StoredRun(path)])
        save_results(results, with_report=not signals and not manner.progress)
    if signals:
        raise Interrupted(results, signals[0], resume_command(path, config))
    return results


def play_held(
    config: Config, workers: Workers, log: RunLog, signals: list[int], progress: Progress
) -> HeldRun:
    """Play a checked config into memory. A signal cuts it short."""
    run = HeldRun(config)
    job = Games.of(config, run.manifest.schedule())
    minder = _minder(job, workers, log, run.manifest, None)
    driver = Driver(run, log, job.entries, sequence_of(run), minder)
    with workers.doing(job) as backend:
        queues = queues_for(job, ids_as_numbers([]))
        more = partial(_next_round, job, run.manifest, run)
        driver.play(backend, queues, progress, lambda: bool(signals), more)
    run.manifest.played = driver.played
    return run


def prepare(config: Config, path: Path, resuming: bool) -> tuple[Manifest, NDArray[np.uint64]]:
    """Make a locked folder ready for this config's games, and return the ids that it has."""
    manifest, replaced = merge(config, path, resuming)
    writer, was_aside = Writer(path), read_manifest(path).set_aside if is_run(path) else {}
    # First, or a kill could leave games of no known bot.
    stored, problems = writer.mend(replaced, manifest.withdrawn)
    writer.prepare(manifest, config)
    log = RunLog(path)
    for name, why in config.set_aside.items():
        if name not in was_aside:
            log.event(f'Set aside "{name}": {why.splitlines()[0]}', show=True)
    for problem in problems:
        log.event(f"{problem}. Its games are played again.", show=True)
    return manifest, stored


def _minder(
    job: Games, workers: Workers, log: RunLog, manifest: Manifest, writer: Writer | None
) -> Minder:
    def keep(entry: Entry) -> None:
        manifest.entries[entry.name] = replace(entry, since=manifest.entries[entry.name].since)
        if writer:
            entry.keep(writer.path)
            writer.describe(manifest)

    return Minder(job.entries, bool(workers.place.address), keep, log.say)


def _next_round(job: Games, manifest: Manifest, games: HeldRun | Writer) -> list[TicketQueue]:
    if job.schedule.dealt is None:
        return []
    if not (
        added := add_round(manifest, games if isinstance(games, HeldRun) else StoredRun(games.path))
    ):
        return []
    if isinstance(games, Writer):
        games.describe(manifest)
    return queues_for(replace(job, schedule=added), ids_as_numbers([]))


def _play_missing(
    config: Config, path: Path, manner: Manner, signals: list[int], publish: Progress
) -> HopelessBot | None:
    """Returns early if a contest's entry is to be set aside."""
    assert manner.workers
    manifest, stored = prepare(config, path, manner.resuming)
    schedule, log, writer = manifest.schedule(), RunLog(path), Writer(path)
    config = config.with_bots(lambda bot: replace(bot, kept_in=writer.path))
    so_far = StoredRun(path)
    if config.settings.luck:
        measure_luck(so_far, manner.workers, lambda: bool(signals))
    sequence = sequence_of(so_far)
    missing = manifest.games - len(stored)
    if signals or missing <= 0 or (sequence and sequence.decided):
        return None
    amount = f"{'up to ' if sequence else ''}{missing:,}{' more' if len(stored) else ''}"
    log.event(f"Playing {amount} games into {path}", show=not manner.progress)
    if schedule.shares_deals and schedule.deals < _FEW_DEALS and len(schedule.tables) > 2:
        log.event(_too_few_deals(schedule), show=not manner.progress)
    unproven = set(manifest.fingerprints) - so_far.proven_bots()
    bar = (
        nullcontext(manner.progress)
        if manner.progress
        else progress_bar(
            len(stored),
            manifest.games,
            sequence,
            lambda: elo_so_far(Results.of([StoredRun(path)]).standings),
        )
    )
    job = replace(Games.of(config, schedule), debugging=Debugging() if manner.debug else None)
    minder = _minder(job, manner.workers, log, manifest, writer)
    entries = [bot for bot in config.entries if bot.sealed and config.settings.contest]
    driver, hopeless = Driver(writer, log, unproven, sequence, minder, entries), None
    with manner.workers.doing(job) as backend, bar as show:

        def advance(games: int) -> None:
            show(games)
            publish(missing - driver.played.games)

        more = partial(_next_round, job, manifest, writer)
        try:
            driver.play(backend, queues_for(job, stored), advance, lambda: bool(signals), more)
        except KeyboardInterrupt:
            signals.append(signal.SIGINT)
        except RunError as error:
            with suppress(OSError):
                log.event(str(error))
            if isinstance(error, HopelessBot) and error.bot in (bot.name for bot in entries):
                hopeless = error
            elif not signals:  # a signal sent to every process may end the workers first
                raise
    log.event(f"Stored {driver.played.games:,} games in {driver.played.seconds:.1f} s.")
    manifest.played += driver.played
    writer.describe(manifest)
    if kept := kept_unasked(manifest.entries.values()):
        log.event(kept, show=not (manner.progress or hopeless))
    return hopeless


def _too_few_deals(schedule: Schedule) -> str:
    deals, fate = (f"{schedule.deals} deals", "wide") if schedule.deals > 1 else ("deal", "unknown")
    return (
        f"All {len(schedule.tables):,} tables play the same {deals}, so the intervals will be "
        f"{fate}. `deals: fresh` gives each table its own."
    )
