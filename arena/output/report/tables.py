"""The report's tables, with each figure already in words."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from arena.output.field import place_label
from arena.output.luck import spread_heading, wins_heading
from arena.output.report.plots import Axis, Side, linear_axis, with_sign
from arena.output.standings import chance, elo_decimals, games_to_settle, self_play_rows
from arena.output.wording import (
    MISSING,
    duration,
    interval,
    number,
    percent,
    rating_range,
    rating_text,
    signed,
)
from arena.ratings import HeadToHead, MoveSample, Overview, SelfPlaySummary, Standings
from arena.stats import Estimate
from arena.store import StoredRun

_MAX_PAIRS = 15


class Table(NamedTuple):
    headings: list[str]
    rows: list[list[str]]


class Bar(NamedTuple):
    """A rating on its chart. An end that the games do not bound is None."""

    name: str
    elo: str
    interval: str
    at: float | None  # None for a bot that cannot be compared with the anchor
    low: float | None
    high: float | None
    place: str


def elo_label(standings: Standings) -> Callable[[float], str]:
    return with_sign if standings.is_relative else "{:zg}".format


def rating_bars(standings: Standings) -> tuple[Axis, list[Bar]]:
    labels = {name: "unconnected" for group in standings.unconnected for name in group}
    placed = [row for row in standings.ratings if row.name not in labels]
    values = [v for row in placed for v in (row.elo, row.low, row.high) if v is not None]
    axis = linear_axis(values, elo_label(standings), margin=0.08)
    decimals = elo_decimals(row.estimate for row in placed if row.name not in standings.anchors)
    labels |= dict.fromkeys(standings.anchors, "anchor")
    bars = []
    for row in standings.ratings:
        ends = labels.get(row.name) or rating_range(standings, row.estimate, decimals)
        at, low, high = (
            None if value is None or ends == "unconnected" else axis.at(value)
            for value in (row.elo, row.low, row.high)
        )
        elo = rating_text(standings, row.elo, decimals)
        place = place_label(standings, row.name) if standings.places else ""
        bars.append(Bar(row.name, elo, ends, at, low, high, place))
    return axis, bars


def rating_table(standings: Standings) -> Table:
    bars = rating_bars(standings)[1] if standings.ratings else []
    rows = [
        [
            bar.name,
            bar.elo,
            bar.interval,
            f"{row.games:,}",
            percent(row.win_rate),
            f"{row.faults:,}",
        ]
        for bar, row in zip(bars, standings.ratings, strict=True)
    ]
    return Table(["Bot", "Elo", "95% interval", "Games", wins_heading(standings), "Faults"], rows)


class Cell(NamedTuple):
    label: str
    lean: int  # from -100 for all losses to 100 for all wins
    settled: bool
    hint: str


class Matrix(NamedTuple):
    columns: list[Side]
    rows: list[tuple[Side, list[Cell | None]]]
    is_of_columns: bool  # whether a cell has its column's result, and not its row's


def matrix(standings: Standings, sides: list[Side], candidates: list[str]) -> Matrix:
    """How often each bot finished ahead of each other. A gauntlet's is told for its candidates."""
    pairs = {(pair.first, pair.second): pair for pair in standings.head_to_head}

    def cell(row: str, column: str) -> Cell | None:
        if not (pair := pairs.get((row, column)) or pairs.get((column, row))):
            return None
        wins, losses = (pair.wins, pair.losses) if pair.first == row else (pair.losses, pair.wins)
        share = pair.win_rate.value if pair.first == row else 1 - pair.win_rate.value
        label = percent(share) if len(columns) <= 8 else f"{100 * share:.0f}"
        hint = f"{row} against {column}: {wins:,} won, {pair.ties:,} tied, {losses:,} lost"
        return Cell(label, round(200 * share - 100), pair.settled, hint)

    # In a gauntlet one group is in every pair, so it alone needs columns.
    groups = [[s for s in sides if (s.name in candidates) == chosen] for chosen in (False, True)]
    met = [{a, b} for a, b in pairs if {a, b} <= {side.name for side in sides}]
    covering = [g for g in groups if all(any(side.name in pair for side in g) for pair in met)]
    columns = min([sides, *filter(None, covering)], key=len)
    is_of_columns = all(column.name in candidates for column in columns) and columns is not sides
    rows = [
        (
            row,
            [cell(c.name, row.name) if is_of_columns else cell(row.name, c.name) for c in columns],
        )
        for row in sides
    ]
    # Many columns go by number, and then the rows are their key.
    return Matrix(columns, [row for row in rows if any(row[1]) or len(columns) > 8], is_of_columns)


def pair_table(standings: Standings) -> Table | None:
    """Every pair with its intervals, while there are few enough to read."""
    pairs = standings.head_to_head
    if not 0 < len(pairs) <= _MAX_PAIRS:
        return None
    decimals = elo_decimals(pair.elo for pair in pairs)

    def ranged(estimate: Estimate | None, decimals: int) -> str:
        if estimate is None:
            return MISSING
        return f"{signed(estimate.value, decimals)} ({interval(estimate, decimals, sign='+')})"

    def row(pair: HeadToHead) -> list[str]:
        record = f"{pair.wins:,}–{pair.ties:,}–{pair.losses:,}"
        figures = ranged(pair.elo, decimals), ranged(pair.spread, 1), chance(pair.p_stronger)
        return [f"{pair.first} v {pair.second}", record, *figures, games_to_settle(pair)]

    record = "Won–tied–lost" + ", as played" * bool(standings.luck)
    headings = ["Pair", record, "Elo", spread_heading(standings), "P(stronger)", "Games to settle"]
    return Table(headings, list(map(row, pairs)))


def style_table(standings: Standings, overview: Overview, sample: MoveSample) -> Table:
    rows = []
    for rating in standings.ratings:
        bot = overview.bots.index(rating.name)
        plays, moves = sample.plays[bot], sample.moves[bot]
        figures = {
            "Bot": rating.name,
            "Games": f"{rating.games:,}",
            wins_heading(standings): percent(rating.win_rate),
            "Score": number(rating.mean_score, "z.1f"),
            "Bingos": number(rating.bingos_per_game, ".2f"),
            "Swaps": f"{overview.swaps_per_game[bot]:.2f}",
            "Passes": percent(sample.passes[bot] / moves) if moves else MISSING,
            "Points a play": number(sample.points[bot] / plays if plays else None, ".1f"),
            "Tiles a play": number(sample.tiles[bot] / plays if plays else None, ".2f"),
            "Mean think": duration(rating.seconds_per_move),
            "99% under": duration(sample.slow_seconds(bot)),
            "Faults": f"{rating.faults:,}",
            "Forfeits": f"{rating.forfeits:,}",
        }
        if any(standings.faults.values()):  # where no scrolling hides them
            figures = {key: figures[key] for key in ("Bot", "Faults", "Forfeits")} | figures
        if overview.alone:
            del figures[wins_heading(standings)]
        rows.append(figures)
    return Table(list(rows[0]), [list(figures.values()) for figures in rows])


def self_play_table(summary: SelfPlaySummary) -> Table:
    rows = self_play_rows(summary)
    return Table(["Figure", "Value", "95% interval"], [list(row) for row in rows])


def runs_table(runs: Sequence[StoredRun]) -> Table:
    rows = [
        [config.name, run.manifest.created[:10], "secret"]
        if (config := run.manifest.config).contest
        else [str(run.path), run.manifest.created[:10], str(config.seed)]
        for run in runs
    ]
    return Table(["Run", "Started", "Seed"], rows)
