"""`arena test`: each new version of a bot against the best so far.

All that it remembers is in the manifests of the runs that it has played.
"""

import os
import re
import shutil
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from arena.backends import Workers
from arena.entrants import Entry
from arena.errors import RunError
from arena.plan import FORMATS, Config, Test, borrow, is_run, load_config
from arena.ratings import Results
from arena.store import StoredRun, Writer, folder_name, lock_run
from arena.system import printable
from arena.tournament import HopelessBot, Manner, Vetting, checked, play_run, stored_config
from engine import InputError, hash_to_int


@dataclass(frozen=True)
class Tested:
    test: Test  # of an unchanged bot, its latest
    best: int
    path: Path
    results: Results | None  # if anything was played

    @property
    def verdict(self) -> str:
        return self.test.verdict if self.results else "unchanged"


class _History:
    """The tests of a config's first bot, on the config's game."""

    def __init__(self, config: Config) -> None:
        self.bot, self.folder = config.entries[0].name, _shortest(config.folder / "runs")
        self._stem, game = folder_name(self.bot), config.manifest(Path()).game_hash
        found = []
        for path in filter(is_run, self.folder.glob("*")):
            try:
                found.append(StoredRun(path))
            except (RunError, InputError):
                if path.name.startswith(f"{self._stem}-v"):
                    raise
        found.sort(key=lambda run: run.manifest.created)
        self.runs = [
            (run, test)
            for run in found
            if (test := run.manifest.test)
            and (test.bot, run.manifest.game_hash) == (self.bot, game)
        ]
        for run, test in self.runs:
            if not test.verdict and not (results := Results.of([run])).missing:
                self.conclude(results, test)  # `arena resume` has finished it

    @property
    def homes(self) -> dict[int, StoredRun]:
        """By version, a run that keeps it: its own first one, unless that is gone."""
        against = {test.against: run for run, test in self.runs if test.against}
        return against | {test.version: run for run, test in self.runs[::-1]}

    @property
    def best(self) -> int:
        tests = [test for _, test in self.runs]
        ended = max((test for test in tests if test.verdict), key=lambda t: t.ended, default=None)
        return ended.best if ended and ended.best in self.homes else min(self.homes, default=1)

    def conclude(self, results: Results, test: Test) -> None:
        verdict, best = _verdict(results) if test.against else "first", self.best
        test.verdict, test.ended = verdict, datetime.now(UTC).isoformat()
        # Beating an earlier version does not show that it beats the best.
        test.best = test.version if verdict == "stronger" and test.against == best else best
        (run,) = results.runs
        with lock_run(run.path):
            Writer(run.path).describe(run.manifest.model_copy(update={"test": test}))

    def drop_stillborn(self) -> None:
        """A version that was stopped before it finished a game gives up its number."""
        run, test = self.runs[-1]
        if not test.verdict and test.name not in run.proven_bots():
            with lock_run(run.path):
                shutil.rmtree(run.path)
            self.runs.pop()

    def new_folder(self, version: int) -> Path:
        names = (f"{self._stem}-v{version}" + f"-{n}" * (n > 1) for n in count(1))
        return next(path for name in names if not (path := self.folder / name).exists())


def test_bot(path: Path, against: str | None, options: Mapping[str, Any]) -> Tested:
    """`options` are the command's. None means not given."""
    config = load_config(path, options, is_test=True)
    if list(config.items.values()).count(0) > 1:
        raise config.document.error(["bots", 0], "`arena test` takes one bot, and not a sweep.")
    if config.settings.players != 2:
        raise config.document.error(["players"], "`arena test` needs games of two seats.")
    history = _History(config)
    opponent = _number(against, history) if against is not None else None
    with closing(Workers(config.settings.place)) as workers:
        bot = checked(config.between(config.entries[0]), workers).entries[0]
        vetting = Vetting(config.between(bot), workers.prober, debug=False, into=None)
        version = _recognised(bot, history, vetting)
        own = [
            (r, t)
            for r, t in history.runs
            if t.version == version and opponent in (None, t.against)
        ]
        for run, test in own[::-1]:
            if not test.verdict or _may_go_on(run, config, options):
                results = _go_on(run, test, config, bot, options, workers)
                break
        else:
            if version and (own or opponent in (None, version)):
                run, test = own[-1] if own else _as_opponent(history, version)
                return Tested(test, history.best, run.path, None)
            if history.runs and not version and not opponent:
                history.drop_stillborn()
            version = version or max(history.homes, default=0) + 1
            opponent = opponent or (history.best if history.runs else None)
            test = Test(bot=history.bot, version=version, against=opponent)
            results = _start(test, config, bot, history, options, workers)
            history.runs.append((results.runs[0], test))
    history.conclude(results, test)
    return Tested(test, test.best, results.runs[0].path, results)


def _as_opponent(history: _History, version: int) -> tuple[StoredRun, Test]:
    return history.homes[version], Test(bot=history.bot, version=version, against=None)


def _number(written: str, history: _History) -> int:
    if (match := re.fullmatch(r"[vV]?(\d{1,9})", written.strip())) and int(
        match[1]
    ) in history.homes:
        return int(match[1])
    known = ", ".join(f"v{number}" for number in sorted(history.homes)) or "none yet"
    raise InputError(f'--against takes a version of {history.bot} ({known}), not "{written}".')


def _recognised(bot: Entry, history: _History, vetting: Vetting) -> int | None:
    for version, run in sorted(history.homes.items(), reverse=True):
        if vetting.recognises(run, f"{history.bot} v{version}", bot):
            return version
    return None


def _may_go_on(run: StoredRun, config: Config, options: Mapping[str, Any]) -> bool:
    """Whether a test that ran out of games is now given more."""
    if not options.get("games") or config.settings.games <= run.manifest.config.games:
        return False
    is_test = run.manifest.test and run.manifest.test.against
    return bool(is_test and (sequence := Results.of([run]).sequence) and not sequence.decided)


def _go_on(
    run: StoredRun,
    test: Test,
    config: Config,
    bot: Entry,
    options: Mapping[str, Any],
    workers: Workers,
) -> Results:
    if not test.against:  # the config may have been mended since, as when an opponent was broken
        games = config.settings.games if options.get("games") else run.manifest.config.games
        with suppress(InputError):
            first = _first(config, bot, test).with_settings(games=games)
            return play_run(first, run.path, Manner(workers=workers))
    stored = stored_config(run, options).with_settings(**workers.place._asdict())
    return play_run(stored, run.path, Manner(resuming=True, workers=workers))


def _start(
    test: Test,
    config: Config,
    bot: Entry,
    history: _History,
    options: Mapping[str, Any],
    workers: Workers,
) -> Results:
    out, manner = history.new_folder(test.version), Manner(workers=workers)
    if not test.against:
        return _play(_first(config, bot, test), out, manner)
    name, settings, kind = f"{test.bot} v{test.against}", config.settings, FORMATS["sprt"]
    try:
        base = borrow(history.homes[test.against].path, name)
        base = Vetting(config.between(bot, base), workers.prober, False, None).vetted(base)
    except InputError as error:
        raise InputError(
            f"{name}, the one to beat: {error}\nTo have such a file kept with each version, list "
            f"it under `files`, and move {history.folder} away to begin again at v1. Or put back "
            "what has changed, or choose another version with --against."
        ) from None
    base = replace(base, move_time=base.move_time if base.timed else bot.move_time)
    base = base if base.minds_clock else replace(base, clock=bot.clock)
    games = settings.games if options.get("games") or settings.sprt else kind.default_games
    match = config.between(replace(bot, name=test.name), base).with_settings(
        name=test.name,
        format="sprt",
        sprt=config.bounds or kind.default_sprt,
        candidates=[],
        games=min(games, 2 * len(config.book)) if config.book else games,
        seed=hash_to_int("test", settings.seed, test.version, test.against) % 10**9,
    )
    return _play(replace(match, items={test.name: 0, name: 1}, test=test), out, manner)


def _play(config: Config, out: Path, manner: Manner) -> Results:
    """A version that finishes no game, as after a typing error, is no version."""
    try:
        return play_run(config, out, manner)
    except HopelessBot as error:
        if not config.test or error.bot != config.test.name:
            raise
        shutil.rmtree(out)
        problem = f"{config.test.bot} forfeited each of its first games, last with this"
        raise InputError(printable(f"{problem} {error.reason}")) from None


def _first(config: Config, bot: Entry, test: Test) -> Config:
    candidates = [test.name if name == bot.name else name for name in config.settings.candidates]
    config = config.between(replace(bot, name=test.name), *config.entries[1:])
    items = {test.name if name == bot.name else name: n for name, n in config.items.items()}
    return replace(config.with_settings(candidates=candidates), items=items, test=test)


def _verdict(results: Results) -> str:
    assert results.sequence
    test = results.sequence.test
    return "stronger" if test.is_stronger else "weaker" if test.is_weaker else "no gain"


def _shortest(path: Path) -> Path:
    return Path(os.path.relpath(path)) if path.is_relative_to(Path.cwd()) else path
