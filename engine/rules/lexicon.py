"""A word list, its identity, and its place in the cache."""

from __future__ import annotations

import gzip
import json
import logging
import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from engine.alphabet import LATIN, Alphabet
from engine.errors import InputError, expect, suggest
from engine.files import atomic_write, cache_path, has_suffix, text, word_list, writable
from engine.files.formats import refuse_other_formats

if TYPE_CHECKING:
    from engine.kernels.layout import Tables

ENABLE_HASH = "61ba1392a5b6199dd161fae7b483cd262fb8a88c0d49bd2c9ecb6753e755697f"
_ENABLE_FILE = Path(__file__).parents[1] / "data" / "enable.txt.gz"

_SMALL = 2000  # bytes of words, which a pickled position can carry

_log = logging.getLogger("arena.engine")
_loaded: WeakValueDictionary[str, Lexicon] = WeakValueDictionary()


class Lexicon:
    """The words that may be played. Supports `in`, `len` and iteration, in upper case."""

    name: str
    """`enable`, or the name of the file."""
    hash: str
    """For A to Z, the SHA-256 of the sorted lower-case words joined by newlines."""
    alphabet: Alphabet
    """The tiles that its words are spelt with."""

    _file: Path | None = None  # to read again for another alphabet

    def __init__(
        self, words: Iterable[str], name: str = "custom", alphabet: Alphabet | None = None
    ) -> None:
        """Make a list from words of two or more tiles: of `rules.alphabet`, or A to Z."""
        if isinstance(words, str | os.PathLike):
            raise InputError(f"Lexicon takes words. To read a list: Lexicon.load({str(words)!r}).")
        alphabet = expect(alphabet or LATIN, Alphabet, "a rule set's `alphabet`")
        listed = [expect(word, str, "words as text").replace("\n", "\\n") for word in words]
        spellings = alphabet._spell("\n".join(listed), fold=False)[0].split(b"\n")
        for word, spelling in zip(listed, spellings, strict=False):
            if len(spelling) < 2 or b"!" in spelling:
                letters = "letters A to Z" if alphabet is LATIN else "of these rules' tiles"
                raise InputError(f"{word.lower()!r} is not a word of two or more {letters}.")
        if not listed or len(unique := sorted(set(spellings))) > word_list.MAX_WORDS:
            raise InputError(f"a word list holds 1 to {word_list.MAX_WORDS:,} words.")
        self._adopt(name, b"\n".join(unique), alphabet)

    def _adopt(self, name: str, content: bytes, alphabet: Alphabet) -> None:
        self.name, self.alphabet = name, alphabet
        self._content = content  # the spellings, sorted, one to a line
        identity = sha256(b"" if alphabet is LATIN else repr(alphabet).encode())
        identity.update(content)
        self.hash = identity.hexdigest()
        _loaded.setdefault(self.hash, self)

    @classmethod
    def _of(cls, name: str, content: bytes, alphabet: Alphabet = LATIN) -> Lexicon:
        lexicon = cls.__new__(cls)
        lexicon._adopt(name, content, alphabet)
        return lexicon

    @classmethod
    def load(cls, source: Source = "enable", alphabet: Alphabet | None = None) -> Lexicon:
        """Return `enable`, or the list in a file, spelt with `rules.alphabet` or A to Z.

        What was folded or skipped is logged.
        """
        if isinstance(source, str) and source.lower() == "enable":
            source = _enable()
        if isinstance(source, Lexicon) and alphabet in (None, source.alphabet):
            return source
        alphabet = expect(alphabet or LATIN, Alphabet, "a rule set's `alphabet`")
        if isinstance(source, Lexicon) and not source._file:
            return _respelt(source, alphabet)
        lexicon, warnings = read_words(path := file_of(source), alphabet)
        for warning in warnings:
            _log.warning("%s: %s", path, warning)
        return lexicon

    @cached_property
    def path(self) -> Path:
        """A plain copy in the cache, one lower-case word a line, for other programs to read."""
        path, content = _plain_copy(self.hash), self._text() + b"\n"
        if not path.exists() or path.read_bytes() != content:
            with atomic_write(writable(path)) as file:
                file.write(content)
        return path

    def _text(self) -> bytes:
        return self.alphabet._written(self._content, lower=True).encode()

    @cached_property
    def _spellings(self) -> list[bytes]:
        return self._content.split(b"\n")

    @cached_property
    def _words(self) -> list[str]:
        return self.alphabet._written(self._content).split("\n")

    @cached_property
    def _tables(self) -> Tables:
        from engine.kernels.words.table_file import load_tables

        return load_tables(self._content, self.hash)

    def __contains__(self, word: object) -> bool:
        if not isinstance(word, str):
            return False
        if self.alphabet is LATIN:
            return self._has(word.lower().encode(errors="replace"))
        # C and H may be two tiles, as the engine writes them, or one, as a dictionary does.
        return self._has_as_written(word) or self._has(self.alphabet._spell(word, fold=False)[0])

    def _has_as_written(self, word: str) -> bool:
        return self._has(self.alphabet._unwritten(self.alphabet._lower(word)))

    def _has(self, spelling: bytes) -> bool:
        index = bisect_left(self._spellings, spelling)
        return self._spellings[index : index + 1] == [spelling]

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __len__(self) -> int:
        return self._content.count(b"\n") + 1

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lexicon) and self.hash == other.hash

    def __hash__(self) -> int:
        return hash(self.hash)

    def __reduce__(self) -> tuple[Any, ...]:
        if (self.name, self.hash) == ("enable", ENABLE_HASH):  # which every process has
            return _enable, ()
        return Lexicon._of, (self.name, self._content, self.alphabet)

    def __repr__(self) -> str:
        return f"<Lexicon {self.name}: {len(self):,} words>"


Source = str | os.PathLike[str] | Lexicon


def file_of(source: Source) -> Path:
    given = source._file if isinstance(source, Lexicon) else source
    path = Path(expect(given or "", str | os.PathLike, "a word list's name or path")).expanduser()
    if not path.exists() and (hint := suggest(path.name, ["enable"])):
        raise InputError(f'unknown word list "{source}".{hint}')
    refuse_other_formats(path, ".kwg", "A word list is a text file or a .kwg.")
    return path


@cache
def _enable() -> Lexicon:
    lexicon = Lexicon._of("enable", text.read_bytes(_ENABLE_FILE, word_list.MAX_MEGABYTES))
    if lexicon.hash != ENABLE_HASH:
        raise InputError(f"{_ENABLE_FILE} is not the ENABLE list: its hash differs. Reinstall.")
    return lexicon


@lru_cache(maxsize=4)
def _respelt(lexicon: Lexicon, alphabet: Alphabet) -> Lexicon:
    plain = "# column: 1\n" + lexicon._text().decode().replace("[", "").replace("]", "")
    words, warnings = word_list.parse_words(plain, lexicon.name, alphabet)
    for warning in warnings:
        _log.warning("%s: %s", lexicon.name, warning)
    return Lexicon._of(lexicon.name, b"\n".join(words), alphabet)


def read_words(path: Path, alphabet: Alphabet) -> tuple[Lexicon, list[str]]:
    """Parse a file, or take the outcome of parsing these very bytes with this very reader."""
    data = text.read_bytes(path, word_list.MAX_MEGABYTES)
    key = sha256(data)
    key.update(f"{alphabet!r} {has_suffix(path, '.kwg')}".encode())
    for module in ("alphabet.py", "rules/*.py", "files/*.py"):
        key.update(b"".join(map(Path.read_bytes, sorted(Path(__file__).parents[1].glob(module)))))
    parsed = cache_path("words", f"{key.hexdigest()}.parsed")
    try:
        # gzip for its checksum: a damaged copy must not reach the kernels.
        header, content = text.read_bytes(parsed, 2 * word_list.MAX_MEGABYTES).split(b"\n", 1)
        warnings = json.loads(header)
    except ValueError:
        if has_suffix(path, ".kwg"):
            words, warnings = _words_of_graph(data, path, alphabet), []
        else:
            written, is_western = text.decode_tiles(data, path, alphabet)
            words, warnings = word_list.parse_words(written, path, alphabet, is_western)
        content = b"\n".join(words)
        with suppress(InputError), atomic_write(writable(parsed)) as file:  # it only saves time
            file.write(gzip.compress(json.dumps(warnings).encode() + b"\n" + content, 1))
    lexicon = Lexicon._of(path.name, content, alphabet)
    lexicon._file = path.absolute()
    return lexicon, warnings


def _words_of_graph(data: bytes, path: Path, alphabet: Alphabet) -> list[bytes]:
    from engine.files import word_graph  # loads NumPy
    from engine.rules.tile_sets import check_word_letters

    try:
        words = word_graph.read_kwg(data, word_list.MAX_WORDS)
        spellings = word_graph.spellings_of(words)
    except InputError as error:
        raise InputError(f"{path}: not a usable KWG file: {error}") from None
    try:
        check_word_letters(word_graph.letter_counts(words), alphabet)
    except InputError as error:
        advice = "Give the rule file its `tiles`, or give the words as text."
        raise InputError(f"{path}: {error} {advice}") from None
    return spellings


def _plain_copy(content_hash: str) -> Path:
    return cache_path("words", f"{content_hash}.txt")


def reference(lexicon: Lexicon) -> tuple[str, str, bytes, Alphabet]:
    """A few bytes from which `resolve` finds a list again, in any process on this machine."""
    if len(lexicon._content) > _SMALL and lexicon.hash != ENABLE_HASH:
        with suppress(InputError):
            return lexicon.name, lexicon.path.stem, b"", lexicon.alphabet
    content = b"" if lexicon.hash == ENABLE_HASH else lexicon._text()
    return lexicon.name, lexicon.hash, content, lexicon.alphabet


def resolve(name: str, content_hash: str, content: bytes, alphabet: Alphabet) -> Lexicon:
    if known := _enable() if content_hash == ENABLE_HASH else _loaded.get(content_hash):
        return known
    with suppress(OSError):
        lexicon = _from_text(name, content or _plain_copy(content_hash).read_bytes()[:-1], alphabet)
        if lexicon.hash == content_hash:
            return lexicon
    raise InputError(f"this position was pickled with the word list {name}. Load that first.")


def save_words(lexicon: Lexicon, path: Path) -> None:
    """Keep a list for `restore_words`. ENABLE needs no file."""
    if lexicon.hash != ENABLE_HASH:
        with atomic_write(path) as file:
            file.write(gzip.compress(lexicon._text(), 1, mtime=0))


def restore_words(path: Path, name: str, content_hash: str, alphabet: Alphabet) -> Lexicon:
    if content_hash == ENABLE_HASH:
        return _enable()
    return _from_text(name, text.read_bytes(path, 2 * word_list.MAX_MEGABYTES), alphabet)


def _from_text(name: str, written: bytes, alphabet: Alphabet) -> Lexicon:
    """The inverse of `Lexicon._text`."""
    return Lexicon._of(name, alphabet._unwritten(written.decode(errors="replace")), alphabet)
