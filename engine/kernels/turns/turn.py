"""One turn of a game: judge the move, make it, draw, and see whether the game has ended.

Nothing about the move is trusted here, not even that it is well formed.
"""

from engine.kernels.intrinsics import bit_length, count_bits
from engine.kernels.jit import entry, kernel
from engine.kernels.layout import (
    BAG_TOO_LOW,
    BLANK,
    CODE,
    CODE_BITS,
    DOWN_SHIFT,
    DRAWN,
    EMPTY,
    GAME_OVER,
    INT,
    LACKS_TILES,
    LETTER,
    MALFORMED,
    ONE_LETTER,
    OUT,
    PLAYING,
    RACK,
    REFUSED,
    ROWS,
    SCORE,
    SEAT,
    SPAN,
    STALLED,
    STATES,
    TABLES,
    TILES_MASK,
    UNJOINED,
    UNLISTED,
    Array,
    Record,
    Tables,
)
from engine.kernels.packing import line_and_start, take_from_rack, tile_at, tile_count
from engine.kernels.turns.bag import draw, put_back
from engine.kernels.turns.board import is_written_across, lay_play, score_play
from engine.kernels.words.dawg import ENDS_WORD, ROOT, letters_of, step
from engine.limits import MAX_SIDE, RACK_SIZE


@kernel
def rack_after(rack: int, code: int) -> int:
    """The rack less the move's tiles, or REFUSED if it lacks one."""
    for index in range(tile_count(code)):
        rack = take_from_rack(rack, min(tile_at(code, index), BLANK))
        if rack < 0:
            return REFUSED
    return rack


@kernel
def _judge(state: Record, tables: Tables, code: int, span: int) -> int:
    """The score of a move, whatever the rack holds, or its faults negated."""
    count = tile_count(code)
    if code >> CODE_BITS or span < 0 or (span == 0 and code > TILES_MASK):
        return -MALFORMED
    if span == 0:
        for index in range(count):
            if tile_at(code, index) > BLANK:
                return -MALFORMED
        return 0 if count <= state.swap_limits[min(state.bag_size, RACK_SIZE)] else -BAG_TOO_LOW

    line, start = line_and_start(code)
    length = bit_length(span) - 1
    row, column = line_and_start(code & ~(1 << DOWN_SHIFT))
    if max(row, column, start + length - 1) > MAX_SIDE:
        return -MALFORMED
    if count == 0 or count_bits(span) != count + 1 or is_written_across(state, line, start, span):
        return -MALFORMED
    if (state.tiles[line, start - 1] | state.tiles[line, start + length]) & LETTER:
        return -MALFORMED
    joined = (state.anchors[line] >> start) & (span ^ (1 << length))
    faults = (0 if joined else UNJOINED) | (ONE_LETTER if length < 2 else 0)
    node, placed = ROOT, 0
    for offset in range(length):
        tile = state.tiles[line, start + offset]
        if (span >> offset) & 1:
            if tile != EMPTY:
                return -MALFORMED
            tile = tile_at(code, placed)
            placed += 1
        if not (state.allowed[line, start + offset] >> (tile & LETTER)) & 1:
            return -(faults | UNLISTED)
        node = step(tables.dawg, node, tile & LETTER)
    faults |= 0 if letters_of(tables.dawg, node) & ENDS_WORD else UNLISTED
    return -faults if faults else score_play(state, line, start, span, code)


@kernel
def _settle(state: Record, ending: int) -> None:
    """Each seat pays for its rack, and one who went out is paid for them all."""
    state.ending = ending
    loss, gain = (state.out_loss, state.out_gain) if ending == OUT else (state.stall_loss, 0)
    for seat in range(state.players):
        for index in range(RACK_SIZE):
            value = state.values[tile_at(state.racks[seat], index)]
            state.adjustments[seat] -= loss * value
            state.adjustments[state.mover] += gain * value
    for seat in range(state.players):
        state.scores[seat] += state.adjustments[seat]


@entry(STATES, TABLES, INT, INT, INT)
def judge_move(states: Array, tables: Tables, seat: int, code: int, span: int) -> int:
    """What the move would score for this seat, or its faults negated."""
    verdict = _judge(states[0], tables, code, span)
    if rack_after(states[0].racks[seat], code) == REFUSED:
        return -(LACKS_TILES | max(-verdict, 0))
    return verdict


@entry(STATES, TABLES, ROWS, INT, INT, INT)
def make_move(states: Array, tables: Tables, log: Array, turn: int, code: int, span: int) -> int:
    """Make and log the move. Return the next seat, GAME_OVER, or REFUSED with nothing changed."""
    state = states[0]
    seat: int = state.mover
    kept = rack_after(state.racks[seat], code)
    if state.ending != PLAYING or kept == REFUSED:
        return REFUSED
    score = _judge(state, tables, code, span)
    if score < 0:
        return REFUSED

    row = log[turn]
    row[CODE], row[SPAN], row[SCORE] = code, span, score
    row[RACK], row[SEAT] = state.racks[seat], seat
    state.racks[seat] = kept
    state.scores[seat] += score
    if span:
        lay_play(state, tables, code, span)
        row[DRAWN] = draw(state, seat, RACK_SIZE - tile_count(kept))
    else:
        middle = state.bag_middle
        row[DRAWN] = draw(state, seat, tile_count(code))
        for index in range(tile_count(code)):
            put_back(state, tile_at(code, index))
        state.bag_middle = middle  # were it to follow the tiles, their places would be biased

    progress = score > 0 or (span != 0 and not state.zero_play_stalls)
    state.stalled = 0 if progress else state.stalled + 1
    if span and state.racks[seat] == 0:
        _settle(state, OUT)
    elif state.stalled >= state.stall_limit:
        _settle(state, STALLED)
    seat = (seat + 1) % state.players
    state.mover = seat
    return seat if state.ending == PLAYING else GAME_OVER
