"""What the games between two bots say by themselves, with no model of the field."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, ndtr

from arena.stats.finishes import Finishes
from arena.stats.intervals import (
    ELO_PER_LOG_ODDS,
    FEW_WINS,
    PRIOR_GAMES,
    Estimate,
    Flags,
    Floats,
    Integers,
    Moments,
    Z,
    assumed_design_effect,
    elo_of,
    exact_share,
    moment_terms,
    small_sample_factor,
)

# From here on the interval is the plain normal one that chess testers quote.
_MANY_DEALS = 30


@dataclass(frozen=True, slots=True)
class Match:
    """One bot's result against another."""

    win_rate: Estimate
    elo: Estimate
    p_stronger: float
    settled: bool
    games_to_settle: int | None


@dataclass(frozen=True, slots=True)
class Meeting:
    """The totals of two bots' games, from the side of the lower-numbered one."""

    points: Moments
    spread: Moments
    ties: float


def pentanomial(counts: Sequence[int]) -> Moments:
    """The moments of pairs of games in which a bot took 0, ½, 1, 1½ and 2 points."""
    terms = moment_terms(np.full(5, 2.0), np.arange(5) / 2)
    return Moments(*(float(term @ np.asarray(counts)) for term in terms))


def opposite(moments: Moments, total: float) -> Moments:
    """The opponent's moments, where the two sides of a game add up to `total`."""
    deals, n, y, nn, ny, yy = moments
    return Moments(
        deals, n, total * n - y, nn, total * nn - ny, total**2 * nn - 2 * total * ny + yy
    )


def judge(points: Moments) -> Match:
    """Logistic Elo from the mean score, with a normal interval over independent deals.

    On complete pairs this is the pentanomial interval. The chance of being the stronger assumes
    a flat prior. With few wins on either side, both come from the binomial distribution instead,
    with the games discounted for correlation.
    """
    wins, losses, score = points.y, points.n - points.y, points.mean
    scatter = points.scatter
    if 1 < points.deals < _MANY_DEALS:
        scatter *= small_sample_factor(points.deals) ** 2
    if min(wins, losses) >= FEW_WINS and points.deals > 1:
        # Bots that have hardly differed yet may still do so: allow for Z² decisive deals.
        error = max(math.sqrt(scatter), Z) / points.n
        low, high = max(score - Z * error, 0.0), min(score + Z * error, 1.0)
        p_stronger = float(ndtr((score - 0.5) / error))
    else:
        discount = worst = points.n / points.deals
        if wins and losses and points.deals > 1:
            measured = min(scatter / (wins * losses / points.n), worst)
            discount = max(measured, assumed_design_effect(min(wins, losses), worst))
        low, high = exact_share(wins / discount, losses / discount)
        p_stronger = float(betainc(losses / discount + 1, wins / discount + 1, 0.5))

    prior = 0 if wins and losses else PRIOR_GAMES / 2
    elo = ELO_PER_LOG_ODDS * math.log((wins + prior) / (losses + prior))
    win_rate = Estimate(score, low, high)
    settled = low > 0.5 or high < 0.5
    more = 0 if settled else _games_to_settle(points, low if score > 0.5 else high)
    return Match(win_rate, Estimate(elo, elo_of(low), elo_of(high)), p_stronger, settled, more)


def _games_to_settle(points: Moments, near_end: float) -> int | None:
    """More games until the interval clears 50%, if the score holds. None when it is exactly 50%.

    An interval shrinks with the square root of the number of deals.
    """
    if points.mean == 0.5:
        return None
    growth = ((points.mean - near_end) / (points.mean - 0.5)) ** 2
    deals = max(math.ceil(points.deals * (growth - 1)), 1)
    return deals * math.ceil(points.n / points.deals)


def meetings(
    finishes: Finishes,
    scores: Integers | None = None,
    scored: Flags | None = None,
    luck: Floats | None = None,
) -> dict[tuple[int, int], Meeting]:
    """Total each two different bots that met. Only games marked `scored` enter the spread,
    less any `luck` in their leads. With no `scores` there is no spread."""
    pairs = finishes.bot_count**2
    points, spread, ties = np.zeros((6, pairs)), np.zeros((6, pairs)), np.zeros(pairs)
    for block in finishes.blocks():
        pair = finishes.pair_of(block.earlier, block.later)
        keys, unit = np.unique((block.deal * pairs + pair).ravel(), return_inverse=True)
        lower_first = block.earlier < block.later
        taken = np.where(lower_first, block.points, 1 - block.points)
        sums = [(points, np.ones(taken.shape), taken)]
        if scores is not None and scored is not None:
            final = scores[block.rows].astype(np.float64)
            lead = final[:, finishes.earlier_seat] - final[:, finishes.later_seat]
            lead -= 0 if luck is None else luck[block.rows]
            counted = np.broadcast_to(scored[block.rows, None], lead.shape).astype(np.float64)
            sums.append((spread, counted, np.where(lower_first, lead, -lead) * counted))
        for totals, n, y in sums:
            by_deal = (np.bincount(unit, column.ravel()).astype(np.float64) for column in (n, y))
            for total, term in zip(totals, moment_terms(*by_deal), strict=True):
                total += np.bincount(keys % pairs, term, pairs)
        ties += np.bincount(pair[block.points == 0.5], minlength=pairs)
    found = {}
    for index in np.flatnonzero(points[0]).tolist():
        lower, higher = divmod(index, finishes.bot_count)
        if lower != higher:
            found[lower, higher] = Meeting(
                Moments(*points[:, index].tolist()),
                Moments(*spread[:, index].tolist()),
                float(ties[index]),
            )
    return found


def variance_removed(met: Iterable[Meeting]) -> float | None:
    """The share of the variance of results that replaying deals took out, over all pairings.

    It compares the scatter of whole deals with what as many independent games would have had.
    None when no deals were replayed or no result varied.
    """
    paired = independent = 0.0
    for meeting in met:
        points = meeting.points
        if 1 < points.deals < points.n:
            by_game = points.y * (1 - points.mean) - meeting.ties / 4
            paired += points.scatter * points.deals / (points.deals - 1)
            independent += by_game * points.n / (points.n - 1)
    return 1 - paired / independent if independent > 0 else None
