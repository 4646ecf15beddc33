"""Putting into words the faults that the kernel found in a move."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from engine.alphabet import tiles_in
from engine.game.move import Move
from engine.kernels.layout import BAG_TOO_LOW, LACKS_TILES, ONE_LETTER, UNJOINED, UNLISTED, Array
from engine.limits import RACK_SIZE
from engine.notation import is_tile
from engine.rules.lexicon import Lexicon
from engine.rules.rules import Rules, start_names


class Scene(NamedTuple):
    """Where a move was tried."""

    rules: Rules
    lexicon: Lexicon
    board: Array
    rack: str
    bag_size: int


def reasons(faults: int, move: Move, formed: list[str], scene: Scene) -> Iterator[str]:
    rules, lexicon, board, rack, bag_size = scene
    if faults & LACKS_TILES:
        missing = "".join((Counter(tiles_in(move.used)) - Counter(tiles_in(rack))).elements())
        hint = " Lower case stands for a blank." if "?" in missing and move.kind == "play" else ""
        yield f"the rack {rack} lacks {missing}.{hint}"
    if faults & BAG_TOO_LOW:
        needed = min(
            n for n in range(RACK_SIZE + 1) if rules.swap_limit(n) >= len(tiles_in(move.tiles))
        )
        yield f"this swap needs {needed} in the bag, which holds {bag_size}."
    opening = not any(map(is_tile, board.flat))
    if faults & UNJOINED and opening:
        yield f"the first play must cover {start_names(rules)}."
    elif faults & UNJOINED:
        yield "the play must join the tiles already down."
    if faults & ONE_LETTER and opening:
        yield "a play must make a word of two or more letters."
    words = dict.fromkeys(formed) if faults & UNLISTED else {}
    if unknown := [word for word in words if not lexicon._has_as_written(word)]:
        yield f"not in the word list: {', '.join(unknown)}."
