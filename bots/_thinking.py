"""Ranking a seat's moves within an allowance: all that Master, Champion and the analyst do."""

from functools import partial

from bots._allowance import Budget
from bots._race import can_try_every_draw, race, search_draws
from bots.endgame import solve
from engine import Candidate, Evaluation, View

# How many plays are considered, and by how many points they may trail the best by equity. The
# second of each pair is for a bag with less than a rack, where equity says little.
_AT_A_GLANCE = (4, 6), (12, 25)
_IN_DEPTH = (16, 14), (40, 45)
_FINALISTS = 10, 30  # of those, the best by the evaluation are simulated
_INFERENCE = 0.12  # of the allowance
_MOST_POSITIONS = 5_000_000  # for an endgame on the clock


def glance(view: View, evaluation: Evaluation | None) -> list[Candidate]:
    return view.candidates(*_AT_A_GLANCE[_is_closing(view)], evaluation)


def think(
    view: View, evaluation: Evaluation | None, allowance: Budget, *, thorough: bool
) -> list[Candidate]:
    """The best first. To be `thorough` is to infer the other racks, and search the last draws."""
    if not view.bag_size and len(view.scores) == 2:
        return [_finish(view, allowance)]
    candidates = view.candidates(*_IN_DEPTH[_is_closing(view)], evaluation)
    del candidates[_FINALISTS[_is_closing(view)] :]
    guesses = int(min(_INFERENCE * allowance.left / (len(view.scores) - 1), 10_000))
    if len(candidates) == 1 or not guesses:
        return candidates
    racks = view.infer(guesses, evaluation=evaluation) if thorough else {}
    allowance.spend(guesses * len(racks))
    simulate = partial(view.simulate, racks=racks, evaluation=evaluation)
    if thorough and can_try_every_draw(view, len(candidates), allowance):
        return search_draws(candidates, simulate, allowance)
    return race(view, candidates, simulate, allowance)


def _finish(view: View, allowance: Budget) -> Candidate:
    # The unseen tiles are the opponent's, so the one possible sample is the true game.
    found = solve(view.sample(0), allowance.positions or _MOST_POSITIONS, allowance.seconds)
    lead = view.scores[view.seat] - view.scores[1 - view.seat] + found.gain
    return Candidate(found.line[0], (lead > 0) + (lead == 0) / 2)


def _is_closing(view: View) -> bool:
    return view.bag_size <= view.rules.rack_size
