"""Luck in words."""

from collections.abc import Iterator

from arena.output.wording import count
from arena.ratings import Adjustment, Standings
from arena.stats import TRUSTED_DEALS

_WORTH_A_HINT = 0.002  # seconds a move; several times what it takes to pay


def luck_notes(luck: Adjustment) -> Iterator[str]:
    if luck.factor:
        spread = f" (spreads: {luck.spread_factor:.1f})" if luck.spread_factor else ""
        yield f"Luck taken out: worth {luck.factor:.1f} times as many plain games{spread}."
    elif not luck.plain_pairs:
        yield "The luck of the draws is taken out, which changed no result."
    if luck.spread_factor:
        yield "Spreads have the luck taken out. Scores and bingos are as played."
    if luck.plain_pairs:
        yield (
            f"The wins of {count(luck.plain_pairs, 'pair')} of bots are plain. "
            f"Taking out the luck needs {TRUSTED_DEALS} deals, and 10 wins for each bot and seat."
        )


def spread_heading(standings: Standings) -> str:
    return "Spread" + ", luck-adjusted" * bool(standings.luck and standings.luck.spread_factor)


def wins_heading(standings: Standings) -> str:
    return "Wins" + ", luck-adjusted" * bool(standings.luck and standings.luck.factor)


def luck_and_skill(luck: Adjustment) -> str:
    rivals = bool(luck.plain.head_to_head)
    skill = f", and the gaps between the bots for {luck.skill_share:.0%}" if rivals else ""
    return (
        f"The draws account for at least {luck.luck_share:.0%} of the variation in a game's margin"
        f"{skill}. The rest is the seat, uneven play, and luck that was not measured."
    )


def luck_hint(standings: Standings) -> Iterator[str]:
    slow = any((row.seconds_per_move or 0) > _WORTH_A_HINT for row in standings.ratings)
    if slow and standings.head_to_head and not standings.luck:
        yield "With bots this slow, --luck saves time: the same precision from far fewer games."


def draw_luck(points: float) -> str:
    return f"{points:+z.0f}" if points else ""
