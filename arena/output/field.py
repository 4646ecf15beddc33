"""What an adaptive run has settled, and how a run is getting on, in words."""

import time
from itertools import groupby
from typing import Any

from arena.output.wording import count, interval, listing, signed
from arena.ratings import Results, Standings


def place_label(standings: Standings, bot: str) -> str:
    best, worst = standings.places[bot]
    return str(best) if best == worst else f"{best}-{worst}"


def settled_places(standings: Standings) -> str:
    settled = sorted(best for best, worst in standings.places.values() if best == worst)
    if len(settled) in (0, len(standings.places)):
        return "Every place is settled." if settled else "No place is settled."
    spans = []
    for _, group in groupby(enumerate(settled), lambda each: each[1] - each[0]):
        places = [str(place) for _, place in group]
        spans += [f"{places[0]} to {places[-1]}"] if places[2:] else places
    return (
        f"Places {listing(spans)} are settled." if settled[1:] else f"Place {spans[0]} is settled."
    )


def best_sentence(results: Results) -> str:
    """Nothing, unless the run seeks the best bot."""
    if not (results.seeks_best and results.standings.ratings):
        return ""
    leader = results.standings.ratings[0].name
    if not (final := results.final):
        return f"{leader} leads, and no final has confirmed that."
    elo, ends = signed(final.elo.value, 0), interval(final.elo, 0, sign="+")
    games = count(final.games, "fresh game")
    match = f"{elo} Elo against {final.rival} in {games} (95% interval {ends})"
    if final.winner != leader:
        return f"{leader} leads, but was not in the final, where {final.winner} rated {match}."
    if final.confirms:
        return f"{leader} is the best, and the final confirms it: {match}."
    return f"{leader} is the likeliest to be the best, but the final does not confirm it: {match}."


def best_json(results: Results) -> dict[str, Any]:
    if not (results.seeks_best and results.standings.ratings):
        return {}
    name, final = results.standings.ratings[0].name, results.final
    best = {"name": name, "confirmed": bool(final and final.winner == name and final.confirms)}
    played = final and final._asdict() | {"elo": final.elo.to_json()}
    return {"best": best | {"final": played, "sentence": best_sentence(results)}}


def status(results: Results) -> str:
    """Nothing for a run that is finished."""
    if not (pulse := results.pulse) and not results.missing:
        return ""
    at_most = "at most " * bool(results.sequence)
    done, total = results.stored, results.stored + results.missing
    if results.tuning and not results.tuning.is_done:
        done, total = results.tuning.played, results.tuning.games
    share = f" ({100 * done // max(total, 1)}%)" * (not at_most)
    progress = f"{done:,} of {at_most}{count(total, 'game')}{share}"
    if not pulse:
        return f"Not running: it stopped at {progress}."
    if (left := results.seconds_left) is None:
        return f"Running: {progress}. It is too early to say when it will end."
    end = time.strftime(
        "%a %H:%M %Z" if left > 6 * 3600 else "%H:%M %Z", time.localtime(time.time() + left)
    )
    return f"Running: {progress}. It should end in {at_most or 'about '}{_span(left)}, at {end}."


def _span(seconds: float) -> str:
    for unit, size in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * size:
            return count(round(seconds / size), unit)
    return count(max(round(seconds), 1), "second")
