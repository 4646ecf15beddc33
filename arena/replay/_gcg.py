"""A game as GCG. `docs/report.md` says where its endings differ from the arena's."""

import re
from collections.abc import Iterator

from arena.replay._story import Story
from arena.replay._words import printable, shortened

_LONGEST_NOTE = 200


def write_gcg(story: Story, turn: int | None = None) -> str:
    """The whole game, or the moves before `turn` and the rack that faces it."""
    nicknames = _nicknames(story.names)
    lines = ["#character-encoding UTF-8"]
    for seat, name in enumerate(story.names):
        lines.append(f"#player{seat + 1} {nicknames[seat]} {_line(name[:1].upper() + name[1:])}")
    for move, total in zip(story.moves[:turn], story.totals, strict=False):
        made = f"{move['rack']} {move['move']} +{move['score']} {total}"
        lines.append(f">{nicknames[move['seat']]}: {made}")
        if remarks := [text for text in (move["fault"], move["notes"]) if text]:
            lines.append(f"#note {_line(' '.join(remarks))}")
    if turn is None or (turn == len(story.moves) and story.row["ending"] != "forfeit"):
        lines += _ending(story, nicknames)
    elif rack := story.rack(seat := turn % len(nicknames), turn):
        lines.append(f"#rack{seat + 1} {rack}")
    return "\n".join(lines) + "\n"


def _nicknames(names: list[str]) -> list[str]:
    plain = [re.sub(r"[^\w.-]+", "_", name) for name in names]
    if len(set(plain)) == len(plain):
        return plain
    return [f"{nickname}_{seat}" for seat, nickname in enumerate(plain, 1)]


def _line(text: str) -> str:
    return shortened(printable(" ".join(text.split())), _LONGEST_NOTE)


def _ending(story: Story, nicknames: list[str]) -> Iterator[str]:
    row, out = story.row, story.out_seat
    racks, scores, adjustments = row["racks"], row["scores"], row["adjustments"]
    if row["ending"] == "forfeit":
        cause = row["forfeit_reason"].partition("\n")[0]
        # A note must follow a move.
        yield f"#{'note' if story.moves else 'description'} {_line(f'{story.outcome} {cause}')}"
        return
    if out is not None:
        left = "".join(sorted("".join(racks)))
        if len(nicknames) == 2:
            gain = adjustments[out]
            yield f">{nicknames[out]}:  ({left}) +{2 * gain} {scores[out] + gain}"
            return
        yield f">{nicknames[out]}:  ({left}) +{adjustments[out]} {scores[out]}"
    for seat, rack in enumerate(racks):
        if rack:
            yield f">{nicknames[seat]}: {rack} ({rack}) -{-adjustments[seat]} {scores[seat]}"
