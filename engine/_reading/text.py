"""Bytes to text: gzip, byte-order marks, UTF-16, Latin-1 and every line ending."""

import codecs
import gzip
import io
import zlib
from pathlib import Path

from engine.errors import InputError, _suggest

MEGABYTE = 1 << 20
_GZIP_MAGIC = b"\x1f\x8b"
_DOS_END_OF_FILE = "\x1a"
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def missing_file(path: Path) -> str:
    """Say that `path` does not exist, and name a file beside it that may have been meant."""
    try:
        beside = [entry.name for entry in path.parent.iterdir()]
    except OSError:
        beside = []
    return f"{path}: no such file.{_suggest(path.name, beside)}"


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
    try:
        text = data.decode(_wide_encoding(data) or "utf-8")
    except UnicodeDecodeError as error:
        if error.encoding != "utf-8":
            raise InputError(f"{source}: not valid {error.encoding} text.") from None
        text = "".join(map(_decode_line, data.removeprefix(codecs.BOM_UTF8).splitlines(True)))
    if "\0" in text:
        raise InputError(f"{source}: not a text file. Save it as plain text.")
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix(_DOS_END_OF_FILE)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # UTF-16 with no mark: mostly Latin text has a zero in every other byte.
    head = data[:2000]
    for zeros, encoding in ((head[1::2], "utf-16-le"), (head[0::2], "utf-16-be")):
        if zeros and zeros.count(0) > 0.7 * len(zeros):
            return encoding
    return None


def _decode_line(line: bytes) -> str:
    # Line by line, so that one Latin-1 line does not garble the UTF-8 lines around it.
    for encoding in ("utf-8", "cp1252"):
        try:
            return line.decode(encoding)
        except UnicodeDecodeError:
            continue
    return line.decode("latin-1")
