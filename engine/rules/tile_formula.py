"""A tile set worked out from a word list, by the formula that `lexeme` publishes.

1. Keep the words of up to 7 letters†, less those that are another listed word plus `s`, `es`, `ed`
   or `ing`. Count each letter in them, giving `f`.
2. A letter's quota is its share of the tiles. It gets the whole part of that, and at least one†.
   Tiles still left go one at a time to the letter furthest below its quota. If the minimum of one
   overshoots the total, the letters furthest above their quota give tiles back†.
3. A letter's value is `min(10, round((f / f_max) ** -0.9))`, and 10 if it never occurs†.

A † marks our own choice. The description counts the whole list, but only with a limit of 7 or 8
letters does ENABLE give its figures: 9 `S` tiles before inflections are dropped, 5 after, and 38.3%
vowels. Its 32.7% vowels before that cannot be reached, since no number of tiles is 32.7% of 94.
`lexio` says only that its values run from 1 to 10, so it has the same formula†.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from string import ascii_uppercase
from unicodedata import normalize

from engine.alphabet import LATIN, Alphabet, bare, capitals, tiles_in
from engine.files import decode, has_suffix, read_bytes, word_list
from engine.limits import MAX_LETTERS
from engine.rules.lexicon import Lexicon, Source, file_of

LONGEST_COUNTED = 7
ENDINGS = ("S", "ES", "ED", "ING")
MAX_VALUE = 10
RARITY_EXPONENT = -0.9
_RARE = 1e-4  # of a list's letters; such a letter is a stray
_STRESS = dict.fromkeys([0x300, 0x301])  # the grave and the acute


def alphabet_of(words: Source) -> Alphabet:
    """A to Z for a list in the Latin script. For another, its letters with no marks of stress."""
    if isinstance(words, Lexicon) and (words.alphabet is not LATIN or not words._file):
        return words.alphabet
    if str(words).lower() == "enable" or has_suffix(path := file_of(words), ".kwg"):
        return LATIN
    text = "".join(word_list.entries_of(decode(read_bytes(path, word_list.MAX_MEGABYTES), path)))
    found = Counter(normalize("NFC", normalize("NFD", text).translate(_STRESS)))
    letters: Counter[str] = Counter()
    for letter, count in zip(capitals(list(found)), found.values(), strict=True):
        letters[letter] += count * letter.isalpha()  # which a combining mark is not
    latin = (n for letter, n in letters.items() if b"!" not in LATIN._spell(letter)[0])
    if 2 * sum(latin) >= letters.total():
        return LATIN
    common = (each for each, n in letters.most_common(MAX_LETTERS) if n > _RARE * letters.total())
    return Alphabet.of(sorted(common, key=lambda letter: normalize("NFD", letter)))


def counted_words(words: Iterable[str], drop_inflections: bool = True) -> list[str]:
    """The words short enough for a rack, less those that only inflect another."""
    short = {word for word in words if len(tiles_in(word)) <= LONGEST_COUNTED}
    if not drop_inflections:
        return sorted(short)
    return sorted(short - {stem + ending for stem in short for ending in ENDINGS})


def derive_tiles(
    words: Iterable[str], total: int, alphabet: Sequence[str] = ascii_uppercase
) -> dict[str, tuple[int, int]]:
    """Share `total` tiles (one a letter or more) by those of `words`: letter to (count, value)."""
    found = Counter(map(bare, tiles_in("".join(words))))
    letters, most = found.total(), max(found.values())
    quota = {letter: Fraction(found[letter] * total, letters) for letter in alphabet}
    counts = {letter: max(1, int(quota[letter])) for letter in alphabet}
    while sum(counts.values()) < total:
        counts[max(counts, key=lambda letter: quota[letter] - counts[letter])] += 1
    # The floor of one tile can overshoot where many letters are rare.
    while sum(counts.values()) > total:
        spare = [letter for letter in counts if counts[letter] > 1]
        counts[min(spare, key=lambda letter: quota[letter] - counts[letter])] -= 1
    return {letter: (counts[letter], _value(found[letter] / most)) for letter in counts}


def _value(share: float) -> int:
    return min(MAX_VALUE, round(share**RARITY_EXPONENT)) if share else MAX_VALUE
