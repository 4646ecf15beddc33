"""The working memory of the best-play search, which lasts from one search to the next."""

import numpy as np

from engine.kernels.layout import LINES, Array
from engine.kernels.search.slots import LINE_FIELDS, SLOT, SLOTS_PER_LINE
from engine.kernels.search.subsets import RANKS, SUBSET_FIELDS
from engine.limits import MAX_LETTERS

SLOT_CAPACITY = LINES * SLOTS_PER_LINE
BUCKETS = 256
HAND_BATCH, DOUBT_BATCH = 20, 96

HAND = np.dtype(
    [
        ("key", "i8"),  # of the whole word
        ("first", "i4"),  # its spellings, once it is looked up
        ("count", "i4"),
        ("slot", "u2"),
        ("subset", "u1"),
        ("one", "i1"),  # the letters of its blanks, or 0
        ("other", "i1"),
    ],
    align=True,
)

WORK = np.dtype(
    [
        *LINE_FIELDS,
        *SUBSET_FIELDS,
        ("fillable", "i2", SLOT_CAPACITY),  # slots
        ("bucket_head", "i2", BUCKETS),
        ("next_in_bucket", "i2", SLOT_CAPACITY),
        ("put_off", "i2", SLOT_CAPACITY),  # slots
        ("put_off_count", "i8"),
        ("doubt_key", "i8", DOUBT_BATCH + RANKS),
        ("doubt_slot", "u2", DOUBT_BATCH + RANKS),
        ("doubt_subset", "u1", DOUBT_BATCH + RANKS),
        ("doubts", "i8"),
        ("letters", "i8"),  # in the alphabet
        ("queued", "i8"),  # hands
        ("found", "i8"),  # plays
        ("threshold", "i8"),  # the k-th best equity so far
        ("fine_threshold", "i8"),
        ("is_fine", "i8"),  # whether every bound is within FINE_POINTS
        ("margin", "i8"),  # if not 0, plays that trail the best by more may be left out
    ],
    align=True,
)
HAND_CAPACITY = HAND_BATCH + DOUBT_BATCH + RANKS * MAX_LETTERS**2


def new_workspace() -> tuple[Array, Array, Array]:
    return np.zeros(1, WORK), np.zeros(SLOT_CAPACITY, SLOT), np.zeros(HAND_CAPACITY, HAND)
