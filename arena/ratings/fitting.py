"""Rate a table of games."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa

from arena.plan import MAX_ANCHOR
from arena.ratings.columns import (
    LUCK_COLUMNS,
    bot_names,
    by_seat,
    deal_numbers,
    seated,
    unit_numbers,
)
from arena.ratings.standings import Adjustment, HeadToHead, Rating, Standings
from arena.ratings.totals import bot_totals, scored_games, without_luck
from arena.stats import (
    WHOLE_WIN,
    BradleyTerry,
    Estimate,
    Finishes,
    Floats,
    Luck,
    Meeting,
    RatedField,
    judge,
    mean_estimate,
    meetings,
    opposite,
    place_ranges,
    rate_field,
    variance_removed,
)
from engine import InputError, suggest

_DEFAULT_ANCHOR = "sharp"
Anchors = str | Sequence[str] | Mapping[str, float] | None
_Meetings = dict[tuple[int, int], Meeting]


def rate(
    games: pa.Table, *, anchor: Anchors = None, bots: Sequence[str] = (), with_places: bool = False
) -> Standings:
    """Fit Bradley–Terry ratings to `games`, taking each (seed, deal) as one independent sample.

    `bots` is the config's order, and may name bots that have not played. If no anchor has, the
    zero is `sharp` or the first of `bots`. If `games` has luck columns, luck is taken out.
    """
    names = bot_names(games)
    known = list(dict.fromkeys([*bots, *names]))
    for name in (anchors := anchors_of(anchor)):
        check_known(name, known, "anchor")
    unplayed = [name for name in known if name not in names]
    if not names:
        return Standings(unplayed=unplayed)
    zero = next(name for name in (_DEFAULT_ANCHOR, *known) if name in names)
    anchors = {name: elo for name, elo in anchors.items() if name in names} or {zero: 0.0}

    deals, seating = deal_numbers(games), seated(games, names)
    scored = scored_games(games, deals, seating)
    totals = bot_totals(games, seating, scored, len(names))
    places, scores = by_seat(games, "places"), by_seat(games, "scores")
    units = unit_numbers(games, deals)
    finishes = Finishes(units, seating, places, len(names))
    met = meetings(finishes, scores, scored)
    is_paired = units.max() == deals.max() < len(deals) - 1
    counts = Standings(
        games=games.num_rows,
        deals=int(deals.max()) + 1,
        anchor=next(iter(anchors)),
        anchors=anchors,
        positions=0 if units is deals else int(units.max()) + 1,
        variance_removed=variance_removed(met.values()) if is_paired else None,
        unplayed=unplayed,
        unscored_games=int((~scored).sum()),
    )
    order = [known.index(name) for name in names]
    plain = _fitted(counts, names, order, finishes, totals, met, met)
    plain = _placed(plain, names, finishes) if with_places else plain
    if not set(LUCK_COLUMNS) <= set(games.column_names):
        return plain

    measured = (by_seat(games, column).astype(np.float64) for column in LUCK_COLUMNS)
    luck = Luck.fit(finishes, scores, scored, *measured)
    finishes = Finishes(units, seating, places, len(names), luck.points)
    evened = meetings(finishes, scores, scored, luck.leads)
    totals = without_luck(totals, finishes, seating, luck)
    factors = [_factor(met, evened, figure) for figure in ("points", "spread")]
    adjustment = Adjustment(plain, factors[0], factors[1], luck.plain_pairs, luck.share, luck.skill)
    found = _fitted(replace(counts, luck=adjustment), names, order, finishes, totals, evened, met)
    return _placed(found, names, finishes) if with_places else found


def anchors_of(given: Anchors) -> dict[str, float]:
    """From a mapping, or from `BOT=ELO` once or more. A bare name is rated 0."""
    anchors: dict[str, float] = {}
    for text in [given] if isinstance(given, str) else given or ():
        name, elo = text, given[text] if isinstance(given, Mapping) else 0.0
        if not isinstance(given, Mapping) and "=" in text:
            with suppress(ValueError):
                name, elo = text.rpartition("=")[0].strip(), float(text.rpartition("=")[2])
        if not (isinstance(elo, int | float) and abs(elo) <= MAX_ANCHOR):
            raise InputError(
                f'an anchor is -{MAX_ANCHOR:,} to {MAX_ANCHOR:,} Elo, and "{name}" has {elo!r}.'
            )
        if anchors.setdefault(name, float(elo)) != elo:
            raise InputError(f'the anchor "{name}" is given two ratings.')
    return anchors


def _fixed(standings: Standings, names: list[str]) -> dict[int, float]:
    return {names.index(name): elo for name, elo in standings.anchors.items()}


def _placed(standings: Standings, names: list[str], finishes: Finishes) -> Standings:
    places = dict(zip(names, place_ranges(finishes, _fixed(standings, names)), strict=True))
    return replace(standings, places={row.name: places[row.name] for row in standings.ratings})


def _factor(plain: _Meetings, adjusted: _Meetings, figure: str) -> float | None:
    before, after = (
        sum(getattr(each, figure).scatter for each in met.values()) for met in (plain, adjusted)
    )
    return before / after if after and after != before else None


def _fitted(
    counts: Standings,
    names: list[str],
    order: list[int],
    finishes: Finishes,
    totals: Mapping[str, Floats],
    met: _Meetings,
    as_played: _Meetings,
) -> Standings:
    zero = names.index(counts.anchor or "")
    field = rate_field(finishes, _fixed(counts, names))
    elos, groups = field.elos, _ranked_groups(field, zero, order)
    for group in groups[1:]:
        best = elos[group[0]].value
        for bot in group:
            elos[bot] = Estimate(elos[bot].value - best, None, None)
    ranking = [bot for group in groups for bot in group]
    return replace(
        counts,
        ratings=[
            _rating(
                names[bot],
                elos[bot],
                {figure: float(sums[bot]) for figure, sums in totals.items()},
                finishes.seats,
            )
            for bot in ranking
        ],
        head_to_head=[
            _head_to_head(
                names[first], names[second], met[pair], as_played[pair], flip=first > second
            )
            for rank, first in enumerate(ranking)
            for second in ranking[rank + 1 :]
            if (pair := (min(first, second), max(first, second))) in met
        ],
        first_move=BradleyTerry(finishes).first_move(),
        unconnected=[[names[bot] for bot in group] for group in groups[1:]],
    )


def check_known(name: str, known: Sequence[str], role: str) -> None:
    if name not in known:
        listing = f" The bots are {', '.join(known)}." if known else ""
        raise InputError(f'unknown {role} "{name}".{suggest(name, known) or listing}')


def _ranked_groups(field: RatedField, zero: int, entry_order: list[int]) -> list[list[int]]:
    """The connected groups, the anchor's first, each with its best bot first."""
    elos = field.elos
    groups: dict[int, list[int]] = {field.groups[zero]: []}
    # Rounding lets the config's order, not the last bit of the fit, rank equal bots.
    for bot in sorted(range(len(elos)), key=lambda b: (-round(elos[b].value, 6), entry_order[b])):
        groups.setdefault(field.groups[bot], []).append(bot)
    return list(groups.values())


def _rating(name: str, elo: Estimate, total: Mapping[str, float], seats: int) -> Rating:
    scored = total["scored_seats"]
    return Rating(
        name=name,
        elo=elo.value,
        low=elo.low,
        high=elo.high,
        bound=elo.low is None or elo.high is None,
        games=int(total["games"]),
        win_rate=total["win_shares"] / WHOLE_WIN / total["seats"],
        mean_score=total["score"] / scored if scored else None,
        mean_spread=total["leads"] / (seats - 1) / scored if scored else None,
        bingos_per_game=total["bingos"] / scored if scored else None,
        seconds_per_move=total["think_us"] / total["turns"] / 1e6 if total["turns"] else None,
        faults=int(total["faults"]),
        forfeits=int(total["forfeits"]),
    )


def _head_to_head(
    first: str, second: str, meeting: Meeting, played: Meeting, *, flip: bool
) -> HeadToHead:
    points = opposite(meeting.points, 1) if flip else meeting.points
    spread = opposite(meeting.spread, 0) if flip else meeting.spread
    match, taken = judge(points), points.n - played.points.y if flip else played.points.y
    return HeadToHead(
        first=first,
        second=second,
        games=int(points.n),
        wins=int(taken - played.ties / 2),
        ties=int(played.ties),
        losses=int(points.n - taken - played.ties / 2),
        elo=match.elo,
        win_rate=match.win_rate,
        spread=mean_estimate(spread) if spread.n else None,
        p_stronger=match.p_stronger,
        settled=match.settled,
        games_to_settle=match.games_to_settle,
    )
