"""The `move` column, read back without an object per move."""

import numpy as np
import pyarrow as pa

from engine import Alphabet, Plays, stored_moves


def parsed_moves(moves: pa.Table, alphabet: Alphabet) -> Plays:
    texts = moves["move"].fill_null("").combine_chunks()
    _, ends, characters = texts.buffers()
    bounds = np.frombuffer(ends, np.int32)[texts.offset : texts.offset + len(texts) + 1]
    return stored_moves(np.frombuffer(characters, np.int8), bounds, alphabet)
