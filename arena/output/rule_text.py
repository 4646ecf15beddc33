"""A rule set in words, and as a file."""

import json
from collections.abc import Iterator

from arena.output.terminal import aligned
from arena.output.wording import count
from engine import Rules, bare, start_names
from engine.notation import draw_board, legend

_LAST_RACKS = {
    "transfer": "At the end each seat loses its rack's value, and one who went out gains all that.",
    "double": "One who goes out gains twice the other racks. After a stall, each loses its own.",
    "deduct": "At the end each seat loses its rack's value, and nobody gains it.",
    "none": "The tiles that are left count for nothing.",
}


def rules_summary(rules: Rules) -> str:
    tiles = sum(rules.counts.values())
    bonus = _flow(rules.to_dict()["bonus"])
    return f"{rules.rows}x{rules.columns}, {tiles} tiles, {_seats(rules)} players, bonus {bonus}"


def rules_description(rules: Rules) -> str:
    parts = [
        f"{rules.name}: {rules_summary(rules)}",
        draw_board(rules, ["." * rules.columns] * rules.rows),
        legend(rules),
        "\n".join(_tile_table(rules)),
        "\n".join(_facts(rules)),
    ]
    return "\n\n".join(parts)


def _seats(rules: Rules) -> str:
    return " to ".join(map(str, dict.fromkeys(rules.players)))


def _tile_table(rules: Rules) -> list[str]:
    tiles = [tile for tile in (*rules.alphabet, "?") if rules.counts[tile]]
    rows = (
        ["tile", *map(bare, tiles)],
        ["count", *(f"{rules.counts[tile]:2}" for tile in tiles)],
        ["value", *(f"{rules.values[tile]:2}" for tile in tiles)],
    )
    return aligned(rows, "<" + ">" * len(tiles), gap=1)


def _facts(rules: Rules) -> Iterator[str]:
    after, per_player, *_ = rules.to_dict()["ending"].values()
    turns = ("round" if per_player else "turn") + "s" * (after > 1)
    without = "no score" if rules.zero_play_stalls else "no play"
    needs = "7 tiles" if rules.swap == "full_rack" else "only as many tiles as it returns"
    yield f"The first play covers {start_names(rules)}."
    for placed, points in rules.bonuses.items():
        yield f"Placing {count(placed, 'tile')} earns {points} more."
    yield f"For a swap, the bag needs {needs}."
    yield f"A stalled game ends after {after} {turns} in a row with {without}."
    yield _LAST_RACKS[rules.last_racks]


def rule_file(rules: Rules) -> str:
    """A file that stands alone: nothing in it is inherited or derived."""
    keys = rules.to_dict()
    lines = []
    for key, value in keys.items():
        if key == "board":
            lines += ["board: |", *(f"  {row}" for row in value)]
        elif key == "tiles":
            lines += ["tiles: # [count, value]", *(f"  {t}: {pair}" for t, pair in value.items())]
        elif key == "ending":
            lines += ["ending:", *(f"  {k}: {str(v).lower()}" for k, v in value.items())]
        else:
            text = json.dumps(value, ensure_ascii=False) if key == "name" else _flow(value)
            lines.append(f"{key}: {text}")
    return "\n".join(lines) + "\n"


def _flow(value: object) -> str:
    """Numbers and plain words as YAML, on one line."""
    return str(value).replace("'", "")
