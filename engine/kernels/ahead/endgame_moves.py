"""The moves of an endgame position, the likeliest first, and which of them can be skipped.

A **node** is a position on the line being searched. Its board is `boards[level]`, which a pass
shares with the node before it. Its moves are rows of `plays`, above those of that node.
"""

from typing import NamedTuple

import numpy as np

from engine.kernels.ahead.choosing import (
    Searcher,
    others_points,
    price_tiles,
    rack_points,
    search,
    swing,
    value_closing,
)
from engine.kernels.intrinsics import lowest_bit
from engine.kernels.jit import callee, inlined, kernel
from engine.kernels.layout import (
    CODE,
    EQUITY,
    EQUITY_UNIT,
    INTS,
    PLAY_COLUMNS,
    ROWS,
    SCORE,
    SIDE,
    SPAN,
    STATES,
    Array,
    Record,
    Tables,
    array_of,
    tuple_of,
)
from engine.kernels.packing import crosswise, line_and_start, tile_at, tile_count
from engine.kernels.search import all_plays, leave_values
from engine.kernels.search.best_plays import TOO_MANY_BLANKS
from engine.limits import BLANK

_find_all_plays, _find_kept = callee(all_plays.find_all_plays), callee(leave_values.find_kept)

INFINITY = 1 << 30
_STAGES = (3, 48, INFINITY)  # plays are listed in stages, since the first often settles a node
_THREATS = 12  # how many of the opponent's ways to go out are kept in mind
_SLOW_GAIN = 6  # points: what a tile earns by being played on its own later
_FORCED = 1 << 30  # in equity units, more than any play scores

NODE = np.dtype(
    [
        *((name, "i8") for name in ("key", "level", "seat", "stalled")),
        ("patience", "i8"),  # stalled turns until the game ends
        *((name, "i8") for name in ("code", "span", "score")),  # of the move being tried
        *((name, "i8") for name in ("first_code", "first_span")),  # tried ahead of the list
        *((name, "i8") for name in ("stage", "first_row", "listed", "tried")),
        ("is_whole", "?"),  # whether every move has been listed
        ("threats", "i8"),  # how many, or -1 before they are needed
        ("threat_scores", "i8", _THREATS),
        ("blocks", "u2", (SIDE, SIDE)),  # a bit for each threat that a tile here would disturb
    ],
    align=True,
)


class Lister(NamedTuple):
    boards: Array
    plays: Array
    scratches: Array
    partials: Array
    kept: Array  # for one number
    full: Array  # a flag: `plays` or `partials` was too small


LISTER = tuple_of(
    Lister, STATES, ROWS, array_of(all_plays.SCRATCH), array_of(all_plays.PARTIAL), INTS, INTS
)


@inlined
def _precedes(one: Array, other: Array) -> bool:
    return (one[EQUITY], one[SCORE], other[CODE]) > (other[EQUITY], other[SCORE], one[CODE])


@kernel
def _sort(plays: Array) -> None:
    """Shell's method, which needs no memory."""
    gap = len(plays)
    while gap > 1:
        gap = gap // 3 + 1 if gap > 2 else 1
        for start in range(gap, len(plays)):
            place = start
            while place >= gap and _precedes(plays[place], plays[place - gap]):
                for column in range(PLAY_COLUMNS):
                    one, other = plays[place, column], plays[place - gap, column]
                    plays[place, column], plays[place - gap, column] = other, one
                place -= gap


@kernel
def _best_plays(
    lister: Lister,
    tables: Tables,
    searcher: Searcher,
    level: int,
    seat: int,
    first_row: int,
    count: int,
) -> int:
    """List a seat's best plays by the searcher's values, and return how many there are."""
    boards, rows = lister.boards[level:], lister.plays[first_row:]
    if count <= len(rows):
        found = search(boards, tables, seat, searcher, rows[:count])
        if found != TOO_MANY_BLANKS:
            return found
    found = _find_all_plays(boards, tables, seat, lister.scratches, lister.partials, rows)
    if not 0 <= found <= len(rows):
        lister.full[0] = True
        return 0
    for row in range(found):
        _find_kept(boards[0].racks[seat], rows[row : row + 1], lister.kept)
        rows[row, EQUITY] = rows[row, SCORE] * EQUITY_UNIT + searcher.values[lister.kept[0]]
    _sort(rows[:found])
    return min(found, count)


@kernel
def _value_hurried(board: Record, seat: int, values: Array) -> None:
    value_closing(board, seat, others_points(board, seat), values)


@kernel
def _is_stuck(lister: Lister, tables: Tables, searcher: Searcher, node: Record, seat: int) -> bool:
    """Whether a seat holds a tile that is in no play."""
    board, playable = lister.boards[node.level], 0
    for line in range(SIDE):
        anchors = board.anchors[line]
        while anchors:
            position = lowest_bit(anchors)
            anchors &= anchors - 1
            playable |= board.allowed[line, position] & board.allowed[crosswise(line, position)]
    rack = board.racks[seat]
    for index in range(tile_count(rack)):
        tile = tile_at(rack, index)
        if tile == BLANK or (playable >> tile) & 1 or (index and tile == tile_at(rack, index - 1)):
            continue
        for subset in range(1 << tile_count(rack)):
            searcher.values[subset] = -_FORCED * ((subset >> index) & 1)
        found = _best_plays(lister, tables, searcher, node.level, seat, node.first_row, 1)
        if not found or lister.plays[node.first_row, EQUITY] < 0:
            return True
    return False


@inlined
def _take(node: Record, code: int, span: int, score: int) -> None:
    node.code, node.span, node.score = code, span, score


@kernel
def first_choice(lister: Lister, tables: Tables, searcher: Searcher, node: Record) -> None:
    """Take the move of a player who looks no further.

    Against a stuck tile there is no hurry to go out, so it makes each tile last.
    """
    board = lister.boards[node.level]
    rack = board.racks[node.seat]
    if tile_count(rack) > 1 and _is_stuck(lister, tables, searcher, node, 1 - node.seat):
        price_tiles(board, rack, -_SLOW_GAIN, searcher.values)
    else:
        _value_hurried(board, node.seat, searcher.values)
    _take(node, 0, 0, 0)
    if _best_plays(lister, tables, searcher, node.level, node.seat, node.first_row, 1):
        row = lister.plays[node.first_row]
        _take(node, row[CODE], row[SPAN], row[SCORE])


@kernel
def next_move(
    lister: Lister, tables: Tables, searcher: Searcher, node: Record, stages: int
) -> bool:
    """Take the next play of the first `stages`. If those are all the plays, a pass comes last."""
    while node.tried <= node.listed:
        if node.tried == node.listed and not node.is_whole:
            if node.stage == stages:
                return False
            _value_hurried(lister.boards[node.level], node.seat, searcher.values)
            count = _STAGES[node.stage]
            node.listed = _best_plays(
                lister, tables, searcher, node.level, node.seat, node.first_row, count
            )
            node.stage, node.is_whole = node.stage + 1, node.listed < count
        _take(node, 0, 0, 0)
        if node.tried < node.listed:
            row = lister.plays[node.first_row + node.tried]
            _take(node, row[CODE], row[SPAN], row[SCORE])
        node.tried += 1
        if (node.code, node.span) != (node.first_code, node.first_span):
            return True
    return False


@inlined
def _square(line: int, position: int) -> tuple[int, int]:
    return (line, position) if line < SIDE else crosswise(line, position)


@kernel
def _mark_reach(board: Record, node: Record, code: int, span: int) -> None:
    """A play's squares, and those at both ends of every word through them.

    While all of these stay empty, the play stays legal and keeps its score.
    """
    line, start = line_and_start(code)
    for _ in range(tile_count(code)):
        position = start + lowest_bit(span)
        span &= span - 1
        node.blocks[_square(line, position)] |= 1 << node.threats
        for along, place in ((line, position), crosswise(line, position)):
            for direction in (-1, 1):
                end = place + direction
                while (board.occupied[along] >> end) & 1:
                    end += direction
                node.blocks[_square(along, end)] |= 1 << node.threats


@kernel
def _list_threats(lister: Lister, tables: Tables, searcher: Searcher, node: Record) -> None:
    """The best plays with which the opponent could go out."""
    board, other, first_row = lister.boards[node.level], 1 - node.seat, node.first_row + node.listed
    node.threats = 0
    for row in range(SIDE):
        for column in range(SIDE):
            node.blocks[row, column] = 0
    if node.stalled + 1 >= board.stall_limit:
        return
    _value_hurried(board, other, searcher.values)
    found = _best_plays(lister, tables, searcher, node.level, other, first_row, _THREATS)
    for play in lister.plays[first_row : first_row + found]:
        if tile_count(play[CODE]) == tile_count(board.racks[other]):
            _mark_reach(board, node, play[CODE], play[SPAN])
            node.threat_scores[node.threats] = play[SCORE]
            node.threats += 1


@kernel
def ceiling(lister: Lister, tables: Tables, searcher: Searcher, node: Record) -> int:
    """The most that the move being tried can gain, given the ways to go out that it leaves open."""
    board = lister.boards[node.level]
    rack = board.racks[node.seat]
    if not node.score or tile_count(node.code) == tile_count(rack):
        return INFINITY
    if node.threats < 0:
        _list_threats(lister, tables, searcher, node)
    (line, start), span, blocked = line_and_start(node.code), node.span, 0
    for _ in range(tile_count(node.code)):
        blocked |= node.blocks[_square(line, start + lowest_bit(span))]
        span &= span - 1
    threat = lowest_bit(~blocked)
    if threat >= node.threats:
        return INFINITY
    left = rack_points(board, rack) - rack_points(board, node.code)
    return int(node.score - node.threat_scores[threat] - swing(board) * left)
