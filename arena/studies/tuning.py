"""Tuning a bot: many short matches that move its params, and then a run that rates the result."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.backends import Workers
from arena.output import progress_bar
from arena.plan import Config, conflict, is_run, knowing, read_manifest
from arena.ratings import Results
from arena.store import Level, StoredRun, Tuning, beating, lock_run, new_folder, read_tuning
from arena.studies.tuner import Tuner, games_for_target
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
MAX_LEVELS = 20
_FEWEST_GAMES = 100


def tune(config: Config, out: Path | None, target: float | Sequence[float] | None) -> Results:
    """Start tuning, or go on with the same tuning in `out`. There may be several targets."""
    targets = [target] if isinstance(target, int | float) else list(target or ())
    tuning = _plan(config, targets)
    config = _last_match(config, tuning)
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
        if not tuning.is_done:
            config = checked(config, workers, out)
            for end in (0, 1):  # a bound that the bot refuses is better found now
                ends = {key: span.value(end) for key, span in tuning.ranges.items()}
                checked(_with_params(config, {tuning.levels[0].bot: ends}), workers)
            is_new = not (out and out.exists())
            out = make_folder(out) if out else new_folder(config.settings.name)
            with lock_run(out), explaining_failure(out, config, is_new):
                config = _search(config, tuning, out, workers)
        found = {level.bot: level.params or {} for level in tuning.levels}
        return play_run(_with_params(config, found), out, Manner(workers=workers))


def _search(config: Config, tuning: Tuning, run: Path, workers: Workers) -> Config:
    """Returns the config with its bots as the run keeps them."""
    with catching_signals(debug=False) as signals, beating(run) as beat:
        tuning.save(run)  # first, or a kill could leave what looks like a plain run
        prepare(config, run, resuming=bool(tuning.steps))
        log = RunLog(run)
        log.event(
            f"Tuning {tuning.bot} for {tuning.games - tuning.played:,} games into {run}", True
        )
        kept = config.with_bots(lambda bot: replace(bot, kept_in=run.absolute()))
        tuner = Tuner(kept, tuning, workers, log, signals)
        left = tuning.games - tuning.played + read_manifest(run).games
        try:
            with progress_bar(tuning.played, tuning.games, remark=tuner.remark) as show:

                def advance(games: int) -> None:
                    nonlocal left
                    show(games)
                    beat(left := left - games)

                tuner.run(advance, lambda: tuning.save(run))
        finally:
            tuning.save(run)
    if signals:
        raise Interrupted(None, signals[0], resume_command(run, config))
    return kept


def _plan(config: Config, targets: list[float]) -> Tuning:
    error, settings = config.document.error, config.settings
    if len(config.ranges) != 1:
        problem = f"one bot must have a `tune`, not {len(config.ranges)}"
        raise error(["bots"], f"{problem}. It is written `tune: {{blank: [0.0, 40.0]}}`.")
    if len(config.entries) != 2 or settings.players != 2:
        key = "bots" if len(config.entries) != 2 else "players"
        raise error([key], "tuning takes the bot to tune and one opponent, at two seats.")
    if settings.sprt or settings.tournament().has_rounds:
        raise error(
            ["format"],
            f"tuning ends with a match of fixed length. Remove `format: {settings.format}`.",
        )
    ((bot, ranges),) = config.ranges.items()
    _check_targets(targets)
    if targets and len(ranges) != 1:
        raise error(
            ["bots", config.items[bot], "tune"],
            f"--target sets one param, and `tune` has {len(ranges)}.",
        )
    levels = [Level(bot=f"{bot}{each:+g}" if targets[1:] else bot, target=each) for each in targets]
    if targets[1:] and (taken := config.items.keys() & {level.bot for level in levels}):
        raise error(["bots"], f'a level will be called "{min(taken)}". Rename the opponent.')
    levels = levels or [Level(bot=bot, target=None)]
    games = sum(map(games_for_target, targets)) or DEFAULT_GAMES
    games = settings.games if "games" in config.given else games
    if games < (fewest := _FEWEST_GAMES * len(levels)):
        raise InputError(f"tuning needs at least {fewest} games. Raise --games.")
    start = {key: settings.bot(bot).params[key] for key in ranges}
    return Tuning(
        bot=bot,
        bounds=dict(ranges),
        start=start,
        games=games + games % 2,
        luck=bool(settings.luck),
        levels=levels,
    )


def _check_targets(targets: list[float]) -> None:
    if len(targets) > MAX_LEVELS:
        raise InputError(f"--target may be given {MAX_LEVELS} times at most.")
    for number, target in enumerate(targets):
        if not abs(target) <= MAX_TARGET:
            raise InputError(f"--target is -{MAX_TARGET} to {MAX_TARGET} Elo, not {target:g}.")
        if f"{target:zg}" in (f"{earlier:zg}" for earlier in targets[:number]):
            raise InputError(f"--target {target:g} is given twice.")


def _last_match(config: Config, tuning: Tuning) -> Config:
    """Each level against the opponent, for now with the params that it starts from."""
    share = 4 * len(tuning.targets) or 10
    config = config.with_settings(games=max(tuning.games // share, _FEWEST_GAMES))
    if len(names := [level.bot for level in tuning.levels]) == 1:
        return config
    opponent, bot = sorted(config.entries, key=lambda each: each.name == tuning.bot)
    items = dict(config.items) | dict.fromkeys(names, config.items[bot.name])
    gauntlet = replace(config, items=items).with_settings(format="gauntlet", candidates=names)
    return gauntlet.between(opponent, *(replace(bot, name=name) for name in names))


def _as_stored(config: Config, wanted: Tuning, run: Path) -> Tuning:
    if not (stored := read_tuning(run)):
        raise InputError(f"{run} is a run, and not a tuning. Choose a new or empty folder.")
    manifest = read_manifest(run)
    for key in ("bot", "bounds", "start", "games", "targets", "luck"):
        if (was := getattr(stored, key)) != (now := getattr(wanted, key)):
            problem: str | None = f"it had {key} {was}, and not {now}"
            break
    else:
        params = {level.bot: manifest.config.bot(level.bot).params for level in stored.levels}
        values = {bot: {key: own[key] for key in stored.bounds} for bot, own in params.items()}
        config = _with_params(config, values)
        known = config.with_bots(lambda bot: knowing(manifest.entries.get(bot.name, bot), bot))
        problem = conflict(manifest, known)
    if problem:
        advice = f"`{command_line('resume', run)}` goes on as it was, or choose a new folder."
        raise InputError(f"cannot go on tuning in {run}: {problem}. {advice}")
    return stored


def _with_params(config: Config, params: Mapping[str, Mapping[str, Any]]) -> Config:
    """`params` has those that change, by the bot's name."""
    return config.between(
        *(replace(bot, params={**bot.params, **params.get(bot.name, {})}) for bot in config.entries)
    )
