"""Whole games, stored or real, as rows of grades."""

from collections.abc import Iterable, Iterator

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

    def grade_real(self, who: Row, cgp: str, move: str, score: int) -> Row:
        """One of `known_turns`."""
        view = View.from_cgp(cgp, self._rules, self._lexicon)
        made = scored(Move.parse(move, self._rules.alphabet), score)
        return who | _graded(self._analyst, view, made, self._budget)


def known_turns(record: GameRecord) -> Iterator[tuple[Row, str, str, int]]:
    """Those whose rack is known. A play that was taken back is graded as a pass."""
    for turn, made in enumerate(record.turns):
        if made.is_known:
            who = _whose(str(record.path), turn, made.seat, record.players)
            move, score = ("-", 0) if made.withdrawn else (made.move, made.score)
            yield who, made.position.cgp(), move, score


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
