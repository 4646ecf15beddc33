"""A word list as people save it, turned into the sorted spellings of an alphabet."""

import re
from collections.abc import Sequence
from itertools import compress
from operator import not_
from unicodedata import normalize

from engine.alphabet import LATIN, Alphabet
from engine.errors import InputError
from engine.files import columns, doubts
from engine.files.text import SAVE_AS_UTF8

MAX_MEGABYTES = 256
MAX_WORDS = 5_000_000

_COMMENT = ("#", "//", ";", "```", "sep=")  # the last is a spreadsheet's note of its separator
_SPACE = " \t\u200b\f"
# What parts a word from its definition. A lone space is not enough: `ice cream` is not ICE.
_DEFINITION = re.compile(r"\s*[\t,;|=]|:|\s{2,}|\s+(?:[-–—]\s|[(\[{<#\"]|//|\d)")
_TITLE = re.compile(r"\b(word ?list|words|lexicon|dictionary)\b", re.IGNORECASE)


def entries_of(text: str) -> list[str]:
    """What each line offers as a word."""
    return _entries(_entry_lines(text)[0])


def _entries(lines: list[str]) -> list[str]:
    spaced = _defines_after_a_space(lines)
    return [line if line.isalpha() else _entry(line, spaced) for line in lines]


def parse_words(
    text: str, source: object, alphabet: Alphabet, is_western: bool = False
) -> tuple[list[bytes], list[str]]:
    """Return the spellings, and a warning each for what was folded, skipped or may be a name."""
    lines, title, certain = _entry_lines(text)
    entries = _entries(lines)
    if is_western and doubts.is_other_script(entries):
        raise InputError(f"{source}: {SAVE_AS_UTF8}")
    spelt, folds = alphabet._spell("\n".join(entries))
    spellings = spelt.split(b"\n") if entries else []
    playable = [len(word) > 1 and b"!" not in word for word in spellings]
    words, skipped = set(compress(spellings, playable)), list(compress(lines, map(not_, playable)))
    if len(words) > MAX_WORDS:
        raise InputError(f"{source}: more than the limit of {MAX_WORDS:,} words.")
    if lines and not certain and (cause := doubts.doubt(lines, entries, skipped)):
        raise InputError(f"{source}: {cause}")
    if not words:
        advice = "Put one word on each line, in the letters of the rule set's `tiles`."
        raise InputError(f"{source}: no playable word. {advice}")
    used = normalize("NFC", "".join(compress(entries, playable)).lower()) if folds else ""
    folded = {old: new for old, new in folds.items() if old in used}
    return sorted(words), _warnings(folded, title + skipped, _names(entries), alphabet)


def _entry_lines(text: str) -> tuple[list[str], list[str], bool]:
    """The lines that start with an entry, any title above them, and whether the file itself
    says where its words are."""
    text = columns.unwrap_cells(text.replace("\u00a0", " "))
    # A leading tab is kept for now: in a table it stands for an empty first cell.
    lines = [line for raw in text.split("\n") if (line := raw.rstrip(_SPACE))]
    lines = [line for line in lines if not line.lstrip(_SPACE).startswith(_COMMENT)]
    column = columns.declared(text)
    table = columns.under_heading(lines)
    if table is not None:
        return [line.lstrip(_SPACE) for line in table], [], True
    title = lines[:1] if lines and _is_title(*_stripped(lines[:200])) else []
    del lines[: len(title)]
    return _stripped(columns.pick(lines, column) if column else lines), title, bool(column)


def _stripped(lines: list[str]) -> list[str]:
    return [line.lstrip(_SPACE) for line in lines]


def _defines_after_a_space(lines: Sequence[str]) -> bool:
    """Whether the file is `WORD definition`: then most of its lines have several words."""
    sample = lines[:: max(1, len(lines) // 2000)]
    return 2 * sum(" " in _entry(line, False) for line in sample) > len(sample)


def _entry(line: str, spaced: bool) -> str:
    entry = _DEFINITION.split(line, maxsplit=1)[0].strip()
    if len(entry) > 2 and entry[0] == entry[-1] == '"':
        return entry[1:-1].strip().rstrip(columns.MARKS)
    first, _, rest = entry.partition(" ")
    first, entry = first.rstrip(columns.MARKS), entry.rstrip(columns.MARKS)
    # `AA rough lava` shows by its case where the word ends, even where few lines are like it.
    return first if spaced or (len(first) > 1 and first.isupper() and rest.islower()) else entry


def _is_title(line: str, *following: str) -> bool:
    """Whether the first line is a title or a column heading whose first word is no entry."""
    if not following:
        return False
    entry = _entry(line, _defines_after_a_space(following))
    entries = [_entry(other, True) for other in following]
    has_more = line != entry
    others_have_more = 2 * sum(map(str.__ne__, following, entries)) > len(following)
    capitalised = entry.istitle() and not any(other[:2].istitle() for other in following)
    if entry.lower() in columns.WORD_HEADINGS:
        order = [other.lower() for other in entries]
        out_of_order = len(order) > 2 and order == sorted(order) and entry.lower() > order[0]
        return has_more or capitalised or out_of_order
    if has_more and not others_have_more and _TITLE.search(line):
        return True
    return capitalised and (has_more or others_have_more)


def _names(entries: list[str]) -> list[str]:
    """In a lower-case list, the words that come only with a capital."""
    capitalised = [
        entry
        for entry in entries
        if entry[:1].isalpha() and entry != entry.lower() and entry[1:].isalpha()
    ]
    if not 0 < 2 * len(capitalised) <= len(entries):
        return []
    common = set(entries)
    return [entry for entry in capitalised if entry.lower() not in common]


def _warnings(
    folded: dict[str, str], skipped: list[str], names: list[str], alphabet: Alphabet
) -> list[str]:
    warnings = []
    if names:
        examples = ", ".join(repr(name[:30]) for name in names[:3])
        warnings.append(
            f"capitalised names are played as words: {len(names):,}, such as {examples}. "
            "Remove them if that is not meant."
        )
    if folded:
        pairs = ", ".join(f"{old} to {new.upper()}" for old, new in sorted(folded.items()) if new)
        letters = "A-Z" if alphabet is LATIN else "the alphabet"
        warnings.append(f"folded letters to {letters}: {pairs or 'loose accents dropped'}.")
    if skipped:
        examples = ", ".join(repr(line[:30]) for line in skipped[:3])
        entries = "1 entry" if len(skipped) == 1 else f"{len(skipped):,} entries"
        warnings.append(f"skipped {entries} that cannot be played, such as {examples}.")
    return warnings
