"""A sequential test in words."""

import math

from arena.stats import Estimate, Sprt

_GAUGE_WIDTH = 11


def sprt_sentence(test: Sprt, first: str, second: str) -> str:
    if not test.pairs:
        return f"Undecided: {first} and {second} have not finished a pair of games."
    games = f"after {2 * test.pairs:,} {'luck-adjusted ' * test.is_adjusted}games"
    outcome = "undecided" if test.verdict == "undecided" else f"{test.verdict} accepted"
    if test.never_differed:
        return (
            f"{first} and {second} never differed: every pair of games ended 1–1 "
            f"({outcome} {games})."
        )
    measured = _measured(test.elo)
    if test.verdict == "undecided" and (test.is_stronger or test.is_weaker):
        claim = "stronger" if test.is_stronger else "weaker"
        return f"{first} is {claim} than {second} {games}, short of the test's end ({measured})."
    if test.verdict == "undecided":
        return (
            f"Undecided {games}: it takes more to tell whether {first} is "
            f"{test.elo0:g} or {test.elo1:g} Elo above {second} ({measured})."
        )
    return f"{first} is {_claim(test)} {second}: {outcome} {games} ({measured})."


def sprt_gauge(test: Sprt) -> str:
    """The ratio between its bounds, such as `LLR +1.20 H0[-------|---]H1`."""
    way = min(max((test.llr - test.lower) / (test.upper - test.lower), 0.0), 1.0)
    left = round(way * (_GAUGE_WIDTH - 1))
    return f"LLR {test.llr:+z.2f} H0[{'-' * left}|{'-' * (_GAUGE_WIDTH - 1 - left)}]H1"


def _claim(test: Sprt) -> str:
    """Accepting one hypothesis shows only that the other is wrong."""
    if test.verdict == "H1":
        if test.elo0 < 0:
            return f"not as much as {-test.elo0:g} Elo weaker than"
        return f"more than {test.elo0:g} Elo stronger than" if test.elo0 else "stronger than"
    if test.elo1 > 0 and test.is_weaker:
        return "weaker than"
    if test.elo1 > 0:
        return f"not as much as {test.elo1:g} Elo stronger than"
    return f"more than {-test.elo1:g} Elo weaker than" if test.elo1 else "weaker than"


def _measured(elo: Estimate) -> str:
    if elo.low is not None and elo.high is not None:
        low, high = math.floor(elo.low), math.ceil(elo.high)
        return f"measured {elo.value:+z.0f} Elo, 95% interval {low:+} to {high:+}"
    if elo.low is not None:
        return f"measured at least {math.floor(elo.low):+} Elo"
    if elo.high is not None:
        return f"measured at most {math.ceil(elo.high):+} Elo"
    return "too few games to measure the difference"
