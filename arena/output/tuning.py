"""What tuning found, in words."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from arena.output.terminal import aligned
from arena.output.wording import bot_entry, count, interval, signed, yaml_line
from arena.ratings import Results
from arena.stats import TOLERANCE, Estimate
from arena.store import Level, Tuning

_VAGUE = 50  # Elo between a target and an end of the last match's interval


class _Rated(NamedTuple):
    """A level, after the last match."""

    level: Level
    params: dict[str, Any]  # all of the bot's
    elo: Estimate
    miss: str

    @property
    def is_vague(self) -> bool:
        if (target := self.level.target) is None or self.miss:
            return False
        return any(
            end is None or abs(end - target) > _VAGUE for end in (self.elo.low, self.elo.high)
        )


def _rated(results: Results) -> list[_Rated]:
    """Nothing, until every level has played."""
    tuning, rated = results.tuning, []
    for number, level in enumerate(tuning.levels if tuning else ()):
        if not (tuning and (elo := results.tuned_elo(level.bot))):
            return []
        params = results.runs[0].manifest.config.bot(level.bot).params
        rated.append(_Rated(level, params, elo, why_missed(tuning, number, elo)))
    return rated


def tuning_json(results: Results) -> dict[str, Any]:
    """The keys of a lone level stand among the run's too."""
    if not (results.tuning and (rated := _rated(results))):
        return {}
    levels, shared = [], {"tuning_games": results.tuning.played}
    for level, params, elo, miss in rated:
        found = {"params": params, "elo": elo.value, "low": elo.low, "high": elo.high} | shared
        aim = {"target": level.target, "reached": not miss}
        levels.append(found if level.target is None else found | aim)
    named = [{"name": each.level.bot} | keys for each, keys in zip(rated, levels, strict=True)]
    listed = {"levels": named} if results.tuning.targets else {}
    return (shared if rated[1:] else levels[0]) | listed


def tuning_lines(results: Results) -> Iterator[str]:
    """The result, and then what to paste."""
    if not (tuning := results.tuning):
        return
    if not (rated := _rated(results)):
        yield f"Tuning is unfinished, after {tuning.played:,} of {count(tuning.games, 'game')}."
        return
    config, (first, *others) = results.runs[0].manifest.config, rated
    (opponent,) = {bot.name for bot in config.bots} - {level.bot for level in tuning.levels}
    after, fresh = (
        f"After {count(tuning.played, 'game')} of tuning",
        count(results.games, "fresh game"),
    )
    if others:
        yield f"{after}, {len(rated)} levels of {tuning.bot} met {opponent} in {fresh}."
        yield "\n".join(_table(rated))
    else:
        yield (
            f"{after}, {tuning.bot} rates {signed(first.elo.value, 0)} Elo against {opponent} "
            f"in {fresh} (95% interval {interval(first.elo, 0, sign='+')})."
        )
    if any(each.is_vague for each in rated):
        which = "every" if others else "the"
        yield f"These games are too few to show that {which} target is met. Raise --games."
    entries = (f"  - {bot_entry(config, each.level.bot)}" for each in rated)
    yield "\n".join(["bots:", *entries]) if others else f"params: {yaml_line(first.params)}"


def _table(rated: list[_Rated]) -> list[str]:
    rows = [
        [
            level.bot,
            signed(level.target, 0),
            signed(elo.value, 0),
            interval(elo, 0, sign="+"),
            "missed" * bool(miss),
        ]
        for level, _, elo, miss in rated
    ]
    return aligned([["Level", "Target", "Elo", "95% interval", ""], *rows], "<>>><")


def missed_target(results: Results) -> str:
    """A line for each target that the last match shows to be missed."""
    return "\n".join(each.miss for each in _rated(results) if each.miss)


def why_missed(tuning: Tuning, level: int, elo: Estimate) -> str:
    params, target = tuning.levels[level].params, tuning.levels[level].target
    if not params or target is None:
        return ""
    too_high = elo.low is not None and elo.low > target + TOLERANCE
    if not (too_high or (elo.high is not None and elo.high < target - TOLERANCE)):
        return ""
    ((key, span),) = tuning.ranges.items()
    value, wanted, search = params[key], f"{signed(target, 0)} Elo", tuning.calibration(level)
    tried = f"{value:g} rates {signed(elo.value, 0)} (95% interval {interval(elo, 0, sign='+')})."
    not_found = f'No value of "{key}" was found that reaches {wanted}. {tried}'
    if not (direction := search.direction()):
        doubt = f"The games were too few to tell whether {span.low} or {span.high} is the stronger"
        return f"{not_found} {doubt}: raise --games, or move the range."
    step = -direction if too_high else direction  # along the range, toward the target
    nearest = f"The nearest is {value:g}, at {signed(elo.value, 0)}."
    if abs(span.share(value) - (step > 0)) < 0.01:
        return f'The range {span.low} to {span.high} of "{key}" cannot reach {wanted}. {nearest}'
    if span.is_whole and search.side(span.share(value + step)) == (-1 if too_high else 1):
        hint = f"Write [{span.low}.0, {span.high}.0] to allow fractions."
        between = f"it lies between {value:g} and {value + step:g}"
        return f'No whole value of "{key}" reaches {wanted}: {between}. {tried} {hint}'
    return f"{not_found} Raise --games, and check that the strength runs one way over the range."
