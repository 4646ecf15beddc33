"""Keeping a compiled word list in the cache, and mapping it into memory.

The file is a header (a checksum, then each array's size in bytes) and the arrays, each aligned.
"""

import mmap
import zlib
from contextlib import suppress
from functools import lru_cache, partial, reduce
from pathlib import Path

import numpy as np

from engine.files import atomic_write, cache_path, made_once
from engine.kernels.jit import kernels_folder, source_hash
from engine.kernels.layout import TABLE_DTYPES, Tables

_ALIGNMENT = 64
_CHECKSUM_BYTES = 8
_WORTH_CACHING = 20_000  # bytes of words
_WORTH_COPYING = 64 << 20  # bytes of tables; larger ones are shared between processes


@lru_cache(maxsize=2)
def load_tables(content: bytes, content_hash: str) -> Tables:
    """Return the tables for these words, compiling them if the cache has no sound copy."""
    if len(content) < _WORTH_CACHING:
        return _build(content)
    path = _path(content_hash)
    return made_once(path, partial(_map, path), partial(_keep, path, content))


def compiled_files(content_hash: str) -> list[Path]:
    """What a process needs of the cache, if it is to play with these words and compile nothing."""
    return [path for path in (kernels_folder(), _path(content_hash)) if path.exists()]


def _path(content_hash: str) -> Path:
    version = source_hash("layout.py", "packing.py", "words/*.py")
    return cache_path("tables", f"{content_hash[:32]}-{version}.bin")


def _build(content: bytes) -> Tables:
    from engine.kernels.words.table_build import build_tables

    return build_tables(content)


def _keep(path: Path, content: bytes) -> Tables:
    tables = _build(content)
    sizes = np.array([array.nbytes for array in tables], np.int64)
    parts = [sizes.tobytes().ljust(_ALIGNMENT - _CHECKSUM_BYTES, b"\0")]
    for array in tables:
        parts += [array.view(np.uint8).data, bytes(-array.nbytes % _ALIGNMENT)]
    with atomic_write(path) as file:
        file.write(
            reduce(lambda sum_, part: zlib.crc32(part, sum_), parts, 0).to_bytes(_CHECKSUM_BYTES)
        )
        file.writelines(parts)
    return _map(path) or tables


def _map(path: Path) -> Tables | None:
    try:
        with path.open("rb") as file:
            data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
            if len(data) <= _WORTH_COPYING and hasattr(mmap, "MADV_HUGEPAGE"):
                # Lookups jump all over the tables, and only a private copy gets huge pages.
                copy = mmap.mmap(-1, len(data), flags=mmap.MAP_PRIVATE)
                with suppress(OSError):
                    copy.madvise(mmap.MADV_HUGEPAGE)
                file.readinto(data := memoryview(copy))
    except (OSError, ValueError):
        return None
    body = data[_CHECKSUM_BYTES:]
    if len(data) < _ALIGNMENT or zlib.crc32(body) != int.from_bytes(data[:_CHECKSUM_BYTES]):
        return None
    arrays, offset = [], _ALIGNMENT
    sizes = np.frombuffer(body, np.int64, len(TABLE_DTYPES)).tolist()
    for dtype, size in zip(TABLE_DTYPES, sizes, strict=True):
        arrays.append(np.frombuffer(data[offset : offset + size], dtype))
        offset += size + -size % _ALIGNMENT
    return Tables(*arrays)
