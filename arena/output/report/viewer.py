"""The notable games, as the data that the page's script steps through."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.compute as pc

from arena.errors import RunError
from arena.output.replay.story import Story
from arena.output.wording import notable_title, replay_command, shortened
from arena.ratings import Games, Kind, Notable
from arena.store import GAMES, LUCK, Row
from arena.system import printable
from engine import IllegalMove, Move

_BUDGET = 1_500_000  # bytes for all the games
_WORTH_SHOWING = 1  # point
_LONGEST_REMARK = 400
_LONGEST_REASON = 2000
_ESCAPES = str.maketrans({"<": r"\u003c", ">": r"\u003e", "&": r"\u0026"})


def first_fault(picks: list[Notable]) -> int | None:
    """Which pick shows a fault best. A forfeit has the traceback."""
    kinds = [pick.kind for pick in picks]
    return next((kinds.index(kind) for kind in (Kind.FORFEIT, Kind.FAULT) if kind in kinds), None)


class Shown(NamedTuple):
    """An entry of the viewer's menu."""

    title: str
    story: Story
    step: int  # 0 is the deal, n shows turn n - 1, and the last shows the result
    command: str


def menu(run: Games, picks: list[Notable], luck: bool, is_public: bool) -> list[Shown]:
    """What `is_public` has no path, and none of a bot's notes or tracebacks."""
    stories = {story.row["game"]: story for story in _stories(run, picks, luck, is_public)}
    return [
        Shown(
            notable_title(pick),
            story := stories[pick.row["game"]],
            _first_step(pick, story),
            replay_command(
                Path("RUN") if is_public else run.path_of(pick.shard).absolute(), pick.row["game"]
            ),
        )
        for pick in picks
    ]


def viewer_data(entries: list[Shown], grades: Callable[[Story], list[Row]]) -> str:
    """JSON that is safe inside a script element. Games past the budget come without moves."""
    games, room, rules = {}, _BUDGET, entries[0].story.rules
    for game, story in {each.story.row["game"]: each.story for each in entries}.items():
        try:
            described = _game(story, {grade["turn"]: grade for grade in grades(story)})
        except (RunError, IllegalMove) as error:
            described = {"problem": str(error)}
        if (size := len(_dump(described))) > room:
            described, size = {"problem": "This game is too long for the page."}, 0
        games[game], room = described, room - size
    picks = [{"game": e.story.row["game"], "step": e.step, "command": e.command} for e in entries]
    faces = {rules.alphabet.blank_for(tile): tile for tile in rules.alphabet}
    return _dump({"values": dict(rules.values), "faces": faces, "games": games, "picks": picks})


def _dump(value: Any) -> str:
    return json.dumps(value, separators=(",", ":")).translate(_ESCAPES)


def _stories(run: Games, picks: list[Notable], luck: bool, is_public: bool) -> Iterator[Story]:
    wanted: dict[str, set[str]] = defaultdict(set)
    for pick in picks:
        wanted[pick.shard].add(pick.row["game"])
    for shard, ids in wanted.items():
        chosen = pc.field("game").isin(sorted(ids))
        moves: dict[str, list[Row]] = defaultdict(list)
        for move in run.shard("moves", shard).filter(chosen).to_pylist():
            moves[move["game"]].append(_withheld(move) if is_public else move)
        for row in (
            run.shard("games", shard, [*GAMES.names, *LUCK.names[1:] * luck])
            .filter(chosen)
            .to_pylist()
        ):
            yield Story.of(run, _withheld(row) if is_public else row, moves[row["game"]])


def _withheld(row: Row) -> Row:
    """Of the texts that a bot had a hand in, only their kind."""
    texts = (key for key in ("fault", "forfeit_reason") if row.get(key))
    return row | {key: row[key].partition(":")[0] for key in texts} | {"notes": None}


def _first_step(pick: Notable, story: Story) -> int:
    if pick.kind == Kind.MISTAKE:
        return pick.turn + 1
    for step, move in enumerate(story.moves, 1):
        if pick.kind == Kind.BEST_PLAY and move["score"] == pick.value:
            return step
        if (
            pick.kind == Kind.FAULT
            and move["fault"]
            and story.row["bots"][move["seat"]] == pick.bot
        ):
            return step
    return len(story.moves) + 1


def _game(story: Story, grades: dict[int, Row]) -> dict[str, Any]:
    row, moves = story.row, []

    def squares(placed: Iterable[tuple[int, int, str]]) -> list[tuple[int, str]]:
        return [(row * story.rules.columns + column, tile) for row, column, tile in placed]

    for turn, move in enumerate(story.moves):
        described = {key: move[key] for key in ("seat", "rack", "move", "score", "words")}
        described |= {"placed": squares(story.placements(turn)), "total": story.totals[turn]}
        described["time"] = story.time(turn)
        if story.is_withdrawn(turn):
            described["withdrawn"] = True
        for key, text in (("fault", move["fault"]), ("notes", story.notes(turn))):
            if text:
                described[key] = shortened(printable(text), _LONGEST_REMARK)
        if luck := story.luck(turn):
            described |= {"drawn": move["drawn"], "luck": luck}
        if grade := grades.get(turn):
            described["win"] = grade["win"]
        if grade and grade["loss"] >= _WORTH_SHOWING:
            described["better"] = {key: grade[key] for key in ("best", "loss", "kind")}
            described["better"]["placed"] = squares(
                Move.parse(grade["best"], story.rules.alphabet).placements
            )
        moves.append(described)
    first = [[n, tile] for n, tile in enumerate(chain(*story.start.grid)) if tile != "."]
    return {
        "names": list(map(printable, story.names)),
        "start": {"placed": first, "scores": story.start.scores},
        "moves": moves,
        "budget": next((grade["budget"] for grade in grades.values()), None),
        **{key: row[key] for key in ("racks", "scores")},
        "adjustments": [a - b for a, b in zip(row["adjustments"], story.penalties, strict=True)],
        "outcome": printable(f"{story.outcome} {story.luck_summary()}".rstrip()),
        "reason": shortened(printable(row["forfeit_reason"] or ""), _LONGEST_REASON),
    }


def worth_showing(picks: list[Notable], shown: set[str], most_faults: int) -> list[Notable]:
    """The general picks, the worst losses of the bots on show, and the first bots' faults."""
    kept: list[Notable] = []
    for pick in picks:
        if pick.kind == Kind.WORST_LOSS:
            kept += [pick] * (pick.bot in shown)
        elif sum(other.kind == pick.kind for other in kept) < most_faults:
            kept.append(pick)
    return kept
