"""The columns of a run's tables. Lists are in seat order, and seat 0 moves first."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

GAMES = pa.schema(
    [
        ("game", pa.string()),  # 16 hex digits
        ("seed", pa.int64()),
        ("deal", pa.int64()),
        ("hash", pa.string()),  # 16 hex digits
        ("ending", pa.string()),  # out, stalled or forfeit
        ("bots", pa.list_(pa.string())),
        ("scores", pa.list_(pa.int32())),  # final, adjustments and penalties included
        ("places", pa.list_(pa.int8())),  # 1 is first, ties share a place, a forfeiter is last
        ("bingos", pa.list_(pa.int32())),
        ("turns", pa.list_(pa.int32())),
        ("think_us", pa.list_(pa.int64())),  # summed over the seat's turns
        ("faults", pa.list_(pa.int32())),
        ("swaps", pa.list_(pa.int32())),
        ("racks", pa.list_(pa.string())),  # at the end
        ("adjustments", pa.list_(pa.int32())),
        ("tiles", pa.int32()),  # on the board at the end
        ("best_play", pa.int32()),  # the highest score of one move
        ("forfeit_seat", pa.int8()),  # null unless the ending is forfeit
        ("forfeit_reason", pa.string()),  # likewise
        ("penalties", pa.list_(pa.int32())),  # the points paid for overtime; null if no clock ran
    ]
)

MOVES = pa.schema(
    [
        ("game", pa.string()),
        ("turn", pa.int32()),
        ("seat", pa.int8()),
        ("rack", pa.string()),  # before the move
        ("move", pa.string()),
        ("words", pa.list_(pa.string())),  # the main word first
        ("score", pa.int32()),
        ("drawn", pa.string()),
        ("think_us", pa.int64()),
        ("fault", pa.string()),  # null, or "kind: reason", one line for each fault of the turn
        ("notes", pa.string()),  # null, or a JSON object
    ]
)


# A row for each row of `games`, in its order. Only where luck was asked for.
LUCK = pa.schema(
    [
        ("game", pa.string()),
        ("luck_points", pa.list_(pa.float64())),  # each seat's, summed over its draws
        ("luck_wins", pa.list_(pa.float64())),  # the earlier seat's, for 0 v 1, 0 v 2, ... 2 v 3
        ("deal_luck", pa.list_(pa.float64())),  # of each seat's first rack, in points
        ("turn_luck", pa.list_(pa.float64())),  # of the draw after each move
    ]
)


ANALYST = 2  # raise it when the grades change: those of two analysts do not compare

# A row for each move of the games that were analysed, and for each budget.
GRADES = pa.schema(
    [
        ("game", pa.string()),
        ("turn", pa.int32()),
        ("seat", pa.int8()),
        ("bot", pa.string()),
        ("budget", pa.int32()),
        ("cgp", pa.string()),  # as the mover saw it
        ("move", pa.string()),
        ("best", pa.string()),
        ("phase", pa.string()),
        ("kind", pa.string()),  # null for the best move
        ("loss", pa.float64()),  # in points
        ("win_loss", pa.float64()),
        ("win", pa.float64()),  # the mover's chance after the move
        ("exact", pa.bool_()),
        ("analyst", pa.int8()),  # its version. The first one's files lack the column
    ]
)

LATE = "late: "  # starts such a line of a move's `fault`


def was_late(move: Mapping[str, Any]) -> bool:
    return any(fault.startswith(LATE) for fault in (move["fault"] or "").splitlines())
