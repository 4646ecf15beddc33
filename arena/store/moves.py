"""Reading the `moves` table back."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from engine import Alphabet, Plays, stored_moves

LATE = "late: "  # starts such a fault


def was_late(move: Mapping[str, Any]) -> bool:
    return any(fault.startswith(LATE) for fault in (move["fault"] or "").splitlines())


def parsed_moves(moves: pa.Table, alphabet: Alphabet) -> Plays:
    """The `move` column, without an object for each."""
    texts = moves["move"].fill_null("").combine_chunks()
    _, ends, characters = texts.buffers()
    bounds = np.frombuffer(ends, np.int32)[texts.offset : texts.offset + len(texts) + 1]
    return stored_moves(np.frombuffer(characters, np.int8), bounds, alphabet)
