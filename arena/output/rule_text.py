"""A rule set in words, and as a file."""

import json
from collections.abc import Iterator

from arena.output.terminal import aligned
from engine import Rules, bare, square_name
from engine.notation import draw_board, legend


def rules_summary(rules: Rules) -> str:
    tiles = sum(rules.counts.values())
    return (
        f"{rules.rows}x{rules.columns}, {tiles} tiles, {_seats(rules)} players, bonus {rules.bonus}"
    )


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
    after, per_player, _ = rules.to_dict()["ending"].values()
    turns = ("round" if per_player else "turn") + "s" * (after > 1)
    without = "no score" if rules.zero_play_stalls else "no play"
    needs = "7 tiles" if rules.swap == "full_rack" else "only as many tiles as it returns"
    yield f"The first play covers {square_name(*rules.start)}."
    yield f"Placing 7 tiles earns {rules.bonus} more."
    yield f"For a swap, the bag needs {needs}."
    yield f"A stalled game ends after {after} {turns} in a row with {without}."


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
            text = json.dumps(value, ensure_ascii=False) if key == "name" else value
            lines.append(f"{key}: {text}")
    return "\n".join(lines) + "\n"
