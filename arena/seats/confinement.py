"""Running a stranger's bot under bubblewrap, in a world that holds only what it needs.

It has namespaces of its own, so no network and no other process. Its file system starts empty.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from arena.entrants import OUR_CODE, Site, is_library
from arena.seats.child import MAX_TASKS, NAME_VARIABLE, Command
from arena.seats.conditions import Setting
from arena.system import thread_limits
from engine import InputError
from engine.files import cache_path

SCRATCH_MB = 256
WORDS = "/words.txt"

_SCRATCH, _CACHE = "/tmp", "/tmp/.cache"
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_SETTINGS = ("alternatives", "ld.so.*", "localtime", "java*", "perl", "R", "php")  # in /etc
_OF_A_PREFIX = ("bin", "lib", "lib64", "conf", "pyvenv.cfg")
_APART = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
    *("--die-with-parent", "--new-session", "--hostname", "arena", "--proc", "/proc"),
    *("--dev", "/dev", "--size", str(16 << 20), "--tmpfs", "/dev/shm"),
    *("--size", str(SCRATCH_MB << 20), "--tmpfs", _SCRATCH),
)


def check_confinement() -> None:
    if problem := _problem(shutil.which("bwrap")):
        raise InputError(
            f"a contest's entries must be confined, and that cannot be done here: {problem}. It "
            "takes Linux with user namespaces, and bubblewrap 0.8 or later: `apt install "
            "bubblewrap`, or `conda install -c conda-forge bubblewrap`."
        )


@cache
def _problem(bwrap: str | None) -> str:
    if not bwrap:
        return "`bwrap` was not found"
    words = [bwrap, *_APART, *_mounts(map(Path, _SYSTEM), []), "prlimit", "--core=0", "true"]
    done = subprocess.run(words, capture_output=True, text=True, env={"PATH": os.defpath})
    return (done.stderr.strip().rstrip(".") or "`bwrap` failed") if done.returncode else ""


def python_running(function: Callable[[], object]) -> list[str]:
    """A command that calls a function of Arena's."""
    code = (
        f"import site, sys; sys.path.append({str(Path(OUR_CODE[0]).parent)!r})\n"
        f"for place in {[*map(str, _site_packages())]!r}: site.addsitedir(place)\n"
        "from arena.system import quick_imports\n"
        f"with quick_imports(): from {function.__module__} import {function.__name__} as main\n"
        "main()"
    )
    return [sys.executable, "-P", "-u", "-c", code]


def confined(
    site: Site, words: Sequence[str], setting: Setting, cached: Iterable[Path] = ()
) -> Command:
    """`cached` are files of Arena's cache, which appear read-only in a cache of the bot's own."""
    check_confinement()
    entry, (program, *arguments) = site.entry, words
    software = [*map(Path, (*_SYSTEM, *OUR_CODE)), *_site_packages()]
    software += [path for each in _SETTINGS for path in Path("/etc").glob(each)]
    software += _installation(Path(sys.executable))
    if (
        not (site.folder / program).is_relative_to(site.root)
        or not (site.folder / program).exists()
    ):
        program = os.path.abspath(shutil.which(program) or os.path.join(entry.folder, program))
        software += _installation(Path(program))
    secrets = [Path.home(), cache_path(), Path(entry.folder), *map(Path, entry.hidden)]
    secrets += [entry.kept_in] if entry.kept_in else []
    lent = {Path(site.root): site.root, setting.lexicon.path: WORDS}
    lent |= {path: f"{_CACHE}/{path.relative_to(cache_path())}" for path in cached}
    # The runner's watch on its memory is exact. This one stops what is too quick for that.
    data = [f"--data={(2 * setting.memory_mb + 2048) << 20}"] if setting.memory_mb else []
    limits = [f"--nproc={2 * MAX_TASKS}", "--nofile=256", f"--fsize={SCRATCH_MB << 20}", "--core=0"]
    wrapped = [
        str(shutil.which("bwrap")),
        *_APART,
        *_mounts(software, secrets),
        *(word for source, place in lent.items() for word in ("--ro-bind", str(source), place)),
        *("--remount-ro", "/dev", "--remount-ro", "/", "--chdir", str(site.folder)),
        *("prlimit", *limits, *data, "--", program, *arguments),
    ]
    environment = thread_limits(1) | {
        "PATH": f"{os.path.dirname(sys.executable)}:/usr/local/bin:/usr/bin:/bin",
        "HOME": _SCRATCH,
        "LANG": "C.UTF-8",
        "PYTHONHASHSEED": "0",
        "ARENA_CACHE_DIR": _CACHE,
        NAME_VARIABLE: entry.name,
    }
    return Command(wrapped, Path("/"), environment)


def _site_packages() -> list[Path]:
    return [
        Path(place) for place in sys.path if place.endswith("-packages") and is_library(f"{place}/")
    ]


def _installation(program: Path) -> Iterator[Path]:
    """A program and what it was installed with, by way of each link that leads to it."""
    for _ in range(8):
        yield program
        if program.parent.name == "bin":
            yield from (program.parents[1] / part for part in _OF_A_PREFIX)
        if not program.is_symlink():
            break
        program = Path(os.path.normpath(program.parent / program.readlink()))


def _mounts(software: Iterable[Path], secrets: Iterable[Path]) -> list[str]:
    """Software is read-only. A secret that lies inside it, such as a project in /usr/src, is
    covered, and software that lies inside that is shown again."""
    shown = {path for path in software if path.exists()}
    real = {secret.resolve() for secret in secrets if secret.is_dir()}
    hidden = {
        path / secret.relative_to(path.resolve())
        for path in shown
        for secret in real
        if path.resolve() in secret.parents
    }
    words: list[str] = []
    for path in sorted(shown | hidden):
        above = next((each for each in path.parents if each in shown or each in hidden), None)
        if path in hidden:
            words += ["--tmpfs", str(path)]
        elif above is None or above in hidden:
            words += ["--ro-bind", str(path), str(path)]
    return words + [word for path in hidden for word in ("--remount-ro", str(path))]
