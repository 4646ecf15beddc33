"""What tuning found, in words."""

from collections.abc import Iterator
from typing import Any

from arena.output.wording import count, interval, signed, yaml_line
from arena.ratings import Results
from arena.stats import TOLERANCE, Calibration, Estimate

_VAGUE = 50  # Elo between a target and an end of the last match's interval


def tuning_json(results: Results) -> dict[str, Any]:
    if not (tuning := results.tuning) or not (elo := results.tuned_elo):
        return {}
    found = {"params": _params(results), "elo": elo.value, "low": elo.low, "high": elo.high}
    found["tuning_games"] = tuning.played
    if tuning.target is not None:
        found |= {"target": tuning.target, "reached": not missed_target(results)}
    return found


def tuning_lines(results: Results) -> Iterator[str]:
    """The result, and then the params to paste."""
    if not (tuning := results.tuning):
        return
    if not (elo := results.tuned_elo):
        yield f"Tuning is unfinished, after {tuning.played:,} of {count(tuning.games, 'game')}."
        return
    (opponent,) = set(results.runs[0].manifest.fingerprints) - {tuning.bot}
    yield (
        f"After {count(tuning.played, 'game')} of tuning, {tuning.bot} rates "
        f"{signed(elo.value, 0)} Elo against {opponent} in {count(results.games, 'fresh game')} "
        f"(95% interval {interval(elo, 0, sign='+')})."
    )
    if tuning.target is not None and not missed_target(results) and _is_vague(elo, tuning.target):
        yield "These games are too few to show that the target is met. Raise --games."
    yield f"params: {yaml_line(_params(results))}"


def missed_target(results: Results) -> str:
    """Why the target was not met, if there is one and the last match shows that."""
    tuning, elo = results.tuning, results.tuned_elo
    if not (tuning and elo and tuning.params) or (target := tuning.target) is None:
        return ""
    too_high = elo.low is not None and elo.low > target + TOLERANCE
    if not (too_high or (elo.high is not None and elo.high < target - TOLERANCE)):
        return ""
    ((key, span),) = tuning.ranges.items()
    value, wanted = tuning.params[key], f"{signed(target, 0)} Elo"
    search, at = Calibration.of(target, tuning.trials), span.share(value)
    tried = f"{value:g} rates {signed(elo.value, 0)} (95% interval {interval(elo, 0, sign='+')})."
    not_found = f'No value of "{key}" was found that reaches {wanted}. {tried}'
    if not (direction := search.direction()):
        doubt = f"The games were too few to tell whether {span.low} or {span.high} is the stronger"
        return f"{not_found} {doubt}: raise --games, or move the range."
    step = -direction if too_high else direction  # along the range, toward the target
    nearest = f"The nearest is {value:g}, at {signed(elo.value, 0)}."
    if abs(at - (step > 0)) < 0.01:
        return f'The range {span.low} to {span.high} of "{key}" cannot reach {wanted}. {nearest}'
    if span.is_whole and search.side(span.share(value + step)) == (-1 if too_high else 1):
        hint = f"Write [{span.low}.0, {span.high}.0] to allow fractions."
        between = f"it lies between {value:g} and {value + step:g}"
        return f'No whole value of "{key}" reaches {wanted}: {between}. {tried} {hint}'
    return f"{not_found} Raise --games, and check that the strength runs one way over the range."


def _is_vague(elo: Estimate, target: float) -> bool:
    return any(end is None or abs(end - target) > _VAGUE for end in (elo.low, elo.high))


def _params(results: Results) -> dict[str, Any]:
    assert results.tuning
    return results.runs[0].manifest.config.bot(results.tuning.bot).params
