"""Whole games, stored or real, as rows of grades."""

from collections.abc import Iterable

import pyarrow as pa

from arena.analysis.analyst import Analyst
from arena.store import ANALYST, GRADES, Row
from engine import Book, Evaluation, GameRecord, Lexicon, Move, RefereedGame, Rules, View, scored


class Grader:
    def __init__(
        self, rules: Rules, lexicon: Lexicon, evaluation: Evaluation, book: Book, budget: int
    ) -> None:
        self._rules, self._lexicon, self._book = rules, lexicon, book
        self._analyst, self._budget = Analyst(evaluation, budget), budget

    def measure(self, games: pa.Table, moves: pa.Table) -> pa.Table:
        """`moves` has these games' moves, in their order."""
        made, rows = iter(moves["move"].to_pylist()), []
        for game in games.to_pylist():
            rows += self.grade(game, (next(made) for _ in range(sum(game["turns"]))))
        return pa.Table.from_pylist(rows, GRADES)

    def grade(self, row: Row, moves: Iterable[str]) -> list[Row]:
        dealt = row["seed"], row["deal"], self._book.start(row["deal"])
        game, rows = RefereedGame(self._rules, self._lexicon, len(row["bots"]), *dealt), []
        for turn, text in enumerate(moves):
            view, move = game.view(), game.parse(text)
            who = _whose(row["game"], turn, view.seat, row["bots"])
            rows.append(who | _graded(self._analyst, view, move, self._budget))
            game.play(move)
        return rows


def grade_record(record: GameRecord, turn: int, evaluation: Evaluation, budget: int) -> Row | None:
    """None if the rack is not known. A play that was taken back is graded as a pass."""
    made = record.turns[turn]
    if not made.is_known:
        return None
    view = View.from_cgp(made.position.cgp(), record.rules, record.lexicon)
    move = scored(Move.parse(made.move, record.rules.alphabet), made.score)
    move = Move.swap("") if made.withdrawn else move
    who = _whose(str(record.path), turn, made.seat, record.players)
    return who | _graded(Analyst(evaluation, budget), view, move, budget)


def _whose(game: str, turn: int, seat: int, names: list[str]) -> Row:
    return {"game": game, "turn": turn, "seat": seat, "bot": names[seat]}


def _graded(analyst: Analyst, view: View, move: Move, budget: int) -> Row:
    return {
        "analyst": ANALYST,
        "budget": budget,
        "cgp": view.cgp(),
        "move": str(move),
        **analyst.grade(view, move)._asdict(),
    }
