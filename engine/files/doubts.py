"""The one rule for word lists: what cannot be read with certainty is refused.

Each check looks at the list as it was read. None tries another reading: the file's author says
what is meant, with a line such as `# column: 2`.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from engine.files.columns import MARKS, SEPARATORS, cells

_SAMPLE = 200
_MOST_LOST = 0.4  # of the lines; a spelling dictionary loses 0.3, to its possessives
_FEW = 10
_UNPLAYABLE_WORD = re.compile(r"[^\W_]+(?:['’ -][^\W_]+)*")
_SAY_COLUMN = "Say where the words are with a first line such as `# column: {}`"


def doubt(lines: Sequence[str], entries: Sequence[str], skipped: Sequence[str]) -> str | None:
    """Why these lines may not mean these entries, and what to do about it."""
    sample = lines[:: max(1, len(lines) // _SAMPLE)]
    return (
        _words_beside(sample)
        or _words_elsewhere(sample)
        or _much_lost(len(lines), skipped)
        or _header(lines, entries, set(skipped))
    )


def is_other_script(entries: Sequence[str]) -> bool:
    """Whether these, read as Western text, are mostly accented letters, and some three in a row.

    Cyrillic, Greek, Hebrew and Arabic code pages read so. `où ça été` does not.
    """
    text = "".join(entries)
    is_accented = 2 * len(text.encode("ascii", "ignore")) < len(text)
    return is_accented and any(re.search(r"[^\x00-\x7f]{3}", entry) for entry in entries)


def _words_beside(sample: Sequence[str]) -> str | None:
    """What follows the first word of a line is as much a word as it is."""
    found = {second: line for line in sample if (second := _second_word(line))}
    crowded = len(sample) == 1 and len(re.split(r"[\s,;]+", sample[0])) >= 5
    if not found or 3 * len(found) <= len(sample):
        return None
    layout = "the words are all on one line" if crowded else "lines have more than one word"
    return (
        f"{layout}, as in {next(iter(found.values()))[:30]!r}. "
        f"{_SAY_COLUMN.format(1)}, `# column: 2` or `# column: all`."
    )


def _second_word(line: str) -> str | None:
    separator = next((each for each in SEPARATORS if each in line), None)
    words = [
        word.rstrip(MARKS) for word in (cells(line, separator)[:2] if separator else line.split())
    ]
    if len(words) < 2 or not all(len(word) > 1 and word.isalpha() for word in words):
        return None
    defined = words[0].isupper() and not words[1].isupper()
    return None if defined else words[1]


def _words_elsewhere(sample: Sequence[str]) -> str | None:
    for separator in SEPARATORS:
        rows = [row for line in sample if len(row := cells(line, separator)) > 1]
        if len(rows) < 0.9 * len(sample) or 2 * sum(row[0].isalpha() for row in rows) > len(rows):
            continue
        for number, column in enumerate(zip(*rows, strict=False), 1):
            if len({cell for cell in column if cell.isalpha()}) > 0.9 * len(rows):
                where = f"the words seem to be in column {number}, as in {column[0][:30]!r}."
                return f"{where} {_SAY_COLUMN.format(number)}."
    return None


def _much_lost(lines: int, skipped: Sequence[str]) -> str | None:
    if len(skipped) < _FEW:  # a short list may well be half `don't` and `x-ray`
        skipped = [line for line in skipped if not _UNPLAYABLE_WORD.fullmatch(line)]
    if len(skipped) <= _MOST_LOST * lines:
        return None
    lost = f"{len(skipped):,} of {lines:,} lines have no playable word"
    if 2 * len(words := [line for line in skipped if line.isalpha() and line[1:]]) > len(skipped):
        return f"{lost}. The tiles cannot spell {words[0][:30]!r}: see `tiles` in the rule file."
    flagged = [line for line in skipped if re.match(r"[^\s/]+/\w", line)]
    if 2 * len(flagged) > len(skipped):
        return (
            f"{lost}. Entries such as {flagged[0][:30]!r} are Hunspell's stems with their flags. "
            "Expand them first: `unmunch NAME.dic NAME.aff > words.txt`."
        )
    return f"{lost}, such as {skipped[0][:30]!r}. {_SAY_COLUMN.format(1)}, and the rest is skipped."


def _header(lines: Sequence[str], entries: Sequence[str], skipped: set[str]) -> str | None:
    """Lines at the top that are built unlike the rest, and whose first words would be played."""

    def form(number: int) -> str:
        rest = lines[number].partition(entries[number])[2] if entries[number] else ""
        return re.split("#|//", rest.lstrip(MARKS + '"'), maxsplit=1)[0].rstrip()[:1]

    later = range(len(lines) // 2, len(lines), max(1, len(lines) // _SAMPLE))
    [(usual, count)] = Counter(map(form, later)).most_common(1)
    top = takewhile(lambda number: form(number) != usual, range(later.start))
    odd = [lines[number] for number in top if form(number) and lines[number] not in skipped]
    if not odd or count < 0.9 * len(later):
        return None
    return (
        f"{odd[0][:30]!r} may be a header or an entry. Put # before each line of a header. "
        "If there is none, add a first line `# column: 1`."
    )
