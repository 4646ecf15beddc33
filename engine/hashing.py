"""Numbers that depend on some text alone: seeds, and the keys of tiles."""

from functools import lru_cache
from hashlib import blake2b


def hash_to_int(*parts: object) -> int:
    """A signed 64-bit number that depends on the parts alone, on any machine and release."""
    text = "/".join(map(str, parts))
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


@lru_cache(maxsize=1024)
def tile_key(tile: str) -> int:
    """By its text, so that leave values need no alphabet."""
    return hash_to_int("tile", tile)
