"""An analysis in words, as JSON, and as a book of positions."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from arena.analysis import KINDS, PHASES, Losses, Verdict
from arena.output.replay.story import Story
from arena.output.terminal import aligned
from arena.output.wording import MISSING, count, interval, listing, percent
from arena.stats import Estimate
from arena.store import ANALYST, Row

_OF_A_GRADE = ("best", "loss", "win_loss", "win", "phase", "kind", "exact")
_SHOWN_BOTS = 6
_NAMED_UNGRADED = 3
_SAVED = re.compile(rb"(?:# [^\n]{1,200} lost \d+ points against [^\n]{1,200}\n[^\n]+\n)*")


class GradedGame(NamedTuple):
    story: Story
    grades: dict[int, Row]  # by turn; a real game's may have gaps

    def unlisted_plays(self) -> int:
        if not (record := self.story.record) or record.lacking:
            return 0
        stood = (turn.words for turn in record.turns if not turn.withdrawn)
        return sum(any(word not in record.lexicon for word in words) for words in stood)

    def as_json(self) -> dict[str, Any]:
        story, turns = self.story, []
        for number, move in enumerate(story.moves):
            turn = {key: move[key] for key in ("seat", "rack", "move", "score")}
            if story.record:
                made = story.record.turns[number]
                turn |= {"score": made.score, "withdrawn": made.withdrawn, "line": made.line}
            turns.append(turn | {key: self.grades.get(number, {}).get(key) for key in _OF_A_GRADE})
        found = {
            "file" if story.record else "game": story.row["game"],
            "players": story.row["bots"],
        }
        if story.record:
            found["lexicon"] = None if story.lacking else story.record.lexicon.name
            found["problems"] = story.record.problems
        return found | {"scores": story.row["scores"], "turns": turns}

    def lines(self) -> list[str]:
        story = self.story
        rows = [["Turn", "Bot", "Rack", "Move", "Score", "Wins", "Loss", "Better", "Kind"]]
        for turn, move in enumerate(story.moves):
            who = [str(turn), story.names[move["seat"]], move["rack"]]
            graded = [MISSING, MISSING, "", ""]
            if grade := self.grades.get(turn):
                better = [f"{grade['loss']:z.1f}", grade["best"], grade["kind"]]
                graded = [percent(grade["win"]), *(better if grade["kind"] else [""] * 3)]
            rows.append([*who, story.written(turn), f"+{move['score']}", *graded])
        return [f"{story.heading}\n", *aligned(rows, "><<<>>><<"), f"\n{story.outcome}\n"]


@dataclass(frozen=True)
class Review:
    """What `arena analyze` found. The terminal, the JSON and the page are all made from it."""

    verdict: Verdict
    lexicon: str  # its name
    replay: Callable[[str], str]  # the command that shows a game
    games: Sequence[GradedGame] = ()  # those that were asked about one by one
    bot: str | None = None  # if one was asked about

    @cached_property
    def _moves(self) -> dict[str, tuple[int, int]]:
        """Each player's moves that were graded, and all of them. Empty if none went ungraded."""
        graded: Counter[str] = Counter()
        made: Counter[str] = Counter()
        for story, grades in self.games:
            if story.lacking:  # the game is left out whole, for both players
                continue
            for turn, move in enumerate(story.moves):
                made[name := story.row["bots"][move["seat"]]] += 1
                graded[name] += turn in grades
        return {name: (graded[name], made[name]) for name in made if graded != made}

    def _is_partial(self, name: str) -> bool:
        return len(set(self._moves.get(name, ()))) > 1

    @property
    def sentence(self) -> str:
        subject, rival = self.verdict.subject, self.verdict.rival
        if not subject:
            waiting = [story.lacking for story, _ in self.games if story.lacking]
            cause = "the word list or the rules are missing" if waiting else "no rack is known"
            return f"No move was graded, since {cause}."
        if self.bot not in (None, subject.bot):
            return f"No move of {self.bot} could be graded."
        partial = sorted(filter(self._is_partial, self._moves), key=lambda n: n != subject.bot)
        if rival and not partial:
            return _comparison(subject, rival, self.verdict.gap)
        said = _giving_up(subject, None, "at least " * (subject.bot in partial))
        if not partial:
            return said
        named = ["{} of {} for {}".format(*self._moves[n], n) for n in partial[:_NAMED_UNGRADED]]
        counts = listing(named + ["likewise for others"] * (len(partial) > len(named)))
        return f"{said} The players are not compared, since only some moves were graded: {counts}."

    def loss_rows(self) -> list[list[str]]:
        """A column for each bot, or in a large field for the best few and the one in question."""
        verdict = self.verdict
        bots = sorted(verdict.bots, key=lambda each: self._is_partial(each.bot))[:_SHOWN_BOTS]
        if verdict.subject and verdict.subject not in bots:
            bots[-1] = verdict.subject

        def cell(bot: Losses, figure: Estimate, scale: float = 1) -> str:
            value = f"{scale * figure.value:z.1f}"
            if self._is_partial(bot.bot):
                return f"at least {value}"
            return value if figure.low is None else f"{value} ({interval(figure, 1, scale=scale)})"

        kinds = [kind for kind in KINDS if any(bot.kinds[kind].value for bot in bots)]
        rows = [
            ["Lost a game", *(bot.bot for bot in bots)],
            ["Points", *(cell(bot, bot.points) for bot in bots)],
            ["Chance of winning, %", *(cell(bot, bot.wins, 100) for bot in bots)],
            *(
                [f"In the {name}", *(cell(bot, bot.phases[name]) for bot in bots)]
                for name in PHASES
            ),
            *([name.capitalize(), *(cell(bot, bot.kinds[name]) for bot in bots)] for name in kinds),
        ]
        if paid := verdict.penalties:
            rows.append(["Overtime, as well", *(f"{paid.get(bot.bot, 0):.1f}" for bot in bots)])
        if self._moves:
            rows.insert(
                1, ["Moves graded", *("{} of {}".format(*self._moves[b.bot]) for b in bots)]
            )
        return rows

    @property
    def method(self) -> str:
        games = count(self.verdict.games, "game")
        note = f"{games}, graded {method_note(self.verdict, self.lexicon)}"
        if unlisted := sum(game.unlisted_plays() for game in self.games):
            note += f" Plays that stood with a word that this list lacks: {unlisted:,}."
        if waiting := sum(bool(story.lacking) for story, _ in self.games):
            note += f" Left out, for another word list or other rules: {count(waiting, 'game')}."
        return note

    def mistake(self, grade: Row) -> str:
        stories = (story for story, _ in self.games if story.row["game"] == grade["game"])
        made = story.written(grade["turn"]) if (story := next(stories, None)) else grade["move"]
        return (
            f"{grade['bot']}: {_named(made)}, not {_named(grade['best'])} "
            f"({grade['kind']}, {100 * grade['win_loss']:z.0f}% of a win)"
        )

    def _command(self, grade: Row) -> str:
        return f"{self.replay(grade['game'])} --turn {grade['turn']}"

    def lines(self) -> Iterator[str]:
        if len(self.games) == 1:
            yield from self.games[0].lines()
        if self.verdict.bots:
            yield f"{self.method}\n"
            rows = self.loss_rows()
            yield from aligned(rows, "<" + ">" * (len(rows[0]) - 1))
            yield ""
        if self.verdict.mistakes:
            yield "The worst mistakes"
            for grade in self.verdict.mistakes:
                yield f"{grade['loss']:5.0f}  {self.mistake(grade)}\n       {self._command(grade)}"
            yield ""
        yield self.sentence

    def as_json(self) -> dict[str, Any] | list[dict[str, Any]]:
        """An object for a run or for one of its games. For GCG files, one for each."""
        if self.games and self.games[0].story.record:
            return [game.as_json() for game in self.games]
        verdict = self.verdict
        bots = [
            {
                "name": each.bot,
                "games": each.games,
                "loss": each.points.to_json(),
                "win_loss": each.wins.to_json(),
                "penalty": verdict.penalties.get(each.bot, 0.0),
                "phases": {name: part.to_json() for name, part in each.phases.items()},
                "kinds": {name: part.to_json() for name, part in each.kinds.items()},
            }
            for each in verdict.bots
        ]
        return {
            "games": verdict.games,
            "budget": verdict.budget,
            "lexicon": self.lexicon,
            "bots": bots,
            "mistakes": [row | {"command": self._command(row)} for row in verdict.mistakes],
            "sentence": self.sentence,
            **(self.games[0].as_json() if self.games else {}),
        }

    def mistakes_as_cgp(self) -> str:
        """A book of positions, with a comment above each."""
        return "".join(
            f"# {row['move']} lost {row['loss']:.0f} points against {row['best']}\n{row['cgp']}\n"
            for row in self.verdict.mistakes
        )


def is_saved_mistakes(content: bytes) -> bool:
    """Whether `mistakes_as_cgp` wrote all of this."""
    return bool(_SAVED.fullmatch(content))


def method_note(verdict: Verdict, lexicon: str) -> str:
    if verdict.analyst != ANALYST:
        return f"with the word list {lexicon}, by an earlier release. `arena analyze` grades anew."
    how = f"simulation with a budget of {verdict.budget:,}" if verdict.budget else "the evaluation"
    return f"with the word list {lexicon}, by {how} and the endgame search."


def _comparison(subject: Losses, rival: Losses, gap: Estimate | None) -> str:
    if gap and gap.value < 0:
        subject, rival = rival, subject
    if round(subject.points.value - rival.points.value) == 0:
        points = subject.points.value
        return f"{subject.bot} and {rival.bot} each give up about {points:z.0f} points a game."
    is_unsure = gap and gap.low is not None and gap.high is not None and gap.low < 0 < gap.high
    return _giving_up(subject, rival) + " That gap is within the noise." * bool(is_unsure)


def _giving_up(subject: Losses, rival: Losses | None, bound: str = "") -> str:
    more = {p: subject.phases[p].value - (rival.phases[p].value if rival else 0) for p in PHASES}
    total, phase = sum(more.values()), max(more, key=more.__getitem__)
    share = f"{more[phase]:.0f}" if more[phase] <= total + 0.5 else "all"
    than = f" more than {rival.bot}" if rival else ""
    where = f", {share} of them in the {phase}" if round(total) > 0 else ""
    return f"{subject.bot} gives up {bound}{total:z.0f} points a game{than}{where}."


def _named(move: str) -> str:
    return "a pass" if move == "-" else move
