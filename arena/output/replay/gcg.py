"""A stored game as GCG."""

from operator import add

from arena.output.replay.story import Story
from arena.output.wording import readable_notes, seat_names, shortened
from arena.system import printable
from engine import Result
from engine.notation import GcgWriter

_LONGEST_NOTE = 200


def write_gcg(story: Story, turn: int | None = None) -> str:
    """The whole game, or the moves before `turn` and the rack that faces it."""
    row, gcg = story.row, GcgWriter(seat_names(story.row["bots"], 1))
    if not story.moves[:turn]:
        gcg.begin_with_passes([story.rack(seat, 0) for seat in range(len(story.names))])
    for move, total in zip(story.moves[:turn], story.totals, strict=False):
        gcg.move(move["seat"], move["rack"], move["move"], move["score"], total)
        if remarks := [text for text in (move["fault"], readable_notes(move["notes"])) if text]:
            gcg.note(_line(" ".join(remarks)))
    if turn is None and row["ending"] == "forfeit":
        _write_penalties(gcg, story)
        cause = row["forfeit_reason"].partition("\n")[0]
        gcg.note(_line(f"{story.outcome} {cause}"))
    elif turn in (None, len(story.moves)) and row["ending"] != "forfeit":
        result = Result(*(row[key] for key in Result._fields))
        before = tuple(map(add, result.scores, story.penalties))
        gcg.ending(result._replace(scores=before), story.rules)
        _write_penalties(gcg, story)
    elif turn is not None and (rack := story.rack(seat := turn % len(story.names), turn)):
        gcg.rack(seat, rack)
    return str(gcg)


def _write_penalties(gcg: GcgWriter, story: Story) -> None:
    for seat, points in enumerate(story.penalties):
        if points:
            gcg.penalty(seat, story.row["racks"][seat], points)


def _line(text: str) -> str:
    return shortened(printable(" ".join(text.split())), _LONGEST_NOTE)
