"""The game as text: moves, logs, positions (CGP), whole games (GCG) and drawn boards."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from engine.notation.cgp import Fields, read_cgp, read_rack, unknown_tiles, write_cgp
    from engine.notation.columns import Log, TextColumn, words_formed
    from engine.notation.drawing import board_html, draw_board, is_tile, legend, text_width
    from engine.notation.gcg import GcgWriter
    from engine.notation.gcg_lines import PRAGMAS, Broken, Event, gcg_events, gcg_pragmas
    from engine.notation.moves import (
        Packed,
        as_others_see,
        fit,
        is_swap,
        move_text,
        play_at,
        read_move,
        swap_of,
    )
    from engine.notation.tiles import square_texts, tile_bytes
