"""Standings and self-play summaries for a terminal or a pipe."""

from collections.abc import Iterable, Iterator

from rich.console import Console

from arena.output.field import place_label, settled_places
from arena.output.luck import luck_notes
from arena.output.terminal import Column, fits, print_note, print_table
from arena.output.wording import (
    MISSING,
    count,
    duration,
    interval,
    listing,
    number,
    percent,
    rating_range,
    rating_text,
    signed,
)
from arena.ratings import BLOWOUT_SHARE, HeadToHead, SelfPlaySummary, Standings
from arena.stats import Estimate

_MAX_PAIRS = 28  # a round robin of eight


def print_standings(standings: Standings, console: Console) -> None:
    """Print the ratings, the head-to-head results, and notes on how to read them."""
    if not standings.ratings:
        print_note(console, "No games have finished, so there are no ratings.")
        return
    games, deals = count(standings.games, "game"), count(standings.deals, "deal")
    deals += f" from {count(standings.positions, 'position')}" * bool(standings.positions)
    kind = "Luck-adjusted ratings" if standings.luck and standings.luck.factor else "Ratings"
    print_note(console, f"{kind} from {games} on {deals}", "bold")
    if standings.places:
        print_note(console, settled_places(standings))
    _print_ratings(standings, console)
    if pairs := _pairs_to_show(standings):
        console.print()
        print_note(console, "Head to head, with 95% intervals", "bold")
        _print_pairs(pairs, console)
        if len(pairs) < len(standings.head_to_head):
            print_note(
                console,
                "These are each bot's nearest opponents in the ranking. "
                f"The JSON has all {len(standings.head_to_head):,} pairs.",
            )
    console.print()
    for note in standings_notes(standings):
        print_note(console, note)


def _print_ratings(standings: Standings, console: Console) -> None:
    rows = standings.ratings
    decimals = elo_decimals(row.estimate for row in rows if row.name not in standings.anchors)
    labels = {name: "unconnected" for group in standings.unconnected for name in group}
    labels |= dict.fromkeys(standings.anchors, "anchor")
    ranges = [
        labels.get(row.name) or rating_range(standings, row.estimate, decimals) for row in rows
    ]
    places = [Column("Place", [place_label(standings, name) for name in standings.places])]
    faults = [[Column("Faults", [f"{row.faults:,}" for row in rows])]]
    print_table(
        console,
        [Column("Bot", [row.name for row in rows], left=True)],
        [
            [
                Column("Elo", [rating_text(standings, row.elo, decimals) for row in rows]),
                Column("95% interval", ranges),
                *(places if standings.places else []),
            ],
            [Column("Games", [f"{row.games:,}" for row in rows])],
            [Column("Wins", [percent(row.win_rate) for row in rows])],
            [
                Column("Score", [number(row.mean_score, "z.1f") for row in rows]),
                Column("Spread", [signed(row.mean_spread, 1) for row in rows]),
                Column("Bingos", [number(row.bingos_per_game, ".2f") for row in rows]),
                Column("A move", [duration(row.seconds_per_move) for row in rows]),
            ],
            *(faults if any(row.faults for row in rows) else []),
        ],
    )


def elo_decimals(elos: Iterable[Estimate]) -> int:
    widths = [elo.high - elo.low for elo in elos if elo.low is not None and elo.high is not None]
    return 1 if widths and min(widths) < 10 else 0


def _pairs_to_show(standings: Standings) -> list[HeadToHead]:
    """All of a small field. Of a large one, each bot's next opponent above and below it."""
    pairs = standings.head_to_head  # in order of the first's rank, then of the second's
    if len(pairs) <= _MAX_PAIRS:
        return pairs
    next_below = {pair.first: pair for pair in reversed(pairs)}
    next_above = {pair.second: pair for pair in pairs}
    return [p for p in pairs if p is next_below[p.first] or p is next_above[p.second]]


def _print_pairs(pairs: list[HeadToHead], console: Console) -> None:
    decimals = elo_decimals(pair.elo for pair in pairs)
    to_settle = [Column("Games to settle", [games_to_settle(pair) for pair in pairs])]
    names = [
        Column("Bot", [pair.first for pair in pairs], left=True),
        Column("Against", [pair.second for pair in pairs], left=True),
    ]
    sections = [
        [
            Column("Elo", [signed(pair.elo.value, decimals) for pair in pairs]),
            Column("", [f"({interval(p.elo, decimals, sign='+')})" for p in pairs], left=True),
        ],
        [Column("P(stronger)", [chance(pair.p_stronger) for pair in pairs])],
        *([] if all(pair.settled for pair in pairs) else [to_settle]),
        [
            Column("Wins", [percent(pair.win_rate.value) for pair in pairs]),
            Column("", [f"({interval(p.win_rate, 1, scale=100)})" for p in pairs], left=True),
            Column("Spread", [signed(p.spread.value if p.spread else None, 1) for p in pairs]),
            Column("", [_spread_range(pair.spread) for pair in pairs], left=True),
        ],
    ]
    if not all(fits(console, names + section) for section in sections):
        # Long names go one above the other, with the figures beside the second.
        lines = [line for pair in pairs for line in (pair.first, f"  v {pair.second}")]
        names = [Column("Bots", lines, left=True)]
        sections = [[_double_spaced(column) for column in section] for section in sections]
    print_table(console, names, sections)


def _double_spaced(column: Column) -> Column:
    return column._replace(cells=[line for cell in column.cells for line in ("", cell)])


def chance(share: float) -> str:
    return percent(min(max(share, 1e-9), 1 - 1e-9))  # no number of games gives certainty


def games_to_settle(pair: HeadToHead) -> str:
    if pair.settled:
        return "settled"
    if pair.games_to_settle is None:
        return "dead even"
    rough = int(float(f"{pair.games_to_settle:.2g}"))
    return f"~{rough:,} more"


def _spread_range(spread: Estimate | None) -> str:
    return f"({interval(spread, 1, sign='+')})" if spread and spread.low is not None else ""


def standings_notes(standings: Standings) -> Iterator[str]:
    if standings.luck:
        yield from luck_notes(standings.luck)
    move = standings.first_move
    if move and move.low is not None and move.high is not None:
        decimals = elo_decimals([move])
        worth, ends = signed(move.value, decimals), interval(move, decimals, sign="+")
        yield f"Moving first is worth {worth} Elo ({ends})."
    if (removed := standings.variance_removed) is not None:
        effect = f"removed {removed:.0%} of" if removed >= 0 else f"added {-removed:.0%} to"
        yield f"Replaying each deal with the seats rotated {effect} the variance."
    yield from _bound_notes(standings)
    for group in standings.unconnected:
        yield (
            f"No games connect {listing(group)} to {standings.anchor}. Their Elo is counted from "
            f"{group[0]} and cannot be compared with the others'."
        )
    if forfeits := [f"{r.name} {r.forfeits:,}" for r in standings.ratings if r.forfeits]:
        yield (
            f"Games forfeited: {', '.join(forfeits)}. Score, spread and bingos leave out the "
            f"{count(standings.unscored_games, 'game')} of those deals."
        )
    if standings.unplayed:
        yield f"No games yet for {listing(standings.unplayed)}."


def _bound_notes(standings: Standings) -> Iterator[str]:
    apart = {name for group in standings.unconnected for name in group}
    bounds = [row for row in standings.ratings if row.bound and row.name not in apart]
    for names, side, direction in (
        ([row.name for row in bounds if row.low is not None], "lower", "above"),
        ([row.name for row in bounds if row.high is not None], "upper", "below"),
    ):
        if names:
            yield (
                f"Only a{'n' * (side == 'upper')} {side} bound for {listing(names)}: the results "
                f"are too one-sided to say how far {direction} {standings.anchor}."
            )
    if names := [row.name for row in bounds if row.low is None and row.high is None]:
        yield f"The games so far cannot place {listing(names)} against {standings.anchor}."


def print_self_play(summary: SelfPlaySummary, console: Console) -> None:
    """Print a game designer's figures with their intervals."""
    if not summary.seat_win_rates:
        print_note(console, "No games were played to the end, so there is nothing to summarise.")
        return
    labels, values, ranges = zip(*self_play_rows(summary), strict=True)
    print_note(console, f"Self-play over {count(summary.games, 'game')}", "bold")
    figures = [Column("Value", values), Column("95% interval", ranges)]
    print_table(console, [Column("Figure", labels, left=True)], [figures])
    console.print()
    blowout = f"A blowout is won by {BLOWOUT_SHARE:.0%} of the winner's score or more."
    print_note(console, f"Seat 0 moves first. {blowout}")
    if summary.forfeits:
        print_note(console, f"The figures leave out {count(summary.forfeits, 'forfeited game')}.")


def self_play_rows(summary: SelfPlaySummary) -> list[tuple[str, str, str]]:
    """Each figure's label, value and interval."""
    return [
        *(_share_row(f"Seat {n} wins", rate) for n, rate in enumerate(summary.seat_win_rates)),
        *(_mean_row(f"Seat {n} score", mean, 1) for n, mean in enumerate(summary.seat_scores)),
        _mean_row("Turns a game", summary.turns, 1),
        _mean_row("Winning margin", summary.margin, 1),
        _share_row("Tied games", summary.tie_rate),
        _share_row("Stalled games", summary.stall_rate),
        _share_row("Blowouts", summary.blowout_rate),
        _mean_row("Bingos a game", summary.bingos, 2),
        _share_row("Board filled", summary.board_fill),
    ]


def _share_row(label: str, share: Estimate | None) -> tuple[str, str, str]:
    if share is None:
        return label, MISSING, MISSING
    return label, percent(share.value), interval(share, 1, scale=100)


def _mean_row(label: str, mean: Estimate | None, decimals: int) -> tuple[str, str, str]:
    if mean is None:
        return label, MISSING, MISSING
    return label, f"{mean.value:z.{decimals}f}", interval(mean, decimals)
