"""Ranking a seat's moves within an allowance: all that Master, Champion and the analyst do."""

from functools import partial

from bots._allowance import Budget
from bots._race import race, room_for_every_draw, search_draws
from bots.endgame import solve
from engine import Candidate, Evaluation, View, tiles_in

# How many plays are considered, and by how many points they may trail the best by equity: early,
# with a rack or less in the bag, and with nothing in it. The later, the less equity says.
_AT_A_GLANCE = (6, 6), (8, 8), (20, 25)
_IN_DEPTH = (16, 14), (40, 45)
_FINALISTS = 10, 30  # of those, the best by the evaluation are simulated
_SMALL_PLAYS = 400  # at most, beside those
_MOST_POSITIONS = 5_000_000  # for an endgame on the clock


def glance(view: View, evaluation: Evaluation | None) -> list[Candidate]:
    return view.candidates(*_AT_A_GLANCE[_is_closing(view) + (not view.bag_size)], evaluation)


def think(
    view: View, evaluation: Evaluation | None, allowance: Budget, *, thorough: bool
) -> list[Candidate]:
    """The best first. Late on, `thorough` searches every draw."""
    if not view.bag_size and len(view.scores) == 2:
        return [_finish(view, allowance)]
    candidates = view.candidates(*_IN_DEPTH[_is_closing(view)], evaluation)
    del candidates[_FINALISTS[_is_closing(view)] :]
    if len(candidates) == 1:
        return candidates
    if thorough and (room := room_for_every_draw(view, allowance)) >= 2 * len(candidates):
        spare = min(room // 2 - len(candidates), _SMALL_PLAYS)  # the other half is for searching
        candidates += _small_plays(view, evaluation or view.evaluation, candidates, spare)
        return search_draws(view, candidates, evaluation, allowance)
    return race(view, candidates, evaluation, allowance)


def _small_plays(
    view: View, evaluation: Evaluation, known: list[Candidate], count: int
) -> list[Candidate]:
    """The best plays of one tile, and a few of two. Equity ranks them low, but at the end of the
    bag one of them may draw to a bingo and make room for it."""

    def worth(placed: int, kept: str) -> float:
        is_wanted = len(tiles_in(kept)) == view.rules.rack_size - placed
        return evaluation.leaves.value(kept) if is_wanted else -1000

    seen = {each.move for each in known}
    return [
        Candidate(move, known[-1].chance)
        for placed, k in ((1, count * 4 // 5), (2, count // 5))
        if k > 0
        for move in view.top(k, partial(worth, placed))
        if len(move.placements) == placed and move not in seen
    ]


def _finish(view: View, allowance: Budget) -> Candidate:
    # The unseen tiles are the opponent's, so the one possible sample is the true game.
    found = solve(view.sample(0), allowance.positions or _MOST_POSITIONS, allowance.seconds)
    lead = view.scores[view.seat] - view.scores[1 - view.seat] + found.gain
    return Candidate(found.line[0], (lead > 0) + (lead == 0) / 2)


def _is_closing(view: View) -> bool:
    return view.bag_size <= view.rules.rack_size
