"""Finding words by their letters, in any order.

The **key** of some letters is the wrapped sum of a random number for each, so anagrams share a key
and one more letter is one addition. Two tables, each 2ⁿ long, hang on it:

- `anagrams` is open-addressed, and leads to the spellings of all words with these letters. A small
  bit filter in front of it answers most misses from the processor's cache.
- `completions` gives the letters that would make a word of these letters, and bit 0 if they make
  one already. It is a Bloom filter that is asked about every letter at once: a key's set is ORed
  into four integers of one block, rotated differently in each, and is read back as what all four
  have. So it can be too large but never too small, and callers confirm it.
"""

from hashlib import sha256

import numpy as np

from engine.kernels.intrinsics import rotated
from engine.kernels.jit import inlined
from engine.kernels.layout import ANY_LETTER, LETTER, Array, Tables

BLOCK = 4
_HOME_SHIFT = 4  # a doubled letter clears a sum's lowest bit
_FILTER_SHIFT = 30
_ROTATION_SHIFT = 40

LETTER_KEYS = np.array(
    [
        int.from_bytes(sha256(bytes([letter])).digest()[:8], signed=True)
        for letter in range(LETTER + 1)
    ]
)
LETTER_KEYS[0] = 0  # a blank on the rack


@inlined
def home(table: Array, key: int) -> int:
    return (key >> _HOME_SHIFT) & (len(table) - 1)


@inlined
def filter_bits(key: int) -> int:
    return (1 << ((key >> _FILTER_SHIFT) & 63)) | (1 << ((key >> (_FILTER_SHIFT + 6)) & 63))


@inlined
def may_spell(tables: Tables, key: int) -> bool:
    """False only if no word has these letters."""
    bits = filter_bits(key)
    passed: bool = tables.anagram_filter[home(tables.anagram_filter, key)] & bits == bits
    return passed


@inlined
def anagram_index(anagrams: Array, key: int) -> int:
    """The key's entry, or the free one (with a count of 0) where it would go."""
    index = home(anagrams, key)
    while anagrams[index].key != key and anagrams[index].key != 0:
        index = (index + 1) & (len(anagrams) - 1)
    return index


@inlined
def _share(completions: Array, key: int, part: int) -> tuple[int, int]:
    """Where one of a key's four integers is, and by how much its set is rotated there."""
    return (home(completions, key) & -BLOCK) + part, key >> (_ROTATION_SHIFT + 6 * part)


@inlined
def add_completion(tables: Tables, key: int, letter: int) -> None:
    for part in range(BLOCK):
        index, rotation = _share(tables.completions, key, part)
        tables.completions[index] |= rotated(1 << letter, -rotation)


@inlined
def completions_of(tables: Tables, key: int) -> int:
    found = ANY_LETTER | 1
    for part in range(BLOCK):
        index, rotation = _share(tables.completions, key, part)
        found &= rotated(tables.completions[index], rotation)
    return found


@inlined
def completing_letters(tables: Tables, key: int) -> int:
    return completions_of(tables, key) & ANY_LETTER
