"""The files that a bot is made of: which count as its own, their hashes, and a run's copies."""

import os
import re
import shlex
import shutil
import stat
import sys
import sysconfig
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from hashlib import file_digest
from pathlib import Path
from typing import Literal, Self

from engine import InputError
from engine.files import atomic_write, cache_path, missing_file

KEPT_MEGABYTES = 100  # of one bot's files
ARENA_HOME = Path(__file__).resolve().parents[2]
OUR_CODE = tuple(f"{ARENA_HOME}/{name}/" for name in ("arena", "bots", "engine"))

_STANDARD = Path(sysconfig.get_path("stdlib"))
_LIBRARIES = (*OUR_CODE, f"{_STANDARD}/", f"{_STANDARD.resolve()}/")
_INSTALLED = re.compile(r"/(site-packages|dist-packages|__pycache__|[^/]*\.(egg|dist)-info)/")
_SYSTEM = ("/bin/", "/etc/", "/lib/", "/proc/", "/sys/", "/usr/", "/System/", f"{sys.prefix}/")
_INTERPRETER = re.compile(
    r"(python|pypy|node|deno|bun|java|ruby|perl|php|lua|luajit|julia|Rscript|dotnet|uv|env|"
    r"sh|bash|dash|zsh)[\d.]*"
)

Role = Literal[
    "source",  # holds the class
    "listed",  # under `files`
    "found",  # named by its command or params, or read while it was tried
    "late",  # first read in a game, so another run may never have needed it
    "made",  # written afresh while it was tried, as a cache is
    "written",  # added to or rewritten, as a log is, and so no part of it
]


@dataclass(frozen=True)
class File:
    path: str  # absolute, by the way that the bot reaches it
    role: Role
    sha256: str = ""
    size: int = 0
    mode: int = 0o600  # of its copies
    kept: bool = False

    @classmethod
    def of(cls, path: Path, role: Role, folder: Path, by_name: bool = False) -> Self:
        """As it is now. What may be a secret is kept only if it was asked for `by_name`."""
        path = Path(os.path.abspath(path))
        if role == "written":
            return cls(str(path), role)
        try:
            status, real = path.stat(), path.resolve()
            digest = _digest(path)
            closed = [each for each in real.parents if not each.stat().st_mode & stat.S_IXOTH]
        except FileNotFoundError:
            raise InputError(missing_file(path)) from None
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
        is_open = status.st_mode & stat.S_IROTH
        # Folders above the project's hide all of it alike, and so mark nothing as a secret.
        is_plain = is_open and all(map(folder.is_relative_to, closed))
        is_plain = is_plain and not (is_hidden(path, folder) or is_hidden(real, folder))
        mode = status.st_mode & (0o755 if is_open and not closed else 0o700)
        kept = role != "made" and bool(by_name or is_plain)
        return cls(str(path), role, digest, status.st_size, mode, kept)

    @property
    def is_input(self) -> bool:
        return self.role not in ("made", "written")

    def is_at(self, path: str | Path) -> bool:
        with suppress(OSError):
            return _digest(Path(path)) == self.sha256
        return False

    def copy_in(self, run: Path) -> Path:
        return run / "bots" / Path(self.sha256[:16]).name / Path(self.path).name

    def find(self, run: Path | None) -> Path:
        """A file with this content: the run's copy, or else the original."""
        for path in (*([self.copy_in(run)] if run else []), Path(self.path)):
            if self.is_at(path):
                return path
        if not self.kept:
            why = f"the run has only its hash, as it is hidden, private or over {KEPT_MEGABYTES} MB"
        else:
            why = f"its copy {self.copy_in(run)} is damaged" if run else "it has no copy yet"
        raise InputError(f"{self.path} has changed, and {why}.")

    def copy_to(self, place: Path, run: Path | None) -> None:
        place.parent.mkdir(parents=True, exist_ok=True)
        with self.find(run).open("rb") as original, atomic_write(place) as draft:
            os.fchmod(draft.fileno(), self.mode | stat.S_IRUSR)
            shutil.copyfileobj(original, draft)


def signature(path: str | Path) -> tuple[int, ...]:
    """What changes whenever the file does."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _digest(path: Path) -> str:
    # A sweep names one model many times. Within a tick of the clock an edit may not show.
    settled = (signed := signature(path)) and time.time_ns() - signed[-1] > 50_000_000
    return (_hashed if settled else _hashed.__wrapped__)(path, signed)


@lru_cache(maxsize=1 << 16)
def _hashed(path: Path, signed: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def is_hidden(path: Path, folder: Path) -> bool:
    steps = Path(os.path.relpath(path, folder)).parts
    return any(step.startswith(".") and step != ".." for step in steps)


def is_interpreter(path: str) -> bool:
    return bool(_INTERPRETER.fullmatch(Path(path).name))


def is_library(path: str) -> bool:
    return path.startswith(_LIBRARIES) or bool(_INSTALLED.search(path))


def is_users(path: str, folder: str) -> bool:
    """On plain text, since it is asked of every loaded module."""
    if is_library(path):
        return False
    is_system = path.startswith(_SYSTEM) and not path.startswith(f"{folder}/")
    return not (is_system or path.startswith(f"{cache_path()}/"))


def files_in(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """A folder's data: not what is hidden, nor what a run writes."""
    is_run = (path / "games").is_dir() and (path / "manifest.json").exists()
    if path.is_file():
        yield path
    elif path.is_dir() and not (above and is_run) and (real := path.resolve()) not in above:
        for inner in sorted(path.iterdir()):
            if not inner.name.startswith(".") and inner.name != "__pycache__":
                yield from files_in(inner, (*above, real))


def files_named(value: object, folder: Path) -> Iterator[Path]:
    """The user's files that a command or a param names, as in `--net=a.onnx` or `cat a | b`."""
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from files_named(item, folder)
    for word in _words(value) if isinstance(value, str) and len(value) < 4096 else ():
        path = os.path.abspath(folder / os.path.expanduser(word))
        if os.path.isfile(path) and not is_interpreter(path) and is_users(path, str(folder)):
            yield Path(path)


def _words(text: str) -> Iterable[str]:
    words = [text] if text.isprintable() else []
    with suppress(ValueError):
        words += shlex.shlex(text.replace("\0", ""), posix=True, punctuation_chars=True)
    return dict.fromkeys([*words, *(word.partition("=")[2] for word in words)])
