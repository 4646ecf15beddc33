"""What `arena analyze` answers: of a run, of one of its games, or of real games."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from unicodedata import normalize

import pyarrow as pa
import pyarrow.compute as pc

from arena.analysis import summarise
from arena.output import GradedGame, Review, Story, replay_command, report_analysis
from arena.plan import Place
from arena.ratings import verdict_of
from arena.store import GRADES, StoredRun
from arena.studies.analysing import grade_game, grade_records, grade_run
from engine import GameRecord, InputError, Lexicon, Rules, suggest


def review_stored(
    what: Sequence[str], bot: str | None, games: int, budget: int, place: Place
) -> Review:
    """Of a run, or of a run and one of its games."""
    if len(what) > 2:
        raise InputError("give one run and at most one of its games, or else GCG files.")
    if len(what) == 2:
        return review_game(StoredRun(what[0]), what[1], bot, budget)
    return review_run(StoredRun(what[0]), bot, games, budget, place)


def review_run(run: StoredRun, bot: str | None, games: int, budget: int, place: Place) -> Review:
    """The run's report is written again, to show the same."""
    grades = grade_run(run, bot, games, budget, place)
    report_analysis(run.path, bot, budget, pc.unique(grades["game"]).to_pylist())
    return _of_run(run, grades, bot, [])


def review_game(run: StoredRun, game: str, bot: str | None, budget: int) -> Review:
    story = Story.of(run, *run.find(game))
    _check_plays(bot, story.row["bots"])
    grades = grade_game(run, story.row, story.moves, budget)
    return _of_run(run, grades, bot, [_graded(story, grades)])


def review_records(
    records: Sequence[GameRecord],
    bot: str | None,
    budget: int,
    place: Place,
    replay: Callable[[str], str],
) -> Review:
    """`replay` gives the command that shows a file."""
    bot = bot and normalize("NFC", bot)  # as the files' names are
    _check_plays(bot, [name for record in records for name in record.players])
    alike: dict[tuple[Rules, Lexicon, int], list[GameRecord]] = defaultdict(list)
    for record in records:
        if not record.lacking:
            alike[record.rules, record.lexicon, len(record.players)].append(record)
    grades = {str(record.path): GRADES.empty_table() for record in records}
    for group in alike.values():
        files = (str(record.path) for record in group)
        grades.update(zip(files, grade_records(group, budget, place), strict=True))
    units = {file: number for number, file in enumerate(grades)}
    verdict = summarise(pa.concat_tables(grades.values()), units, bot)
    games = [_graded(Story.of_record(record), grades[str(record.path)]) for record in records]
    words = ", ".join(dict.fromkeys(lexicon.name for _, lexicon, _ in alike))
    return Review(verdict, words, replay, games, bot)


def _of_run(run: StoredRun, grades: pa.Table, bot: str | None, games: list[GradedGame]) -> Review:
    replay = partial(replay_command, run.path)
    return Review(verdict_of(run, grades, bot), run.manifest.lexicon.name, replay, games, bot)


def _graded(story: Story, grades: pa.Table) -> GradedGame:
    return GradedGame(story, {row["turn"]: row for row in grades.to_pylist()})


def _check_plays(bot: str | None, names: list[str]) -> None:
    if bot is not None and bot not in names:
        raise InputError(f'"{bot}" does not play here.{suggest(bot, names)}')
