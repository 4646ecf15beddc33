"""Finding out who a bot is, and whether one that a run keeps still plays as it did."""

import logging
import tempfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from math import inf
from pathlib import Path

import pyarrow.compute as pc

from arena.entrants import BUILT_IN_BOTS, Entry, File, Site, signature
from arena.plan import Config, as_it_is, difference, knowing, with_accesses, wrong_read
from arena.runner import Exam, Outcome, Prober, Script, memory_limit_mb
from arena.seats import failure_to_start
from arena.store import DamagedShard, Row, StoredRun, read_tuning, was_late
from arena.system import command_line, printable
from engine import InputError, Vocabulary, hash_to_int

_STORED_GAMES = 200  # the most that a bot is asked about

_log = logging.getLogger("arena")


@dataclass(frozen=True)
class Vetting:
    """Of one config's bots, on their way into the run `into`, if that exists."""

    config: Config
    prober: Prober
    debug: bool
    into: StoredRun | None
    may_change: bool = False  # whether a bot that is not as that run has it becomes a new version

    def vetted(self, entry: Entry) -> Entry:
        """With all that trying it shows. `InputError` says why it cannot play."""
        is_resumed = bool(self.into and entry.kept_as and entry.kept_in == self.into.folder)
        if entry.vocabulary and not entry.kept_in:
            words = Vocabulary(Path(entry.folder, entry.vocabulary), self.config.lexicon)
            for warning in words.warnings:
                _log.warning("%s: %s", entry.vocabulary, warning)
        if entry.kept_as:
            entry = self._as_it_played(entry, is_resumed)
        if entry.tried != _key(entry, self.config, self.config.settings.players):
            entry = self._tried(entry, None)
        was = (
            self.into.manifest.entries.get(entry.name)
            if self.into and not self.may_change
            else None
        )
        if self.into and was and not is_resumed and not difference(was, now := knowing(was, entry)):
            try:
                return self.checked_against(self.into, entry.name, now)
            except InputError as error:
                raise InputError(
                    f"it has changed, so {self.into.path} cannot grow: {error}. "
                    "Put it back as it was, or start a new run."
                ) from None
        return entry

    def recognises(self, run: StoredRun, name: str, entry: Entry) -> bool:
        """Whether a bot that has been vetted is the one that a run has under this name."""
        was = run.manifest.entries[name]
        with suppress(InputError):
            now = knowing(was, entry)
            return not difference(was, now) and bool(self.checked_against(run, name, now))
        return False

    def _as_it_played(self, entry: Entry, is_resumed: bool) -> Entry:
        assert entry.kept_in
        run, name = StoredRun(entry.kept_in), entry.kept_as
        was = run.manifest.entries[name]
        asked = entry
        entry = replace(_with_settings(entry, was), old_fingerprint="")
        tuning = None if is_resumed else read_tuning(run.folder)
        levels = tuning.levels if tuning else []
        if any(level.bot == name and not _has_params(was, level.params) for level in levels):
            raise InputError(
                "its tuning is unfinished, so it is not yet the tuned bot. "
                f"`{command_line('resume', run.path)}` finishes that."
            )
        if entry.built_in and (release := BUILT_IN_BOTS[entry.built_in].version) != entry.release:
            raise InputError(
                f"{run.path} has version {entry.release} of {entry.built_in}, and this release of "
                f"Arena has only version {release}, which plays differently. Start a new run with "
                f"`{entry.built_in}`: `arena rate` puts both on one ladder."
            )
        problems = []
        # Something that has appeared in its folder since, such as a newer model, may mislead it.
        for alone in (False, True):
            try:
                now = self.checked_against(run, name, replace(entry, alone=alone))
                tried = self._tried(replace(now, repeats=entry.repeats), run)
                if found := difference(entry if now.repeats else replace(entry, answers=""), tried):
                    raise InputError(found)
                tried = replace(tried, repeats=tried.repeats and now.repeats, kept_as="")
                return _with_settings(tried, asked)
            except InputError as error:
                problems.append(str(error).rstrip("."))
        raise InputError(f"it cannot play as it did in {run.path}: {problems[0]}.")

    def checked_against(self, run: StoredRun, name: str, entry: Entry) -> Entry:
        """Ask it about its stored games, and raise at the first move that it no longer makes."""
        if entry.built_in or not (scripts := [*islice(_scripts(run, name), _STORED_GAMES)]):
            return entry
        if not run.manifest.entries[name].repeats:
            return _unchecked(replace(entry, repeats=False), run, "never repeats itself")
        exam = replace(self._exam(entry, run), scripts=scripts, passes=1)
        answers = (outcome := self._sit(exam)).passes.get(0, [])
        wrong = (n for n, (s, turn, move) in enumerate(answers) if move != scripts[s].moves[turn])
        if (first := next(wrong, None)) is None:
            if outcome.crashed and self._sit(exam).crashed:
                raise InputError("it now crashes in stored games that it played to their end")
            return entry if answers else _unchecked(entry, run, "gave no answer in time")
        script, turn, move = answers[first]
        game = scripts[script]
        # Chance, a memory of earlier games or a race with the clock would show in a second opinion.
        again = replace(exam, scripts=scripts[: script + 1], passes=2, to_the_end=True, share=2)
        doubts = [(again, "never repeats itself")]
        if entry.timed and entry.first_move_time < inf:
            doubts += [
                (replace(again, passes=1, time_given=n), "plays by the clock") for n in (0.5, 2)
            ]
        for retry, why in doubts:
            for other in self._sit(retry).passes.values():
                if any(a != b for a, b in zip(answers[: first + 1], other, strict=False)):
                    return _unchecked(replace(entry, repeats=False), run, why)
        own = [Path(file.path).name for file in entry.files if file.role == "written"]
        raise InputError(
            f"at turn {turn} of game {game.game} it played {game.moves[turn]}, and now answers "
            f"with {move}. Something that the run does not keep has changed, such as the "
            "environment, a library, or a file that C code or another program opens"
            + f" or that the bot itself writes ({', '.join(own[:3])})"
            * bool(own)
        )

    def _tried(
        self, entry: Entry, run: StoredRun | None, suspects: set[str] | None = None
    ) -> Entry:
        """Have it play the test games, on the rules of `run` or else of the config."""
        if not entry.kept_in and entry.inspected().edited:
            entry = as_it_is(entry, Path(entry.folder))
        exam = self._exam(entry, run)
        key = _key(entry, run or self.config, exam.players)
        if entry.built_in:
            with tempfile.TemporaryDirectory() as scratch:
                _build(Site(exam.entry, lambda: Path(scratch)), exam)
            return replace(entry, tried=key)
        opened = {file.path: signature(file.path) for file in entry.files}
        outcome = self._sit(exam)
        tried = with_accesses(entry, outcome.accesses, in_trial=True)
        opened = {each.path: tuple(each.signature) for each in outcome.accesses[::-1]} | opened
        inputs = (file for file in tried.files if file.is_input and not entry.kept_in)
        if changed := [f for f in inputs if signature(f.path) != opened.get(f.path, ())]:
            if suspects is None:  # the user may have saved it just now, or else the bot writes it
                return self._tried(entry, run, {file.path for file in changed})
            own = (file for file in changed if file.path in suspects and file.role != "source")
            tried = tried.with_files(File(file.path, "written") for file in own)
        first, second = (outcome.passes.get(number, []) for number in (0, 1))
        agreed = [*takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))]
        return replace(
            tried,
            tried=key,
            answers=bytes(zlib.crc32(answer.move.encode()) & 255 for answer, _ in agreed).hex(),
            repeats=len(agreed) == min(len(first), len(second)),
            batch=outcome.batch,
            timed=entry.timed or outcome.saw_clock or _mentions_clock(tried),
        )

    def _exam(self, entry: Entry, run: StoredRun | None) -> Exam:
        game, settings = run or self.config, self.config.settings
        players = run.manifest.config.players if run else settings.players
        share = 1 / max(1, sum(not each.built_in for each in self.config.entries))
        limits = share, memory_limit_mb(settings.memory_mb, 1)
        seats = players if settings.tournament().compares_seats else 1
        return Exam(entry.inspected(), game.rules, game.lexicon, game.book, players, seats, *limits)

    def _sit(self, exam: Exam) -> Outcome:
        outcome = self.prober.examine(exam, self.debug)
        if problem := wrong_read(exam.entry, outcome.accesses) or outcome.problem:
            raise InputError(problem)
        return outcome


def _with_settings(entry: Entry, other: Entry) -> Entry:
    return replace(entry, params=other.params, move_time=other.move_time, clock=other.clock)


def _has_params(entry: Entry, params: Mapping[str, float] | None) -> bool:
    return params is not None and all(entry.params[key] == params[key] for key in params)


def _key(entry: Entry, game: Config | StoredRun, players: int) -> str:
    hashes = game.rules.hash, game.lexicon.hash, game.book.hash
    settings = entry.params, entry.move_time, *filter(None, [entry.clock])
    return f"{hash_to_int(*hashes, players, *settings) % 2**32:08x}"


def _build(site: Site, exam: Exam) -> None:
    try:
        site.build(exam.rules, exam.lexicon, exam.players)
    except Exception as error:
        raise InputError(failure_to_start(error)) from None


def _mentions_clock(entry: Entry) -> bool:
    """It may look at the clock too seldom for the test games to show it."""
    sources = (file for file in entry.files if file.is_input and file.path.endswith(".py"))
    return any(b"time_left" in file.find(entry.kept_in).read_bytes() for file in sources)


def _unchecked(entry: Entry, run: StoredRun, why: str) -> Entry:
    said = f'Bot "{entry.name}" {why}, so it cannot be checked against its games in {run.path}.'
    _log.warning("%s Only its files show that it is the same.", printable(said))
    return entry


def _scripts(run: StoredRun, name: str) -> Iterator[Script]:
    """A bot's stored games, each up to any move that was late."""
    for shard in run.shards:
        try:
            games = run.shard("games", shard, ["game", "seed", "deal", "bots", "ending"])
            rows = [row for row in games.to_pylist() if name in row["bots"]]
            rows = [row for row in rows if row["ending"] != "forfeit"]
            rows = sorted(rows, key=lambda row: (row["deal"], row["bots"]))[:_STORED_GAMES]
            moves = (
                run.shard("moves", shard, ["game", "move", "fault", "think_us"]) if rows else None
            )
        except DamagedShard:
            continue  # resuming plays it again
        if moves:
            moves = moves.filter(pc.field("game").isin([row["game"] for row in rows]))
            logs: dict[str, list[Row]] = {}
            for move in moves.to_pylist():
                logs.setdefault(move["game"], []).append(move)
        for row in rows:
            made = [*takewhile(lambda move: not was_late(move), logs[row["game"]])]
            seats = [seat for seat, bot in enumerate(row["bots"]) if bot == name]
            clocks = _clocks([run.manifest.entries[bot] for bot in row["bots"]], made)
            if texts := [move["move"] for move in made]:
                yield Script(row["seed"], row["deal"], seats, texts, row["game"], clocks)


def _clocks(table: Sequence[Entry], moves: Sequence[Row]) -> list[list[float]]:
    times = [move["think_us"] for move in moves]
    return [
        [
            bot.clock.left_us(times[seat : turn : len(table)]) / 1e6 if bot.clock else inf
            for seat, bot in enumerate(table)
        ]
        for turn in range(len(moves) * any(bot.clock for bot in table))
    ]
