"""From a file to its text, within a limit on its size."""

import gzip
import io
import zlib
from pathlib import Path

from charset_normalizer import from_bytes

from engine.alphabet import Alphabet
from engine.errors import InputError, suggest

MEGABYTE = 1 << 20
_GZIP_MAGIC = b"\x1f\x8b"
_DOS_END_OF_FILE = "\x1a"
# The library tries these two wide ones only after a byte-order mark.
_UNICODE = ["utf_8", "utf_16", "utf_32"]
_UNMARKED = ["utf_16_le", "utf_16_be"]
_WESTERN = ["cp1252", "latin_1"]
SAVE_AS_UTF8 = "it is 8-bit text, which does not say its code page. Save it as UTF-8."


def missing_file(path: Path) -> str:
    """Say that `path` does not exist, and name a file beside it that may have been meant."""
    try:
        beside = [entry.name for entry in path.parent.iterdir()]
    except OSError:
        beside = []
    return f"{path}: no such file.{suggest(path.name, beside)}"


def read_bytes(path: Path, megabytes: int) -> bytes:
    """Return a file's content, unzipped. Neither form may be larger than `megabytes`."""
    limit = megabytes * MEGABYTE
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
        if len(data) <= limit and data.startswith(_GZIP_MAGIC):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
    except FileNotFoundError:
        raise InputError(missing_file(path)) from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: the gzip file is damaged ({error}).") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {megabytes} MB.")
    return data


def decode(data: bytes, source: object) -> str:
    """Return the text of `data` with `\\n` line endings."""
    return decode_western(data, source)[0]


def decode_western(data: bytes, source: object) -> tuple[str, bool]:
    """Likewise, and whether it was no Unicode, and so was taken for Western European text."""
    encodings = _UNICODE + (_UNMARKED if b"\0" in data else _WESTERN)
    # Word lists and positions are no prose, so no reading is dropped for looking odd.
    readings = from_bytes(data, cp_isolation=encodings, threshold=99, preemptive_behaviour=False)
    texts = [reading for reading in readings if "\0" not in str(reading)]
    if not texts:
        raise InputError(f"{source}: not a text file. Save it as plain text.")
    best = min(texts, key=lambda reading: {*_UNICODE}.isdisjoint(reading.could_be_from_charset))
    text = str(best).replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    is_western = {*_WESTERN}.issuperset(best.could_be_from_charset)
    return text.removesuffix(_DOS_END_OF_FILE), is_western


def decode_tiles(data: bytes, source: object, alphabet: Alphabet) -> tuple[str, bool]:
    """Likewise, for a file that is written in tiles. Western text must have all their letters."""
    text, is_western = decode_western(data, source)
    letters = alphabet._lower("".join(alphabet))
    if is_western and letters.encode("cp1252", "ignore").decode("cp1252") != letters:
        raise InputError(f"{source}: {SAVE_AS_UTF8}")
    return text, is_western


def has_suffix(path: Path, suffix: str) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(suffix)
