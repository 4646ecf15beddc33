"""Dealing a job's game, and making its record from the score sheet, in whichever process."""

from collections.abc import Sequence

from arena.entrants import LOST_ON_TIME
from arena.runner.game_clock import GameClocks
from arena.runner.games import Games
from arena.runner.sheet import CALL, CHOOSING, PHASE_MASK, TICKET, Record, Sheet
from arena.seats import HANG
from engine import RefereedGame


def deal_game(job: Games, deal: int, players: int) -> RefereedGame:
    return RefereedGame(
        job.rules, job.lexicon, players, job.schedule.seed, deal, job.book.start(deal)
    )


def clocks_at(job: Games, names: Sequence[str]) -> GameClocks | None:
    return None if job.debugging else GameClocks.of(job.entries, names)


def record_game(
    sheet: Sheet,
    game: RefereedGame,
    game_id: str,
    deal: int,
    names: tuple[str, ...],
    forfeit: tuple[int, str] | None,
    clocks: GameClocks | None = None,
) -> Record:
    if clocks and forfeit and _hung_past_its_time(sheet, clocks, *forfeit):
        forfeit = forfeit[0], LOST_ON_TIME + forfeit[1].rpartition(HANG)[2]
    result = game.forfeited(forfeit[0]) if forfeit else game.result
    assert result
    log, rows = game.log, sheet.rows().tobytes()
    ticket = sheet.cells[TICKET]
    record = Record(
        ticket, game_id, deal, names, log, rows, sheet.remarks(), result, forfeit, game.first_tiles
    )
    return clocks.settled(record) if clocks else record


def _hung_past_its_time(sheet: Sheet, clocks: GameClocks, seat: int, reason: str) -> bool:
    is_choosing = sheet.cells[CALL] & PHASE_MASK == CHOOSING
    has_hung = reason.removeprefix("crash: ").startswith(HANG)
    return is_choosing and has_hung and clocks.runs_out_first(sheet.rows(), seat)
