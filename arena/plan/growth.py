"""What a config may change in a run that exists: add games and bots, or mend a broken bot."""

from collections.abc import Collection
from dataclasses import replace

from arena.plan.config import Config
from arena.plan.manifest import Manifest
from arena.plan.sameness import difference


def changed_bots(old: Manifest, config: Config) -> dict[str, str]:
    """The run's bots that the config does not have as they were, and what is different."""
    entries, changed = {entry.name: entry for entry in config.entries}, {}
    for bot in old.config.bots:
        if not (entry := entries.get(name := bot.name)):
            if not _may_withdraw(old):
                changed[name] = f'the run\'s bot "{name}" is missing, and a run can only grow'
        elif found := difference(old.entries[name], entry):
            changed[name] = f'bot "{name}" has changed: {found}'
        elif entry.clock != (clock := old.entries[name].clock):
            changed[name] = f'the clock of "{name}" is {entry.clock or "off"}, not {clock or "off"}'
        elif (now := entry.move_time) != bot.move_time:
            changed[name] = (
                f'the `move_time` of "{name}" is {now}, but the run\'s is {bot.move_time}'
            )
    return changed


def _may_withdraw(run: Manifest) -> bool:
    return run.config.contest and not run.config.tournament().has_one_table


def conflict(old: Manifest, config: Config, replaced: Collection[str] = ()) -> str | None:
    """Why the games of the config cannot join those of `old`, if they cannot."""
    before, after = old.config, config.settings
    if old.lexicon.hash != config.lexicon.hash:
        return f"the word list ({after.lexicon}) differs from the run's"
    if old.rules_hash != config.rules.hash:
        return f"the rules ({after.rules}) differ from the run's"
    if old.positions_hash != (config.book.hash if config.book else ""):
        return "the start positions differ from the run's"
    if before.contest != after.contest:
        return f"the run is {'a' if before.contest else 'no'} contest"
    was, now = before.to_dict(), after.to_dict()
    for key in ("seed", "players", "sprt"):
        if was[key] != now[key]:
            return f"`{key}` is {now[key]}, but the run's is {was[key]}"
    if before.tournament().has_rounds != after.tournament().has_rounds:
        return f"`format` is {after.format}, but the run's is {before.format}"
    if before.shares_deals != after.shares_deals:
        return f"the run's tables play {'the same' if before.shares_deals else 'fresh'} deals"
    if before.find != after.find:
        return f"`find` is {after.find}, but the run's is {before.find}"
    for name, problem in changed_bots(old, config).items():
        if name not in replaced:
            return problem
    if before.sprt and not replaced and before.bots[0].name != after.bots[0].name:
        return "the two bots have changed places"
    lost = set(before.tournament().tables()) - set(after.tournament().tables())
    staying = {bot.name for bot in after.bots}.difference(replaced)
    if any(map(staying.issuperset, lost)):
        return "some of the run's bots would no longer meet, and a run can only grow"
    return None


def grown(old: Manifest, new: Manifest, replaced: Collection[str]) -> Manifest:
    staying = [name for name in old.fingerprints if name not in replaced]
    changes = {key: getattr(new, key) for key in new.model_fields_set - {"created"}}
    changes["config"] = new.config.model_copy(
        update={"games": max(old.config.games, new.config.games)}
    )
    changes["swept"] = old.swept or new.swept
    changes["fingerprints"] = new.fingerprints | {name: old.fingerprints[name] for name in staying}
    changes["entries"] = new.entries | {
        name: replace(new.entries.get(name, old.entries[name]), since=old.entries[name].since)
        for name in staying
    }
    return old.model_copy(update=changes)
