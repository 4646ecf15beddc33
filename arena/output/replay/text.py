"""A game, a turn of it, or a run's notable games, as lines for a terminal."""

import shlex
import textwrap
from collections.abc import Iterator, Sequence

from arena.output.replay.story import Story, scoreline
from arena.output.terminal import aligned
from arena.output.wording import duration, notable_title, replay_command
from arena.ratings import Notable
from arena.store import StoredRun
from engine import (
    BUILT_IN,
    IllegalMove,
    InputError,
    Move,
    Position,
    kept_after,
    plays_by_equity,
    usual_leaves,
)
from engine.notation import draw_board, legend

_ALTERNATIVES = 10


def notable_lines(run: StoredRun, picks: Sequence[Notable]) -> Iterator[str]:
    if not picks:
        yield f"No games have finished in {run.path}."
        return
    rows = [(pick.row["game"], notable_title(pick), scoreline(pick.row)) for pick in picks]
    yield from aligned([("Game", "Notable for", "Scores"), *rows], "<<<")
    yield ""
    yield f"To see one: {replay_command(run.path, picks[0].row['game'])}"


def game_lines(story: Story) -> Iterator[str]:
    """The moves with their faults and notes, the last board, and the result."""
    yield story.heading
    if story.first:
        yield f"From the position {story.first}"
    if story.moves:
        lucky = bool(story.luck_summary())
        drew = ["Drew", "Luck"] * lucky
        rows = [
            (
                "Turn",
                "Bot",
                "Rack",
                "Move",
                "Score",
                "Total",
                "Time" * (not story.record),
                *drew,
                "Words",
            )
        ]
        for move, total in zip(story.moves, story.totals, strict=True):
            who = str(move["turn"]), story.names[move["seat"]], move["rack"]
            figures = f"+{move['score']}", str(total), story.time(move["turn"])
            drew = [move["drawn"], story.luck(move["turn"])] if lucky else []
            made, words = story.written(move["turn"]), " ".join(move["words"])
            rows.append((*who, made, *figures, *drew, words))
        heading, *lines = aligned(rows, f"><<<>>>{'<>' * lucky}<")
        yield f"\n{heading}"
        for line, move in zip(lines, story.moves, strict=True):
            yield line
            yield from _remarks(story, move["turn"], " " * 6)
    yield f"\n{draw_board(story.rules, story.grid())}\n\n{legend(story.rules)}\n"
    row = story.row
    columns = {"Bot": story.names, "Left": row["racks"]}
    columns["Adjustment"] = [f"{change:+}" for change in row["adjustments"]]
    if row.get("penalties"):
        columns["Time"] = [duration(used / 1e6) for used in row["think_us"]]
        columns["Overtime"] = [str(-points) for points in story.penalties]
    columns["Final"] = list(map(str, row["scores"]))
    ends = zip(*columns.values(), strict=True)
    yield from aligned([list(columns), *ends], "<<".ljust(len(columns), ">"))
    yield f"\n{story.outcome}"
    if row["forfeit_reason"]:
        yield textwrap.indent(row["forfeit_reason"], "  ")
    yield from filter(None, [story.luck_summary()])


def context_lines(run: StoredRun, story: Story) -> Iterator[str]:
    """How the same bots played this deal in other seats, and where to go from here."""
    row, schedule = story.row, run.manifest.schedule()
    if any(row["game"] in games for games in run.rejected.values()):
        yield "\nThis game failed `arena verify`, and counts in no rating."
        return
    for shift in range(1, schedule.rotations if schedule.replays else 0):
        seating = row["bots"][shift:] + row["bots"][:shift]
        opening = f"\nThe same deal with {seating[0]} first"
        try:
            other = Story.of(run, *run.find(schedule.game_id(row["deal"], seating)))
        except InputError:
            yield f"{opening} has not been played."
            continue
        yield f"{opening} is game {other.row['game']}: {other.scoreline}."
        if (turn := story.first_difference(other)) is None:
            yield "The two games have the same moves."
        else:
            rack = story.rack(turn % len(seating), turn)
            yield f"They first differ at turn {turn}, with the rack {rack}:"
            yield f"  here   {story.action(turn)}\n  there  {other.action(turn)}"
    command = replay_command(run.path, row["game"])
    yield f"\nA turn's position and best plays: {command} --turn N"
    if any(row["faults"]):
        yield f"To play it again for a debugger: {command} --debug"


def turn_lines(run: StoredRun, story: Story, turn: int) -> Iterator[str]:
    """The position before a turn, what was played, and the best plays."""
    game = run.deal(story.row)
    for earlier, move in enumerate(story.moves[:turn]):
        try:
            game.play(Move.parse(move["move"], run.rules.alphabet))
        except IllegalMove as refusal:
            raise story.misfit(earlier, refusal) from None
    yield from _position_lines(story, turn, game, story.names, game.over)
    config = run.manifest.config
    if config.rules in BUILT_IN and config.lexicon == "enable" and not game.over:
        yield f"\nMore: arena moves {shlex.quote(game.cgp())} --rules {config.rules}"


def recorded_turn_lines(story: Story, turn: int) -> Iterator[str]:
    record = story.record
    assert record
    position = [*record.positions, record.last][turn]
    seats = [each.seat for each in record.turns]
    first = [*seats, (seats[-1] + 1) % len(story.names) if seats else 0][turn]
    is_over = turn == len(seats) and record.ending != "unfinished"
    return _position_lines(
        story, turn, position, story.names[first:] + story.names[:first], is_over
    )


def _position_lines(
    story: Story, turn: int, game: Position, names: list[str], is_over: bool
) -> Iterator[str]:
    yield f"{story.heading}, {'at the end' if is_over else f'before turn {turn}'}"
    yield f"\n{draw_board(game.rules, game.board.tolist())}\n\n{legend(game.rules)}\n"
    marks = [">" if seat == game.mover and not is_over else "" for seat in range(game.players)]
    seats = zip(marks, names, map(str, game.scores), game.racks, strict=True)
    yield from aligned([*seats, ("", "bag", str(game.bag_size), "")], "<<><")
    yield f"\nCGP: {game.cgp()}\n"
    played = story.moves[turn]["move"] if turn < len(story.moves) else None
    yield story.outcome if is_over or (story.record and not played) else f"{story.action(turn)}."
    if played:
        yield from _remarks(story, turn, "  ")
    elif story.row["forfeit_reason"] and not is_over:
        yield textwrap.indent(story.row["forfeit_reason"], "  ")
    if not is_over and game.rack and not story.lacking:
        yield from _best_plays(game, played)


def _best_plays(game: Position, played: str | None) -> Iterator[str]:
    if not (plays := plays_by_equity(game, usual_leaves(game.rules, game.lexicon))):
        yield "\nThere was no legal play."
        return
    ranks = list(range(min(_ALTERNATIVES, len(plays))))
    rank = next((n for n, play in enumerate(plays) if str(play) == played), -1)
    rows = [("", "Rank", "Equity", "Score", "Move", "Keeps", "Words")]
    for n in ranks + [rank] * (rank >= _ALTERNATIVES):
        play = plays[n]
        figures = ">" * (n == rank), str(n + 1), f"{play.equity:z.1f}", str(play.score)
        rows.append((*figures, str(play), kept_after(play, game.rack), " ".join(game.words(play))))
    listed = f"{len(plays):,} in {game.lexicon.name}"
    yield f"\nThe best {len(ranks)} of {listed} by equity, the score plus what is kept:"
    yield from aligned(rows, "<>>><<<")


def _remarks(story: Story, turn: int, indent: str) -> Iterator[str]:
    for fault in (story.moves[turn]["fault"] or "").splitlines():
        yield f"{indent}! {fault}"
    if notes := story.notes(turn):
        yield textwrap.indent(f"notes: {notes}", indent)
