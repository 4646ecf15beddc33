"""Playing one stored game again with the real bots, with no clock and at the terminal."""

import faulthandler
import sys
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from arena.backends import Backend, Workers
from arena.entrants import Entry
from arena.errors import RunError
from arena.output import Story, game_lines
from arena.plan import Place, TicketQueue, as_it_is, difference, is_unrecorded, knowing
from arena.runner import Debugging, Games
from arena.store import Row, StoredRun, was_late
from arena.system import printable
from arena.tournament import Handout, in_project
from engine import InputError


def play_again(run: StoredRun, stored: Story, pause_at: int | None) -> list[str]:
    """The new game and how it compares with the stored one. A bot's failure is a `RunError`."""
    row, manifest = stored.row, run.manifest

    def changed(bots: dict[str, Entry]) -> list[str]:
        pairs = ((manifest.entries[name], bot) for name, bot in bots.items())
        return [bot.name for was, bot in pairs if difference(was, knowing(was, bot))]

    # This game's bots alone, since the others' files may be gone.
    bots = in_project(
        run,
        lambda folder: {name: _as_it_is(run, name, folder) for name in row["bots"]},
        lambda bots: -len(changed(bots)),
    )
    for name in changed(bots):
        print(f'Bot "{name}" has changed since the run, and plays as it is now.', file=sys.stderr)
    if not faulthandler.is_enabled():
        faulthandler.enable(sys.__stderr__ or sys.stderr)
    job = Games(
        run.rules,
        run.lexicon,
        manifest.schedule(),
        bots,
        run.book,
        debugging=Debugging(True, pause_at),
    )
    with Workers(Place("local", 1)).doing(job) as backend:
        again = Story.of(run, *_play(backend, job.schedule.ticket(row["deal"], row["bots"])))
    if (seat := again.row["forfeit_seat"]) is None:
        return [*game_lines(again), "", *_comparison(stored, again)]
    game = run.deal(row)
    for move in again.moves:
        game.play(move["move"])
    failed = f'Bot "{row["bots"][seat]}" failed at turn {len(again.moves)}: {game.cgp()}'
    raise RunError(printable("\n".join([failed, *_comparison(stored, again)])))


def _as_it_is(run: StoredRun, name: str, folder: Path) -> Entry:
    """From the user's files, or the run's copy of a bot that has none or came from a run."""
    entry = run.manifest.entries[name]
    with nullcontext() if is_unrecorded(entry) else suppress(InputError):
        if not entry.borrowed:
            return as_it_is(entry, folder)
    return replace(entry, kept_in=run.folder).inspected()


def _play(backend: Backend, ticket: int) -> tuple[Row, list[Row]]:
    def fail(why: str) -> None:
        raise RunError(why)

    queue = TicketQueue(iter([range(ticket, ticket + 1)]), 1)
    reply = next(r for rs in Handout(backend, [queue], fail) for r in rs if r.sound().tickets)
    return reply.games.to_pylist()[0], reply.moves.to_pylist()


def _comparison(stored: Story, again: Story) -> Iterator[str]:
    turn = stored.first_difference(again)
    if turn is None and stored.row["forfeit_seat"] == again.row["forfeit_seat"]:
        yield "This game is the same as the stored one."
        return
    turn = len(again.moves) if turn is None else turn
    yield f"This game first differs from the stored one at turn {turn}:"
    yield f"  stored  {stored.action(turn)}\n  now     {again.action(turn)}"
    if turn < len(stored.moves) and was_late(stored.moves[turn]):
        yield "The stored answer was late, and here there is no clock."
