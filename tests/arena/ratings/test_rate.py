import io
import json
import random

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from arena.output.standings import print_self_play, print_standings
from arena.ratings.fitting import rate
from arena.ratings.self_play import summarise_self_play
from engine import InputError
from tests.arena.ratings.synthetic import copies, game, match, table, tournament

LEVELS = {"basic": -500, "sharp": 0, "better": -250}


def printed(result, printer=print_standings, width=80):
    console = Console(file=io.StringIO(), width=width)
    printer(result, console)
    return console.file.getvalue()


def test_ranks_best_first_from_sharp():
    standings = rate(table(tournament(LEVELS, 2000)), bots=[*LEVELS, "late"])
    sharp, better, basic = standings.to_json()["ratings"]
    assert (sharp["name"], sharp["elo"], sharp["low"], sharp["high"]) == ("sharp", 0, 0, 0)
    assert basic["low"] < -500 < basic["high"] < better["low"] < -250 < better["high"]
    assert standings.faults == {"sharp": 0, "better": 0, "basic": 0, "late": 0}
    assert standings.first_move.low < 35 < standings.first_move.high
    assert 0.05 < standings.variance_removed < 0.4


def test_the_anchor_is_named_or_the_first_to_have_played():
    games = table(match([3, 0, 4, 0, 9], "alpha", "beta"))
    assert rate(games, bots=["late", "beta", "alpha"]).anchor == "beta"
    assert rate(games, anchor="beta").anchor == "beta"
    assert rate(games, anchor="late", bots=["late"]).anchor == "alpha"
    with pytest.raises(InputError, match='Did you mean "beta"'):
        rate(games, anchor="btea")


def test_head_to_head_is_from_the_stronger_side():
    # The mirror image of a match in tests/arena/stats/test_reference.py.
    (pair,) = rate(table(match([40, 1, 95, 2, 22]))).head_to_head
    assert (pair.first, pair.wins, pair.ties, pair.losses) == ("b", 176, 3, 141)
    assert (pair.elo.low, pair.elo.high) == pytest.approx((4.81, 72.22), abs=0.005)


@pytest.mark.parametrize("counts", [[0, 0, 3, 0, 2], [40, 1, 95, 2, 22], [0, 0, 0, 0, 5]])
def test_two_bots_have_one_elo(counts):
    (pair,) = rate(games := table(match(counts))).head_to_head
    assert rate(games, anchor=pair.second).ratings[0].estimate == pair.elo


def test_a_seat_that_won_a_few_close_games_does_not_inflate_the_gaps():
    rows = [
        game(deal, bots, (300, 400) if bots[1] == "a" and deal < 2 else (400, 300))
        for deal in range(5)
        for bots in ("ab", "ba", "ac", "ca")
    ]
    standings = rate(table(rows))
    assert [round(pair.elo.value) for pair in standings.head_to_head] == [147, 147]
    assert [rating.elo for rating in standings.ratings] == pytest.approx([0, -147, -147], abs=10)


def test_the_games_to_settle_do_settle():
    def pair(times):
        return rate(table(match([9 * times, 0, 29 * times, 0, 12 * times]))).head_to_head[0]

    times = pair(1).games_to_settle // 100 + 1
    assert not pair(times).settled
    assert pair(times + 1).settled


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_row_order_and_chunks_change_nothing(seats):
    rows = tournament(LEVELS | {"mine": 20}, 60, seats)[:-3]
    expected = rate(table(rows))
    random.Random(1).shuffle(rows)
    assert rate(pa.concat_tables([table(rows[:50]), table(rows[50:])])) == expected


def test_a_deal_is_one_sample_however_often_it_is_played():
    rows = match([60, 0, 100, 0, 80])

    def width(more):
        rating = rate(table(rows + more)).ratings[1]
        return rating.high - rating.low

    assert width(rows) == pytest.approx(width([]), rel=0.01)
    assert width([row | {"seed": 2} for row in rows]) == pytest.approx(width([]) / 2**0.5, rel=0.01)


def test_a_copy_is_even_with_an_interval_of_some_width():
    standings = rate(table(copies(2000)))
    rating, pair = standings.ratings[1], standings.head_to_head[0]
    assert rating.low < -0.5 < rating.elo < 0.5 < rating.high
    assert (pair.win_rate.value, pair.spread.value, pair.games_to_settle) == (0.5, 0, None)
    assert "-0.7 to +0.7" in printed(standings)


def test_a_bot_that_lost_everything_has_only_a_bound():
    standings = rate(table(match([0, 0, 0, 0, 50])))
    loser = standings.ratings[1]
    assert loser.bound and loser.low is None and loser.elo < loser.high < -400
    assert "Only an upper bound for b" in printed(standings)


def test_unconnected_groups_are_named():
    standings = rate(table(match([5, 0, 9, 0, 7]) + match([9, 0, 9, 0, 2], "x", "y")))
    assert standings.unconnected == [["y", "x"]]
    assert [(r.low, r.high) for r in standings.ratings[2:]] == [(None, None)] * 2
    assert "No games connect y and x to a" in printed(standings)


def test_a_forfeit_loses_and_its_deal_leaves_the_averages():
    rows = [
        game(0, "ab", (420, 400)),
        game(0, "ba", (380, 440)),
        game(1, "ab", (90, 0), places=[2, 1], forfeit_seat=0, faults=[1, 0]),
        game(1, "ba", (900, 100)),
        game(1, "bc", (300, 200)),
    ]
    ratings = {rating.name: rating for rating in rate(table(rows)).ratings}
    a = ratings["a"]
    assert (a.games, a.win_rate, a.mean_score, a.mean_spread) == (4, 0.5, 430, 40)
    assert (a.faults, a.forfeits, a.bingos_per_game, a.seconds_per_move) == (1, 1, 1, 0.0002)
    assert ratings["c"].mean_score == 200


@settings(deadline=None, max_examples=80)
@given(st.data(), st.integers(2, 4))
def test_any_small_table_gives_strict_json_and_real_intervals(data, seats):
    row = st.builds(
        lambda deal, bots, scores, extra: game(deal, bots, scores, **extra),
        st.integers(0, 4),
        st.permutations("abcde").map(lambda bots: bots[:seats]) | st.just("a" * seats),
        st.lists(st.integers(-1, 2), min_size=seats, max_size=seats),
        st.sampled_from([{}, {}, {"forfeit_seat": 0}]),
    )
    games = table(data.draw(st.lists(row, max_size=25)))
    standings, summary = rate(games), summarise_self_play(games, 169)
    json.dumps([standings.to_json(), summary.to_json()], allow_nan=False)
    assert "nan" not in printed(standings) + printed(summary, print_self_play)
    for rating in standings.ratings:
        if rating.name != standings.anchor:
            assert rating.low is None or rating.low < rating.elo
            assert rating.high is None or rating.elo < rating.high


def test_a_large_field_prints_whole_names_within_80_columns():
    elos = {f"[bold]a_long_name_for_bot_{n}[/]": -20 * n for n in range(30)}
    standings = rate(table(tournament(elos, 20)))
    text = printed(standings)
    assert max(map(len, text.splitlines())) <= 80
    assert "all 435 pairs" in " ".join(text.split())
    assert all(name in text and name in printed(standings, width=20) for name in elos)


def test_self_play():
    rows = [
        game(0, "aa", (400, 300)),
        game(1, "aa", (350, 350), ending="stalled", tiles=30),
        game(2, "aa", (400, 301), turns=[9, 9]),
        game(3, "aa", (380, 420), bingos=[2, 4]),
        game(4, "aa", (10, 0), forfeit_seat=1),
    ]
    summary = summarise_self_play(table(rows), 150)
    assert [rate.value for rate in summary.seat_win_rates] == [0.625, 0.375]
    assert (summary.turns.value, summary.bingos.value) == (22.5, 3)
    assert summary.board_fill.value == pytest.approx(0.5)
    assert summary.stall_rate == summary.blowout_rate == summary.tie_rate
    stalls = summary.stall_rate  # Clopper and Pearson's interval for 1 of 4
    assert (stalls.value, stalls.low, stalls.high) == pytest.approx(
        (0.25, 0.0063, 0.8059), abs=1e-4
    )
    assert "1 forfeited game" in printed(summary, print_self_play)
    (rating,) = rate(table(rows)).ratings
    assert (rating.elo, rating.games, rating.win_rate) == (0, 5, 0.5)
