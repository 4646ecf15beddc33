"""Compiling a word list into the arrays that `dawg.py` and `lookup.py` read.

Words arrive sorted, as letters 1 to 50 laid end to end, with an array of where each one starts.
"""

import numpy as np

from engine.alphabet import BEFORE_FIRST
from engine.kernels.intrinsics import count_bits
from engine.kernels.jit import entry, kernel
from engine.kernels.layout import (
    ANAGRAMS,
    ANY_LETTER,
    BYTES,
    INTS,
    NODE,
    TABLES,
    Array,
    Record,
    Tables,
    array_of,
)
from engine.kernels.packing import folded, scramble
from engine.kernels.words.dawg import ENDS_WORD, ROOT
from engine.kernels.words.lookup import (
    BLOCK,
    LETTER_KEYS,
    add_completion,
    anagram_index,
    filter_bits,
    home,
    may_spell,
)
from engine.limits import MAX_LETTERS, MAX_SIDE

_MAX_LOAD = 0.65
_LETTERS_A_BLOCK = 20  # with ENABLE, one lookup in twenty then names a wrong letter


@kernel
def _are_equal(node: Record, other: Record) -> bool:
    return bool(node.letters == other.letters and node.children == other.children)


@kernel
def _close_node(dawg: Array, register: Array, draft: Array, into: Record) -> None:
    """Turn a draft (its letters, then its children) into a node, reusing equal children.

    `dawg[0].children` counts the nodes in use.
    """
    count, mixed = count_bits(draft[0].letters & ANY_LETTER), np.uint64(0)
    for index in range(1, count + 1):
        mixed = scramble(
            scramble(mixed + np.uint64(draft[index].letters)) + np.uint64(draft[index].children)
        )
    place = int(np.int64(mixed)) & (len(register) - 1)
    while register[place] != 0:
        same = 0
        while same < count and _are_equal(dawg[register[place] + same], draft[1 + same]):
            same += 1
        if same == count:
            break
        place = (place + 1) & (len(register) - 1)
    if register[place] == 0:
        register[place] = dawg[0].children
        for index in range(count):
            dawg[register[place] + index] = draft[1 + index]
        dawg[0].children += count
    into.letters, into.children = draft[0].letters, register[place]


@entry(BYTES, INTS, array_of(NODE), array_of("i4"), array_of(NODE, 2))
def _build_dawg(letters: Array, starts: Array, dawg: Array, register: Array, drafts: Array) -> int:
    """Daciuk's construction for sorted input: a node is final once a word branches off above it."""
    dawg[0].children = ROOT + 1
    depth = 0
    words = len(starts) - 1
    for word in range(words + 1):
        length = starts[word + 1] - starts[word] if word < words else 0
        shared = 0
        while shared < min(depth, length) and (
            letters[starts[word] + shared] == letters[starts[word - 1] + shared]
        ):
            shared += 1
        while depth > shared:
            depth -= 1
            last = drafts[depth, count_bits(drafts[depth, 0].letters & ANY_LETTER)]
            _close_node(dawg, register, drafts[depth + 1], last)
        while depth < length:
            drafts[depth, 0].letters |= 1 << letters[starts[word] + depth]
            depth += 1
            drafts[depth, 0].letters = ENDS_WORD if depth == length else 0
    _close_node(dawg, register, drafts[0], dawg[ROOT])
    size: int = dawg[0].children
    return size


@kernel
def _note_contexts(tables: Tables, letters: Array, start: int, end: int) -> None:
    """Record where each run of a word's letters stands, if that run has an entry."""
    for first in range(start, end):
        key = LETTER_KEYS[letters[first]]
        for last in range(first + 1, end):
            key += LETTER_KEYS[letters[last]]
            if not may_spell(tables, key):
                continue
            run = tables.anagrams[anagram_index(tables.anagrams, key)]
            if run.count:
                run.shapes |= 1 << (8 * min(first - start, 7) + min(end - 1 - last, 7))
                if first > start:
                    run.before |= folded(1 << letters[first - 1])
                if last + 1 < end:
                    run.after |= folded(1 << letters[last + 1])


@entry(BYTES, INTS, INTS, INTS, TABLES)
def _index_words(letters: Array, starts: Array, keys: Array, order: Array, tables: Tables) -> None:
    """Fill the hash tables. `order` lists the words with anagrams side by side."""
    written = 0
    for word in order:
        key = keys[word]
        group = tables.anagrams[anagram_index(tables.anagrams, key)]
        if group.count == 0:
            group.key, group.first = key, written
            tables.anagram_filter[home(tables.anagram_filter, key)] |= filter_bits(key)
        group.count += 1
        add_completion(tables, key, 0)
        for letter in letters[starts[word] : starts[word + 1]]:
            tables.spellings[written] = letter
            written += 1
            add_completion(tables, key - LETTER_KEYS[letter], letter)
    for word in order:
        _note_contexts(tables, letters, starts[word], starts[word + 1])


def _capacity(entries: int) -> int:
    return 1 << int(entries / _MAX_LOAD + 1).bit_length()


def build_tables(content: bytes) -> Tables:
    """Compile sorted spellings, one to a line. Those too long for any board are dropped."""
    text = np.frombuffer(content + b"\n", np.uint8)
    lengths = np.diff(np.flatnonzero(text == ord("\n")), prepend=-1) - 1
    fitting = np.repeat(lengths <= MAX_SIDE, lengths + 1) & (text != ord("\n"))
    letters, lengths = (text[fitting] - BEFORE_FIRST).view(np.int8), lengths[lengths <= MAX_SIDE]
    if np.any((letters < 1) | (letters > MAX_LETTERS)) or np.any(lengths < 2):
        raise ValueError("only words of two or more letters can be compiled")
    starts = np.concatenate([np.zeros(1, np.int64), np.cumsum(lengths)])

    dawg = np.zeros(len(letters) + MAX_LETTERS + 2, NODE)
    register = np.zeros(_capacity(len(dawg)), np.int32)
    drafts = np.zeros((MAX_SIDE + 1, MAX_LETTERS + 1), NODE)
    size = _build_dawg(letters, starts, dawg, register, drafts)

    keys = np.add.reduceat(LETTER_KEYS[letters], starts[:-1])
    groups = _capacity(len(np.unique(keys)))
    tables = Tables(
        dawg=dawg[:size].copy(),
        anagrams=np.zeros(groups, ANAGRAMS),
        anagram_filter=np.zeros(max(1, groups // 4), np.int64),
        completions=np.zeros(BLOCK * _capacity(len(letters) // _LETTERS_A_BLOCK), np.int64),
        spellings=np.zeros(len(letters), np.int8),
    )
    # Short words are looked up most. Going first, they get their home entries and stay together.
    _index_words(letters, starts, keys, np.lexsort((keys, lengths)), tables)
    return tables
