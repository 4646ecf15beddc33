"""`manifest.json`: what a run is."""

from __future__ import annotations

import json
import os
import platform
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena import __version__
from arena.errors import RunError
from engine._cache import atomic_write
from engine.errors import InputError

if TYPE_CHECKING:
    from arena.config._config import Config

FORMAT_VERSION = 1
FILE = "manifest.json"
Manifest = dict[str, Any]

_KEYS = ("config", "folder", "rules", "rules_hash", "lexicon", "fingerprints")


def describe(config: Config, run: Path) -> Manifest:
    lexicon = config.lexicon
    libraries = {name: version(name) for name in ("numba", "numpy", "pyarrow", "ray")}
    return {
        "format_version": FORMAT_VERSION,
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "config": config.to_dict(),
        # From the run's folder, so that a project can be moved with its runs.
        "folder": os.path.relpath(config.folder, run.resolve()),
        "original_folder": str(config.folder),
        "rules": config.rules.to_dict(),
        "rules_hash": config.rules.hash,
        "lexicon": {"name": lexicon.name, "hash": lexicon.hash, "words": len(lexicon)},
        "fingerprints": {entry.name: entry.fingerprint for entry in config.entries},
        "swept": config.swept,
        "versions": {"arena": __version__, "python": platform.python_version(), **libraries},
    }


def write_json(path: Path, value: Any) -> None:
    with atomic_write(path) as file:
        file.write(json.dumps(value, indent=2, allow_nan=False).encode() + b"\n")


def read_manifest(run: Path) -> Manifest:
    path = run / FILE
    if not path.is_file():
        problem = f"is not a run: it has no {FILE}" if run.exists() else "does not exist"
        raise InputError(f"{run} {problem}. Give the folder that `arena run` printed.")
    try:
        manifest: Manifest = json.loads(path.read_bytes())
        if (found := manifest["format_version"]) > FORMAT_VERSION:
            raise InputError(
                f"{run} has format version {found}, and this release of Arena reads up to "
                f"version {FORMAT_VERSION}. Upgrade Arena to open it."
            )
        for key in _KEYS:
            manifest[key]
    except InputError:
        raise
    except (ValueError, TypeError, KeyError) as error:
        raise RunError(f"{path} is damaged ({type(error).__name__}: {error}).") from None
    return manifest
