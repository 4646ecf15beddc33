"""What the page shows of a run's last analysis, if it has had one."""

from functools import cached_property, partial
from pathlib import Path

import pyarrow.compute as pc

import engine
from arena import analysis
from arena.output.analysis import Review
from arena.output.replay.story import Story
from arena.output.report.request import last_request
from arena.output.wording import replay_command
from arena.ratings import Kind, Notable, verdict_of
from arena.store import ANALYST, Row, StoredRun, read_grades


class Grades:
    def __init__(self, run: StoredRun, is_whole: bool) -> None:
        """The analysis is of the run as it is, so a page of other games than those has none."""
        self._run, self.review = run, None
        if not is_whole:
            return
        asked = last_request(run.folder).analysed
        self._table = read_grades(run.folder, asked.budget if asked else None)
        chosen = self._table.filter(pc.field("game").isin(asked.games)) if asked else self._table
        if chosen:
            bot, replay = (
                asked.bot if asked else None,
                partial(replay_command, Path("RUN") if run.manifest.config.contest else run.path),
            )
            words = run.manifest.lexicon.name
            self.review = Review(verdict_of(run, chosen, bot), words, replay, bot=bot)

    def picks(self) -> list[Notable]:
        picks = []
        for row in self.review.verdict.mistakes if self.review else ():
            shard, game = self._run.locate(row["game"])[1], {"game": row["game"]}
            picks.append(
                Notable(Kind.MISTAKE, row["bot"], round(row["loss"]), shard, game, row["turn"])
            )
        return picks

    def of(self, story: Story) -> list[Row]:
        """A notable game that the analysis left out gets quick grades now."""
        if not self.review:
            return []
        stored: list[Row] = self._table.filter(pc.field("game") == story.row["game"]).to_pylist()
        if stored or self.review.verdict.analyst != ANALYST:  # two analysts' grades do not compare
            return stored
        return self._grader.grade(story.row, [move["move"] for move in story.moves])

    @cached_property
    def _grader(self) -> "analysis.Grader":
        run = self._run
        evaluation = engine.usual_evaluation(run.rules, run.lexicon, run.manifest.config.players)
        return analysis.Grader(run.rules, run.lexicon, evaluation, run.book, 0)
