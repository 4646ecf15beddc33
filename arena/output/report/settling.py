"""How a run's answer settled as its games accumulated, in order of deal."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from arena.output.report.plots import Chart, Side, Tick, compact, linear_axis, log_axis, with_sign
from arena.output.report.tables import elo_label
from arena.output.wording import scale_name
from arena.ratings import Overview, SequentialTest, Standings
from arena.stats import (
    WHOLE_WIN,
    Estimate,
    Finishes,
    Integers,
    Moments,
    rate_field,
    share_estimate,
    win_shares,
)

_REFITTED = 100_000  # finishes in the largest refit
_CHECKPOINTS = 24
_SPRT_POINTS = 400
_MAX_BANDS = 8

Track = list[tuple[int, Estimate]]


class Settling(NamedTuple):
    title: str
    caption: str
    chart: Chart


def rating_history(overview: Overview, standings: Standings, sides: list[Side]) -> Settling | None:
    kind, standings = (
        ("plain ratings", standings.luck.plain) if standings.luck else ("ratings", standings)
    )
    limit = _REFITTED // math.comb(overview.seating.shape[1], 2)
    anchors = {overview.bots.index(name): elo for name, elo in standings.anchors.items()}
    tracks: dict[int, Track] = {side.number: [] for side in sides}
    # A fit's cost grows with the square of the field.
    stops = _checkpoints(overview.deals, limit, _CHECKPOINTS if len(overview.bots) <= 60 else 6)
    for stop in stops:
        rows = np.flatnonzero(overview.deals < stop)
        present, seating = np.unique(overview.seating[rows], return_inverse=True)
        if not (fixed := {n: anchors[bot] for n, bot in enumerate(present) if bot in anchors}):
            continue
        zero, places = next(iter(fixed)), overview.places[rows]
        seating = seating.reshape(places.shape)
        field = rate_field(Finishes(overview.units[rows], seating, places, len(present)), fixed)
        for bot, elo, group in zip(present.tolist(), *field, strict=True):
            if bot in tracks and group == field.groups[zero]:
                tracks[bot].append((len(rows), elo))
    if not any(tracks.values()):
        return None
    apart = {name for group in standings.unconnected for name in group}
    for rating in standings.ratings:
        if (bot := overview.bots.index(rating.name)) in tracks and rating.name not in apart:
            tracks[bot].append((standings.games, rating.estimate))
    caption = f"The {kind} as they stood after each number of games"
    if standings.places:  # an adaptive run's deals are not numbered in the order of play
        caption = f"The {kind} from more and more of each table's deals"
    caption += ", with their 95% intervals." if len(sides) <= _MAX_BANDS else "."
    if standings.games > limit:
        caption += f" Past the first {limit:,} games, only the final ratings are drawn."
    chart = _chart(tracks, sides, scale_name(standings), elo_label(standings))
    return Settling("How the ratings settled", caption, chart)


def seat_history(overview: Overview, sides: list[Side]) -> Settling | None:
    deals, shares = (
        overview.deals[overview.finished],
        win_shares(overview.places[overview.finished]),
    )
    if not len(deals) or not (stops := _checkpoints(deals, len(deals), _CHECKPOINTS)):
        return None
    tracks: dict[int, Track] = {side.number: [] for side in sides}
    for stop in [*stops, int(deals.max()) + 1]:
        early = deals < stop
        games = int(early.sum())
        units = int(np.count_nonzero(np.bincount(overview.units[overview.finished][early])))
        for seat, track in tracks.items():
            wins = int(shares[:, seat].sum(where=early)) / WHOLE_WIN
            share = share_estimate(Moments(units, games, wins, 0, 0, 0))
            ends = (100 * (end or 0) for end in (share.low, share.high))
            track.append((games, Estimate(100 * share.value, *ends)))
    caption = "Each seat's share of first places after each number of games, with 95% intervals."
    return Settling("How the seats' win rates settled", caption, _chart(tracks, sides, "Wins, %"))


def sprt_history(sequence: SequentialTest, sides: list[Side]) -> Settling | None:
    test, (first, second) = sequence.test, sequence.names
    if not test.pairs:
        return None
    stops = np.unique(np.linspace(0, test.pairs, _SPRT_POINTS).round().astype(np.int64))
    ratios = [sequence.ratios[stop] for stop in stops]
    y = linear_axis([test.lower, test.upper, *ratios], with_sign, margin=0.12)
    levels = [
        Tick(y.at(test.upper), f"accept H1: {with_sign(test.elo1)} Elo"),
        Tick(y.at(test.lower), f"accept H0: {with_sign(test.elo0)} Elo"),
    ]
    x = linear_axis([0, 2 * test.pairs], margin=0, least_step=1)
    chart = Chart(x, y, "Games", "Log-likelihood ratio", levels=levels)
    side = next(side for side in sides if side.name == first)
    chart.draw(side, zip((2 * stops).tolist(), ratios, strict=True))
    caption = (
        f"The evidence on {first} against {second}. The test stops when it reaches a bound "
        f"(alpha {test.alpha:g}, beta {test.beta:g}). It stands at {test.llr:+z.2f}. "
        f"The pairs in which {first} won 0, ½, 1, 1½ and 2 games: "
        f"{' / '.join(f'{count:,}' for count in test.counts)}."
    )
    return Settling("How the test settled", caption, chart)


def _checkpoints(deals: Integers, limit: int, count: int) -> list[int]:
    """Counts of deals, in equal ratios, that hold some of the games but at most `limit`."""
    games = np.cumsum(np.bincount(deals))
    last = int(np.searchsorted(games, min(limit, len(deals) - 1), side="right"))
    first = int(np.searchsorted(games, min(40, len(deals) // 10), side="right")) + 1
    if last < first:
        return []
    return sorted(set(np.geomspace(first, last, count).round().astype(int).tolist()))


def _chart(
    tracks: dict[int, Track], sides: list[Side], title: str, label: Callable[[float], str] = compact
) -> Chart:
    steps = [step for track in tracks.values() for step in track]
    # Early figures are wild, so the later ones choose the scale.
    later = [elo for track in tracks.values() for _, elo in track[len(track) // 5 :]]
    banded = len(sides) <= _MAX_BANDS
    ends = [end for elo in later for end in (elo.low, elo.high) if banded and end is not None]
    values = [elo.value for elo in later] + ends
    y = linear_axis(values, label, 0.1)
    x = log_axis(min(games for games, _ in steps), max(games for games, _ in steps))
    chart = Chart(x, y, "Games", title)
    for side in sides:
        if track := tracks[side.number]:
            chart.draw_estimates(side, track, banded)
    return chart
