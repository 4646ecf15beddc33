"""What a config may change in a run that exists: add games and bots, or mend a broken bot."""

from pathlib import Path

import pyarrow.compute as pc

from arena.config._config import Config
from arena.store import _manifest
from arena.store._manifest import Manifest
from arena.store._run import Run
from arena.store._shards import DamagedShard
from arena.tournament._schedule import Schedule
from engine.errors import InputError


def merge(config: Config, path: Path, resuming: bool) -> tuple[Manifest, set[str]]:
    """The run's manifest once this config is played into it, and the bots whose games must go."""
    new = _manifest.describe(config, path)
    if not (path / _manifest.FILE).exists():
        return new, set()
    run = Run(path)
    old = run.manifest
    replaced = {name for name in old["fingerprints"] if _bot_conflict(name, old, new)}
    if replaced:
        replaced = set() if resuming else replaced - proven_bots(run)
    if problem := conflict(old, new, replaced):
        raise InputError(
            f"cannot add to {path}: {problem}. Put that back as it was, or start a new run."
        )
    new["config"]["games"] = max(old["config"]["games"], new["config"]["games"])
    kept = {"created": old["created"], "swept": old["swept"] or new["swept"]}
    return old | new | kept, replaced


def proven_bots(run: Run) -> set[str]:
    """The bots that have played a stored game to its end."""
    names: set[str] = set()
    everyone = set(run.manifest["fingerprints"])
    for shard in run._shards:
        try:
            games = run._shard("games", shard, ["bots", "forfeit_seat"])
        except DamagedShard:
            return everyone  # any of them may have
        finished = games["bots"].filter(pc.is_null(games["forfeit_seat"]))
        names.update(pc.unique(pc.list_flatten(finished)).to_pylist())
        if names >= everyone:
            break
    return names


def conflict(old: Manifest, new: Manifest, replaced: set[str]) -> str | None:
    """Why the games of `new` cannot join those of `old`, if they cannot."""
    before, after = old["config"], new["config"]
    if old["lexicon"]["hash"] != new["lexicon"]["hash"]:
        return f"the word list ({after['lexicon']}) differs from the run's"
    if old["rules_hash"] != new["rules_hash"]:
        return f"the rules ({after['rules']}) differ from the run's"
    for key in ("seed", "players", "sprt"):
        if before[key] != after[key]:
            return f"`{key}` is {after[key]}, but the run's is {before[key]}"
    for name in old["fingerprints"]:
        if name not in replaced and (problem := _bot_conflict(name, old, new)):
            return problem
    if before["sprt"] and not replaced and list(old["fingerprints"]) != list(new["fingerprints"]):
        return "the two bots have changed places"
    lost = set(Schedule.of(old).tables) - set(Schedule.of(new).tables)
    if any(replaced.isdisjoint(table) for table in lost):
        return "some of the run's bots would no longer meet, and a run can only grow"
    return None


def _bot_conflict(name: str, old: Manifest, new: Manifest) -> str | None:
    if name not in new["fingerprints"]:
        return f'the run\'s bot "{name}" is missing, and a run can only grow'
    if new["fingerprints"][name] != old["fingerprints"][name]:
        return f'bot "{name}" has changed (its fingerprint covers its source, params and files)'
    before, after = (
        next(bot["move_time"] for bot in manifest["config"]["bots"] if bot["name"] == name)
        for manifest in (old, new)
    )
    if before != after:
        return f'the `move_time` of "{name}" is {after}, but the run\'s is {before}'
    return None
