"""The bots of a manifest in format 1 or 2, as today's format has them."""

import os
from pathlib import Path
from typing import Any

from arena.entrants import BUILT_IN_BOTS, Entry, File, is_hidden, is_interpreter


def entry_of(manifest: dict[str, Any], bot: dict[str, Any]) -> Entry:
    """Before format 2 a run has no recipes, and knows nothing of a bot but its fingerprint."""
    name, use = bot["name"], bot.get("use", "")
    recipe = manifest.get("recipes", {}).get(name) or {
        "folder": manifest["original_folder"],
        "use": use,
        "command": bot.get("command", []),
        "named": bot["files"],
        "files": [],
        "since": manifest.get("created", ""),
    }
    folder, command, target = recipe["folder"], tuple(recipe["command"]), recipe["use"]
    built_in = BUILT_IN_BOTS.get(target.lower())
    # `named` also has a guess at a command's own file, which may be its interpreter or a secret.
    guessed = {os.path.normpath(os.path.join(folder, word)) for word in command}
    files = [_file(each, Path(folder), target, guessed) for each in recipe["files"]]
    return Entry(
        name,
        folder,
        use,
        command,
        tuple(each for each in recipe["named"] if each not in command),
        recipe.get("vocabulary", ""),
        bot["params"],
        bot["move_time"],
        resources=bot.get("resources", {}),
        target=target.lower() if built_in else target,
        release=1 if built_in else 0,
        files=tuple(f for f in files if not (f.path in guessed and is_interpreter(f.path))),
        since=recipe["since"],
        borrowed=recipe.get("borrowed", False),
        old_fingerprint=manifest["fingerprints"][name],
        timed=bool(command) or target.lower() == "champion",
    )


def _file(old: dict[str, Any], folder: Path, target: str, guessed: set[str]) -> File:
    path, module = old["path"], target.rpartition(":")[0]
    stem = path.removesuffix(".py").removesuffix("/__init__")
    holds_class = path == module or stem.endswith("/" + module.replace(".", "/"))
    mode = 0o700 if old["executable"] else 0o600
    kept = old.get("kept", True) and not (path in guessed and is_hidden(Path(path), folder))
    if old["role"] == "data":
        return File(
            path, "found" if path in guessed else "listed", old["sha256"], old["size"], mode, kept
        )
    return File(path, "source" if holds_class else "late", old["sha256"], old["size"], mode, kept)
