"""What the page says in words: the answer at its top, and how to reproduce it at its foot."""

import time
from collections.abc import Iterator

from arena.output.field import best_sentence, settled_places, status
from arena.output.sprt import sprt_sentence
from arena.output.tuning import missed_target, tuning_lines
from arena.output.wording import (
    bot_entry,
    count,
    interval,
    listing,
    percent,
    rating_range,
    rating_text,
    speed,
    yaml_line,
)
from arena.plan import Settings
from arena.ratings import Results, Standings

_SETTINGS = ("name", "rules", "lexicon", "seed", "format", "games", "players", "move_time")
_IF_GIVEN = ("positions", "candidates", "sprt", "find", "deals", "anchors", "luck")


def headline(results: Results) -> str:
    if results.sequence:
        return sprt_sentence(results.sequence.test, *results.sequence.names)
    if results.tuning:
        return missed_target(results) or next(tuning_lines(results))
    if not results.games:
        return "No games have finished yet."
    if not (summary := results.self_play):
        standings, seats = results.standings, results.runs[0].manifest.config.players
        won = "won" if seats == 2 else "finished ahead in"
        kind = "With the luck taken out: " if standings.luck and standings.luck.factor else ""
        if standings.places:
            lead = best_sentence(results) or f"{standings.ratings[0].name} has the highest rating."
            return f"{kind}{lead} {settled_places(standings)}"
        return kind + (_candidate(standings, candidates(results)) or _leader(standings, won))
    if not summary.seat_win_rates:
        return "Every game so far was forfeited."
    first = summary.seat_win_rates[0]
    return (
        f"The seat that moves first wins {percent(first.value)} of games "
        f"(95% interval {interval(first, 1, scale=100)})."
    )


def candidates(results: Results) -> list[str]:
    return [] if results.versions else results.runs[0].manifest.config.candidates


def _candidate(standings: Standings, candidates: list[str]) -> str | None:
    """A gauntlet is about its candidates, wherever they rank."""
    ranked = [(n, row) for n, row in enumerate(standings.ratings, 1) if row.name in candidates]
    if not ranked or standings.unconnected:
        return None
    rank, best = ranked[0]
    who = best.name if len(candidates) == 1 else f"The best candidate, {best.name},"
    place = f"{who} is number {rank} of {len(standings.ratings)}"
    if best.name in standings.anchors or best.bound:
        return f"{place}, and won {percent(best.win_rate)} of {count(best.games, 'game')}."
    elo, ends = rating_text(standings, best.elo, 0), rating_range(standings, best.estimate, 0)
    origin = f" from {standings.anchor}" * standings.is_relative
    return f"{place}, at {elo} Elo{origin} (95% interval {ends})."


def _leader(standings: Standings, won: str) -> str:
    if len(standings.ratings) < 2:
        return f"Only {standings.ratings[0].name} has played."
    best, second = (rating.name for rating in standings.ratings[:2])
    pair = next((p for p in standings.head_to_head if (p.first, p.second) == (best, second)), None)
    if standings.unconnected:
        return "Too few of the bots have met for one ranking."
    if not pair:
        return f"{best} has the highest rating, ahead of {second}. The two did not meet."
    record = (
        f"{percent(pair.win_rate.value)} of {count(pair.games, 'game')} "
        f"(95% interval {interval(pair.win_rate, 1, scale=100)})"
    )
    if len(standings.ratings) > 2:
        doubt = "" if pair.settled else ", which does not settle that match"
        return (
            f"{best} has the highest rating. Against {second}, the next, it {won} {record}{doubt}."
        )
    if pair.settled:
        return f"{best} is stronger than {second}: it {won} {record}."
    return f"Too close to call between {best} and {second}: {best} {won} {record}."


def facts(results: Results) -> Iterator[str]:
    manifest = results.runs[0].manifest
    config = manifest.config
    yield count(len(results.runs), "run") if results.versions else config.tournament().title
    yield count(results.games, "game")
    yield count(len(results.standings.faults), "bot")
    if results.standings.luck and results.standings.luck.factor:
        yield "luck-adjusted"
    yield f"{manifest.rules_name} rules"
    yield f"{config.players} seats"
    yield max(run.manifest.created for run in results.runs)[:10]


def warnings(results: Results) -> Iterator[str]:
    runs = results.runs
    yield from () if results.is_contest else results.remarks  # which name runs and files
    if results.set_aside:
        yield f"Set aside, as they did not load or kept forfeiting: {', '.join(results.set_aside)}."
    if results.pulse:
        yield f"As of {time.strftime('%H:%M %Z')}. {status(results)}"
    elif results.missing:
        left = count(results.missing, "game")
        yield f"This run is unfinished, with {'up to ' * bool(results.sequence)}{left} to play."
    if rejected := sum(len(games) for run in runs for games in run.rejected.values()):
        yield f"The figures leave out {count(rejected, 'game')} that failed verification."
    if results.without:
        yield f"The figures leave out the games of {listing(results.without)}."
    if results.is_unconfirmed_sweep:
        yield "The best of a sweep looks better than it is. Confirm it on another seed."


def faults(standings: Standings) -> str:
    faulty = [(name, n) for name, n in standings.faults.items() if n]
    named = ", ".join(f"{n:,} by {name}" for name, n in faulty[:10])
    return named and f"Faults: {named}{', and more' * (len(faulty) > 10)}."


def provenance(results: Results) -> dict[str, str]:
    manifest, pace = results.runs[0].manifest, results.games_per_second
    lexicon, versions = manifest.lexicon, manifest.versions
    found = {
        "Digest": results.digest,
        "Rules": f"{manifest.rules_name}, SHA-256 {manifest.rules_hash}",
        "Word list": f"{lexicon.name}, {lexicon.words:,} words, SHA-256 {lexicon.hash}",
        "Versions": ", ".join(f"{name} {version}" for name, version in versions.items()),
        "Started": manifest.created,
        "Speed": f"{speed(pace)} games a second" if pace else "",
    }
    return {label: text for label, text in found.items() if text}


def config_text(config: Settings) -> str:
    """A config that plays the same games. Where they were played is left out."""
    keys = config.to_dict()
    shown = [
        *_SETTINGS,
        *(key for key in _IF_GIVEN if keys.get(key)),
    ]
    lines = [f"{key}: {yaml_line(keys[key])}" for key in shown] + ["bots:"]
    return "\n".join([*lines, *(f"  - {bot_entry(config, bot.name)}" for bot in config.bots)])
