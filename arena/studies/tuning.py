"""Tuning a bot: many short matches that move its params, and then a run that rates the result."""

import math
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.backends import Workers
from arena.output import progress_bar
from arena.plan import Config, conflict, is_run, knowing, read_manifest
from arena.ratings import Results
from arena.stats import expected_score
from arena.store import StoredRun, Tuning, lock_run, new_folder, read_tuning
from arena.studies.tuner import Tuner
from arena.system import catching_signals, command_line
from arena.tournament import (
    Interrupted,
    Manner,
    RunLog,
    checked,
    explaining_failure,
    play_run,
    prepare,
    resume_command,
    stored_config,
)
from engine import InputError
from engine.files import make_folder

DEFAULT_GAMES = 40_000
MAX_TARGET = 800
_FEWEST_GAMES = 100
_GAMES_FOR_AN_EVEN_TARGET = 30_000


def tune(config: Config, out: Path | None, target: float | None) -> Results:
    """Start tuning, or go on with the same tuning in `out`."""
    tuning = _plan(config, target)
    share = 10 if target is None else 4
    config = config.with_settings(games=max(tuning.games // share, _FEWEST_GAMES))
    if out and is_run(out):
        tuning = _as_stored(config, tuning, out)
    elif out:
        read_tuning(out)  # which refuses somebody else's file of that name
    return go_on_tuning(config, tuning, out)


def go_on(run: StoredRun, options: Mapping[str, Any], debug: bool) -> Results:
    """Resume a run, which may be a tuning."""
    config = stored_config(run, options)
    if not (tuning := read_tuning(run.path)):
        return play_run(config, run.path, Manner(debug, resuming=True))
    if debug:
        raise InputError("a tuning cannot go on with --debug. `arena run CONFIG --debug` can.")
    return go_on_tuning(config, tuning, run.path)


def go_on_tuning(config: Config, tuning: Tuning, out: Path | None) -> Results:
    with closing(Workers(config.settings.place)) as workers:
        if tuning.params is None:
            config = checked(config, workers, out)
            for end in (0, 1):  # a bound that the bot refuses is better found now
                ends = {key: span.value(end) for key, span in tuning.ranges.items()}
                checked(_with_params(config, tuning.bot, ends), workers)
            is_new = not (out and out.exists())
            out = make_folder(out) if out else new_folder(config.settings.name)
            with lock_run(out), explaining_failure(out, config, is_new):
                config = _search(config, tuning, out, workers)
        assert tuning.params
        return play_run(
            _with_params(config, tuning.bot, tuning.params), out, Manner(workers=workers)
        )


def _search(config: Config, tuning: Tuning, run: Path, workers: Workers) -> Config:
    """Returns the config with its bots as the run keeps them."""
    with catching_signals(debug=False) as signals:
        tuning.save(run)  # first, or a kill could leave what looks like a plain run
        prepare(config, run, resuming=bool(tuning.steps))
        log = RunLog(run)
        log.event(
            f"Tuning {tuning.bot} for {tuning.games - tuning.played:,} games into {run}", True
        )
        kept = config.with_bots(lambda bot: replace(bot, kept_in=run.absolute()))
        tuner = Tuner(kept, tuning, workers, log, signals)
        try:
            with progress_bar(tuning.played, tuning.games, remark=tuner.remark) as progress:
                tuner.run(progress, lambda: tuning.save(run))
        finally:
            tuning.save(run)
    if signals:
        raise Interrupted(None, signals[0], resume_command(run, config))
    return kept


def _plan(config: Config, target: float | None) -> Tuning:
    error, settings = config.document.error, config.settings
    if len(config.ranges) != 1:
        problem = f"one bot must have a `tune`, not {len(config.ranges)}"
        raise error(["bots"], f"{problem}. It is written `tune: {{blank: [0.0, 40.0]}}`.")
    if len(config.entries) != 2 or settings.players != 2:
        key = "bots" if len(config.entries) != 2 else "players"
        raise error([key], "tuning takes the bot to tune and one opponent, at two seats.")
    if settings.sprt:
        raise error(["format"], "tuning ends with a match of fixed length. Remove `format: sprt`.")
    ((bot, ranges),) = config.ranges.items()
    games = DEFAULT_GAMES
    if target is not None:
        if not abs(target) <= MAX_TARGET:
            raise InputError(f"--target is -{MAX_TARGET} to {MAX_TARGET} Elo, not {target:g}.")
        if len(ranges) != 1:
            raise error(
                ["bots", config.items[bot], "tune"],
                f"--target sets one param, and `tune` has {len(ranges)}.",
            )
        share = expected_score(target)  # a lopsided match says less
        games = 1000 * math.ceil(_GAMES_FOR_AN_EVEN_TARGET / (4000 * share * (1 - share)))
    games = settings.games if "games" in config.given else games
    if games < _FEWEST_GAMES:
        raise InputError(f"tuning needs at least {_FEWEST_GAMES} games. Raise --games.")
    start = {key: settings.bot(bot).params[key] for key in ranges}
    return Tuning(
        bot=bot,
        bounds=dict(ranges),
        start=start,
        games=games + games % 2,
        target=target,
        luck=settings.luck,
    )


def _as_stored(config: Config, wanted: Tuning, run: Path) -> Tuning:
    if not (stored := read_tuning(run)):
        raise InputError(f"{run} is a run, and not a tuning. Choose a new or empty folder.")
    manifest = read_manifest(run)
    for key in ("bot", "bounds", "start", "games", "target", "luck"):
        if (was := getattr(stored, key)) != (now := getattr(wanted, key)):
            problem: str | None = f"its {key} was {was}, and not {now}"
            break
    else:
        values = {key: manifest.config.bot(stored.bot).params[key] for key in stored.bounds}
        config = _with_params(config, stored.bot, values)
        known = config.with_bots(lambda bot: knowing(manifest.entries.get(bot.name, bot), bot))
        problem = conflict(manifest, known)
    if problem:
        advice = f"`{command_line('resume', run)}` goes on as it was, or choose a new folder."
        raise InputError(f"cannot go on tuning in {run}: {problem}. {advice}")
    return stored


def _with_params(config: Config, name: str, params: Mapping[str, Any]) -> Config:
    return config.between(
        *(
            replace(bot, params=bot.params | dict(params)) if bot.name == name else bot
            for bot in config.entries
        )
    )
