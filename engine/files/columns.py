"""A word list that is a table: finding its heading row and the column that has the words."""

import csv
import re

WORD_HEADINGS = {"word", "words", "entry", "term", "headword"}
_OTHER_HEADINGS = {
    *("definition", "definitions", "meaning", "gloss", "description", "notes", "id", "rank"),
    *("score", "points", "length", "frequency", "count", "pos", "part of speech"),
    *("alphagram", "probability"),
}
SEPARATORS = "\t,;|"
MARKS = "#+$*"  # after a word, players' sign of the list that it comes from
_LINES_ABOVE_HEADING = 10
_DECLARATION = re.compile(r"^[ \t\"]*#[ \t]*columns?\b[ \t:=]*([1-9][0-9]?|all)\b", re.I | re.M)
_QUOTED_CELL = re.compile(r'(?<=[\t,;])"[^"]*+(?:""[^"]*+)*+"(?=[\t,;]|$)', re.MULTILINE)


def unwrap_cells(text: str) -> str:
    """Put each quoted cell on one line, so that no line of a definition passes for a word."""
    return _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), text) if '"' in text else text


def declared(text: str) -> str | None:
    """What a line such as `# column: 2` says: a number, or `all`."""
    found = _DECLARATION.search(text)
    return found[1].lower() if found else None


def pick(lines: list[str], column: str) -> list[str]:
    """The cells of the declared column. Spaces part them where nothing else does."""
    if column == "all":
        return [word for line in lines for word in re.findall(r'[^\s,;|"]+', line)]
    sample, number = lines[:: max(1, len(lines) // 200)], int(column)
    separator = next((s for s in SEPARATORS if 2 * sum(s in x for x in sample) > len(sample)), "")
    rows = (cells(line, separator) if separator else line.split() for line in lines)
    return [row[number - 1] for row in rows if len(row) >= number and row[number - 1]]


def under_heading(lines: list[str]) -> list[str] | None:
    """What is below a row such as `rank,word,definition`, each line starting at its word."""
    for number, line in enumerate(lines[:_LINES_ABOVE_HEADING]):
        for separator in SEPARATORS:
            labels = [cell.lower() for cell in cells(line, separator)]
            columns = [column for column, label in enumerate(labels) if label in WORD_HEADINGS]
            if columns and _OTHER_HEADINGS.intersection(labels):
                below, column = lines[number + 1 :], columns[0]
                if column:
                    below = [separator.join(cells(row, separator)[column:]) for row in below]
                return [row for row in below if row]
    return None


def cells(line: str, separator: str) -> list[str]:
    if '"' not in line and separator != " ":
        return [cell.strip() for cell in line.split(separator)]
    try:
        found = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:  # a cell too long to be of any use
        found = line.split(separator)
    return [cell.strip() for cell in found]
