"""A word list as people save it, turned into sorted lower-case words of A to Z."""

import re
import unicodedata

from engine.errors import InputError

MAX_MEGABYTES = 128
MAX_WORDS = 1_000_000

_COMMENT = ("#", "//", ";")
# What parts a word from its definition. A lone space is not enough: `ice cream` is not ICE.
_DEFINITION = re.compile(r"\s*[\t,;|=]|:|\s{2,}|\s+(?:[-–—]\s|[(\[{<#\"]|//|\d)")
_LIGATURES = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"}
_HEADINGS = {"word", "words", "entry", "term"}


def parse_words(text: str, source: object) -> tuple[list[str], list[str]]:
    """Return the words and the warnings to show: at most one for folding and one for skipping."""
    lines = [line for raw in text.split("\n") if (line := raw.strip(" \t\u00a0\u200b\f"))]
    lines = [line for line in lines if not line.startswith(_COMMENT)]
    spaced = _defines_after_a_space(lines)
    words: set[str] = set()
    folded: dict[str, str] = {}
    skipped: list[str] = []
    for number, line in enumerate(lines):
        entry = line if line.isalpha() else _entry(line, spaced)
        word = entry.lower()
        changes: dict[str, str] = {}
        if not word.isascii():
            letters = unicodedata.normalize("NFC", word)
            changes = {letter: _fold(letter) for letter in letters if not letter.isascii()}
            word = "".join(changes.get(letter, letter) for letter in letters)
        playable = len(word) > 1 and word.isascii() and word.isalpha()
        if not playable or (number == 0 and _is_title(line, entry, lines[1:200])):
            skipped.append(line)
            continue
        folded.update(changes)
        words.add(word)
        if len(words) > MAX_WORDS:
            raise InputError(f"{source}: more than the limit of {MAX_WORDS:,} words.")
    if not words:
        raise InputError(f"{source}: no playable word. Put one word of A to Z on each line.")
    return sorted(words), _warnings(folded, skipped)


def _defines_after_a_space(lines: list[str]) -> bool:
    """Whether the file is `WORD definition`: then most of its lines have several words."""
    sample = lines[:: max(1, len(lines) // 2000)]
    return 2 * sum(" " in _entry(line, False) for line in sample) > len(sample)


def _entry(line: str, spaced: bool) -> str:
    entry = _DEFINITION.split(line, maxsplit=1)[0].strip()
    if len(entry) > 2 and entry[0] == entry[-1] == '"':
        return entry[1:-1].strip()
    first, _, rest = entry.partition(" ")
    # `AA rough lava` shows by its case where the word ends, even where few lines are like it.
    return first if spaced or (len(first) > 1 and first.isupper() and rest.islower()) else entry


def _is_title(line: str, entry: str, following: list[str]) -> bool:
    """Whether the first line is a title or a column heading whose first word is no entry."""
    if not following:
        return False
    heading = entry.lower() in _HEADINGS
    if line != entry and heading:
        return True
    capitalised = entry.istitle() and not any(other[:2].istitle() for other in following)
    return capitalised and (line != entry or heading)


def _fold(letter: str) -> str:
    base = "".join(c for c in unicodedata.normalize("NFD", letter) if not unicodedata.combining(c))
    if letter.isalpha() and not base.isascii():
        base = unicodedata.normalize("NFKC", base)
    return _LIGATURES.get(base, base)


def _warnings(folded: dict[str, str], skipped: list[str]) -> list[str]:
    warnings = []
    if folded:
        pairs = ", ".join(f"{old} to {new.upper()}" for old, new in sorted(folded.items()) if new)
        warnings.append(f"folded letters to A-Z: {pairs or 'loose accents dropped'}.")
    if skipped:
        examples = ", ".join(repr(line[:30]) for line in skipped[:3])
        entries = "1 entry" if len(skipped) == 1 else f"{len(skipped):,} entries"
        warnings.append(f"skipped {entries} that cannot be played, such as {examples}.")
    return warnings
