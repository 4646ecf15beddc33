"""Tiles as text, and as the numbers that kernels work on. Nothing else converts between them.

A tile is **written** as its letter in upper case, or as its letters in square brackets: `[CH]`. A
blank that stands for it is the same in lower case or, in a script that has none, `[?א]`.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from operator import lshift
from string import ascii_uppercase
from typing import Any

from engine.errors import InputError
from engine.limits import BLANK, MAX_LETTERS, RACK_SIZE, TILE_BITS

LONGEST_TILE = 4  # characters
TILE_SHIFTS = range(TILE_BITS * (RACK_SIZE - 1), -1, -TILE_BITS)
BEFORE_FIRST = ord("a") - 1  # in a spelling, a letter is one byte: this plus its number

_TILE = re.compile(r"\[[^\[\]]+\]|.", re.DOTALL)
_JOINERS = "·'’"  # inside a tile, as in Catalan's L·L and Breton's C'H
_VOWELS = "AEIOUÆŒØƏАЕИОУЫЭЮЯІЄΑΕΗΙΟΥΩ"
_LIGATURES = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"}
_STAND_IN = 0xF0000  # private use, for a tile of several letters while a list is being spelt


def tiles_in(text: str) -> list[str]:
    return _TILE.findall(text) if "[" in text else list(text)


@lru_cache(maxsize=1024)
def is_letter(text: str) -> bool:
    """Whether this can be on a tile. It has no brackets."""
    inside = text[0] + re.sub(f"[{_JOINERS}]", "", text[1:-1]) + text[-1] if text else "?"
    return len(text) <= LONGEST_TILE and all(unicodedata.category(c)[0] in "LM" for c in inside)


@lru_cache(maxsize=1024)
def is_vowel(tile: str) -> bool:
    return len(tile) == 1 and tile != "Й" and unicodedata.normalize("NFD", tile)[0] in _VOWELS


def bare(tile: str) -> str:
    return tile[1:-1] if tile[:1] + tile[-1:] == "[]" else tile


def bracketed(letters: str) -> str:
    return letters if len(letters) == 1 else f"[{letters}]"


def upper(text: str, turkish: bool = False) -> str:
    """Character for character, so that ß stays one letter."""
    special = {"ß": "ẞ", "i": "İ" if turkish else "I"}
    letters = unicodedata.normalize("NFC", text)
    return "".join(special.get(c) or (c.upper() if len(c.upper()) == 1 else c) for c in letters)


class Alphabet:
    """A rule set's letters, in order. Supports `len`, `in` and iteration, over written tiles."""

    def __init__(self, _letters: tuple[str, ...], /) -> None:
        self._letters, self._is_turkish = _letters, "İ" in _letters
        self._texts = [""] * (2 * BLANK)
        self._texts[BLANK] = "?"
        self._codes = {"?": BLANK}
        for code, letter in enumerate(_letters, 1):
            small, marked = self._lower(letter), f"[?{letter}]"
            self._texts[code] = bracketed(letter)
            self._texts[BLANK + code] = marked if small == letter else bracketed(small)
            # Later keys win, so a letter with no case is never taken for a blank.
            self._codes |= dict.fromkeys([marked, f"[{small}]", bracketed(small)], BLANK + code)
            self._codes |= dict.fromkeys([f"[{letter}]", bracketed(letter)], code)
            if len(letter) > 1 and (title := letter[0] + small[1:]) != small:
                self._codes[f"[{title}]"] = code
        self._unpack = lru_cache(maxsize=1024)(self._unpacked)

    @staticmethod
    def of(letters: Iterable[str]) -> Alphabet:
        """From distinct upper-case letters. Any selection of A to Z gives the whole of it."""
        letters = tuple(letters)
        if len(letters) > MAX_LETTERS:
            raise InputError(f"{len(letters)} letters are over the limit of {MAX_LETTERS}.")
        return _only(tuple(ascii_uppercase) if {*letters} <= {*ascii_uppercase} else letters)

    def split(self, text: str) -> list[str]:
        """The tiles of a rack or a word: `A[CH]?` gives `A`, `[CH]` and `?`."""
        return tiles_in(text)

    def sort(self, tiles: Iterable[str]) -> str:
        """These tiles as a rack: blanks first, and then in the alphabet's order."""
        return "".join(sorted(tiles, key=lambda tile: self._codes[tile] % BLANK))

    def face(self, tile: str) -> str:
        """The letter that a tile shows, even if it is a blank."""
        return self._texts[self._codes[tile] % BLANK or BLANK]

    def on_rack(self, tile: str) -> str:
        """What a tile of a play or a board was on its rack: itself, or `?`."""
        return self._texts[min(self._codes[tile], BLANK)]

    def blank_for(self, letter: str) -> str:
        """A blank that stands for this letter."""
        return self._texts[self._codes[letter] | BLANK]

    def _read(self, text: str, others: str = "") -> list[str]:
        """The tiles in standard form, with `others` among them. `KeyError` names a stray."""
        tiles = tiles_in(unicodedata.normalize("NFC", text))
        return [tile if tile in others else self._texts[self._codes[tile]] for tile in tiles]

    def _read_rack(self, text: str) -> list[str]:
        return tiles_in(self.sort(map(self.face, self._read(text))))

    def _with_brackets(self, text: str, declared: Collection[str] = ()) -> str:
        """Bracket the tiles of several letters that are `declared`, or that can be nothing else,
        as Catalan's NY is since Y is no tile."""
        tiles = [
            letters
            for letters in sorted(self._letters, key=len, reverse=True)
            if len(letters) > 1 and (letters in declared or not {*letters} <= {*self._letters})
        ]
        pattern = "|".join([r"\[[^\[\]]*\]", *map(re.escape, [*tiles, *map(self._lower, tiles)])])
        return re.sub(pattern, lambda tile: f"[{bare(tile[0])}]", text) if tiles else text

    def _hint(self, stray: str) -> str:
        """For a piece of text that is no tile."""
        longer = [t for t in self if len(t) > 1 and upper(stray, self._is_turkish) in t]
        return f" A tile of several letters is written as in {longer[0]}." if longer else ""

    def _pack(self, tiles: Iterable[str]) -> int:
        return sum(map(lshift, map(self._codes.__getitem__, tiles), TILE_SHIFTS))

    def _unpacked(self, packed: int) -> str:
        return "".join([self._texts[(packed >> shift) % (2 * BLANK)] for shift in TILE_SHIFTS])

    def _lower(self, text: str) -> str:
        text = text.replace("I", "ı").replace("İ", "i") if self._is_turkish else text
        return text.lower().replace("ς", "σ")

    def _spell(self, words: str, fold: bool = True) -> tuple[bytes, dict[str, str]]:
        """Lines of words as spellings, with `!` for what is no tile, and the letters folded."""
        text = unicodedata.normalize("NFC", self._lower(unicodedata.normalize("NFC", words)))
        small = [self._lower(letter) for letter in self._letters]
        found, own = set(text), set("".join(small))
        folds = {c: _fold(c, own) for c in found - own if fold and not c.isascii()}
        text = text.translate(str.maketrans(folds)) if folds else text
        marks = {letter: chr(_STAND_IN + code) for code, letter in enumerate(small, 1)}
        if self is not LATIN or not fold:  # in a file of A to Z, brackets are a remark
            longer = sorted((letter for letter in small if len(letter) > 1), key=len, reverse=True)
            forms = {f"[{each}]": marks[each] for each in small if "[" in found}
            if forms := forms | {each: marks[each] for each in longer}:
                text = re.sub("|".join(map(re.escape, forms)), lambda tile: forms[tile[0]], text)
        table = dict.fromkeys(found.union(*folds.values()) - {"\n"}, "!")
        for code, letter in enumerate(small, BEFORE_FIRST + 1):
            table |= dict.fromkeys([marks[letter], letter[: len(letter) == 1]], chr(code))
        table.pop("", None)
        return text.translate(str.maketrans(table)).encode("latin-1"), folds

    def _written(self, spellings: bytes, lower: bool = False) -> str:
        tiles = map(self._lower, self) if lower else self
        return spellings.decode("latin-1").translate(dict(enumerate(tiles, BEFORE_FIRST + 1)))

    def _unwritten(self, text: str) -> bytes:
        """The inverse of `_written` in lower case, where only brackets join letters."""
        table = dict.fromkeys(map(ord, set(text) - {"\n"}), "!")
        for code, tile in enumerate(map(self._lower, self), BEFORE_FIRST + 1):
            mark = tile if len(tile) == 1 else chr(_STAND_IN + code)
            text, table[ord(mark)] = text.replace(tile, mark), chr(code)
        return text.translate(table).encode("latin-1")

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts[1 : len(self) + 1])

    def __len__(self) -> int:
        return len(self._letters)

    def __reduce__(self) -> tuple[Any, ...]:
        return _only, (self._letters,)

    def __repr__(self) -> str:
        return f"<Alphabet {''.join(self)}>"


@cache
def _only(letters: tuple[str, ...]) -> Alphabet:
    """One object for each alphabet, so that `is` compares them."""
    return Alphabet(letters)


def capitals(letters: Sequence[str]) -> list[str]:
    """The letters of a tile set in upper case. A dotless ı or a dotted İ makes it Turkish."""
    turkish = not {"ı", "İ"}.isdisjoint(unicodedata.normalize("NFC", "".join(letters)))
    return [upper(bare(letter), turkish) for letter in letters]


def _fold(letter: str, own: set[str]) -> str:
    """Take marks off a letter, the last first, until it is one of `own` or has none."""
    parts = unicodedata.normalize("NFD", letter)
    while parts and unicodedata.combining(parts[-1]):
        if (rest := unicodedata.normalize("NFC", parts := parts[:-1])) in own:
            return rest
    if letter.isalpha() and not parts.isascii():
        parts = unicodedata.normalize("NFKC", parts)
    return _LIGATURES.get(parts, parts)


LATIN = Alphabet.of("A")
