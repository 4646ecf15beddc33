"""Whole games between static bots, several at a time.

A game's search drives the interpreter out of the processor's caches, so the Python around it runs
several times slower than it could. Here the games are all dealt, then all played, and then all
recorded. No bot's code runs, so nothing can fail, and nothing need be on the sheet.
"""

from collections.abc import Iterable

from arena.runner.records import deal_game
from arena.runner.referee import Referee
from arena.runner.sheet import Record
from arena.runner.static_turns import StaticTable

AT_ONCE = 24


class StaticGames:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self.tables: dict[tuple[str, ...], StaticTable] = {}  # by seating

    def learn_from(self, record: Record) -> None:
        """After the referee's game, which has shown whether its bots are all static."""
        if table := self._referee.static_table():
            self.tables[record.bots] = table

    def play(self, tickets: Iterable[int]) -> list[Record]:
        """The first of these games, up to one that needs the referee."""
        job, dealt, played = self._referee.job, [], []
        for ticket in tickets:
            deal, names = job.schedule.game(ticket)
            if names not in self.tables:
                break
            dealt.append((ticket, deal, names, deal_game(job, deal, len(names))))
        for _, _, names, game in dealt:
            if (rows := self.tables[names].play_out(game)) is None:
                break
            played.append(rows)
        records = []
        for (ticket, deal, names, game), rows in zip(dealt, played, strict=False):
            game_id, result = job.schedule.game_id(deal, names), game.result
            assert result
            records.append(
                Record(
                    ticket, game_id, deal, names, game.log, rows, [], result, None, game.first_tiles
                )
            )
        return records
