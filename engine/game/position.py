"""A position: the board, the racks as far as they are known, and the scores."""

from __future__ import annotations

import os
from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.alphabet import tiles_in
from engine.errors import IllegalMove, expect
from engine.game.move import Move
from engine.game.plays import Plays, boards_after
from engine.game.refusals import Scene, reasons
from engine.game.search import best_swap, every_play, top_plays
from engine.game.state import (
    clone,
    fill_bag,
    freeze,
    lay_tiles,
    new_state,
    racks_of,
    read_board,
    scores_of,
    thaw,
)
from engine.kernels.layout import EQUITY_UNIT, Array
from engine.kernels.turns.turn import judge_move
from engine.leaves.leaves import LeaveValues
from engine.notation import (
    Packed,
    board_html,
    draw_board,
    fit,
    is_swap,
    read_cgp,
    unknown_tiles,
    words_formed,
    write_cgp,
)
from engine.rules.lexicon import Lexicon, reference, resolve
from engine.rules.rules import Rules, rules_and_words

RulesSource = Rules | str | os.PathLike[str]
LexiconSource = Lexicon | str | os.PathLike[str]


class Position:
    """A moment in a game. Get one from `Position.from_cgp`; a `Game` is one that can move on."""

    rules: Rules
    """The rule set."""
    lexicon: Lexicon
    """The word list."""
    players: int
    """How many seats there are."""

    def __init__(self, _rules: Rules, _lexicon: Lexicon, _state: Array, _players: int, /) -> None:
        self.rules = _rules
        self.lexicon = _lexicon
        self.players = _players
        self._state = _state
        self._tables, self._alphabet = _lexicon._tables, _rules.alphabet

    @staticmethod
    def from_cgp(
        cgp: str, rules: RulesSource = "lexeme", lexicon: LexiconSource = "enable"
    ) -> Position:
        """Read CGP. The mover gets seat 0. Words on the board need not be in the list."""
        rules, lexicon = rules_and_words(rules, lexicon)
        fields = read_cgp(expect(cgp, str, "a position as CGP text"), rules)
        players = len(fields.racks)
        state = new_state(rules, lexicon.hash, players)
        lay_tiles(state, lexicon, fields.grid)
        state["racks"][0, :players] = [
            rules.alphabet._pack(tiles_in(rack)) for rack in fields.racks
        ]
        state["scores"][0, :players] = fields.scores
        state["stalled"] = fields.stalled
        fill_bag(state, fields.unplaced, rules.alphabet)
        return Position(rules, lexicon, state, players)

    @property
    def board(self) -> NDArray[np.str_]:
        """A fresh array of text: `.` empty, `#` a wall, lower case for a blank."""
        board: NDArray[np.str_] = read_board(self._state, self.rules)
        return board

    @property
    def mover(self) -> int:
        """The seat whose turn it is."""
        return int(self._state["mover"][0])

    @property
    def racks(self) -> tuple[str, ...]:
        """Each seat's tiles, sorted, with `?` for a blank, as far as they are known."""
        return tuple(map(self._alphabet._unpack, racks_of(self._state)[: self.players]))

    @property
    def rack(self) -> str:
        """The mover's tiles."""
        return self._alphabet._unpack(racks_of(self._state)[self.mover])

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's points."""
        return scores_of(self._state)[: self.players]

    @property
    def stalled(self) -> int:
        """How many turns in a row count toward a stalled ending."""
        return int(self._state["stalled"][0])

    @property
    def bag_size(self) -> int:
        """How many tiles are in the bag, taking every rack to be as full as it can be."""
        return int(self._state["bag_size"][0]) - sum(self._unknown())

    def _unknown(self) -> list[int]:
        return unknown_tiles(self.racks, int(self._state["bag_size"][0]), self.mover)

    def cgp(self) -> str:
        """The position as CGP, with every known rack."""
        return self._cgp(self.racks, self.mover)

    def _cgp(self, racks: Sequence[str], first: int) -> str:
        racks, scores = [*racks[first:], *racks[:first]], self.scores
        return write_cgp(self.board.tolist(), racks, scores[first:] + scores[:first], self.stalled)

    def plays(self) -> Plays:
        """Every legal play for the mover, best first."""
        return every_play(self._state, self.lexicon, self.mover)

    def top(self, k: int = 1, leaves: LeaveValues | None = None) -> list[Move]:
        """The mover's best `k` plays by score, or by score plus the value of the tiles kept."""
        return top_plays(self._state, self.lexicon, self.mover, k, leaves)

    def best_swap(self, leaves: LeaveValues) -> Move | None:
        """The legal swap that keeps the most value (its `equity`), or None if none is legal."""
        return self._best_swap(leaves, self.mover)

    def _best_swap(self, leaves: LeaveValues, seat: int) -> Move | None:
        most = self.rules.swap_limit(self.bag_size)
        return best_swap(leaves, self._state, seat, most, self._alphabet) if most else None

    def boards_after(self, moves: Sequence[Move]) -> NDArray[np.int8]:
        """The board after each of these moves, as `[move, row, column]`.

        A square is 0 with no tile, else its letter's number from 1, negated for a blank.
        """
        tiles = self._state["tiles"][0, 1 : self.rules.rows + 1, 1 : self.rules.columns + 1]
        return boards_after(tiles, moves)

    def parse(self, move: Move | str) -> Move:
        """Return the move in its standard form with its score, or raise `IllegalMove`."""
        return self._parse(move, self.mover)

    def words(self, move: Move | str) -> list[str]:
        """The words that a move would form, the main word first, legal or not."""
        return words_formed(self._state["tiles"][0], *self._fit(move), self._alphabet)

    def _fit(self, move: object) -> Packed:
        if isinstance(move, IllegalMove):  # an answer that was refused before it got here
            raise move
        if not isinstance(move, Move | str):
            raise IllegalMove(f"expected a Move or its notation, not {type(move).__name__}.")
        text = str(move)
        return fit(text, [] if is_swap(text) else self.board.tolist(), self._alphabet)

    def _parse(self, written: object, seat: int) -> Move:
        code, span = self._fit(written)
        state = self._state
        if self.bag_size != state["bag_size"][0]:  # unknown tiles on racks cannot be swapped for
            state = clone(state)
            state["bag_size"] = self.bag_size
        score = judge_move(state, self._tables, seat, code, span)
        move = Move(code, span, score, score * EQUITY_UNIT, self._alphabet)
        if score < 0:
            scene = Scene(self.rules, self.lexicon, self.board, self.racks[seat], self.bag_size)
            why = reasons(-score, move, self.words(move) if span else [], scene)
            raise IllegalMove(f"{move} is refused: {' Also, '.join(why)}")
        return move

    def __getstate__(self) -> dict[str, Any]:
        """For pickle. The word list and its tables are named, not copied."""
        state = self.__dict__ | {"lexicon": reference(self.lexicon), "_state": freeze(self._state)}
        del state["_tables"]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, lexicon=resolve(*state["lexicon"]))
        self._state = self._thawed(state["_state"])
        self._tables = self.lexicon._tables

    def _thawed(self, frozen: bytes) -> Array:
        return thaw(frozen, self.rules, self.lexicon.hash, self.players)

    def __str__(self) -> str:
        return self._draw(self.racks)

    def _draw(self, racks: Sequence[str]) -> str:
        return f"{draw_board(self.rules, self.board.tolist())}\n\n{self._seats(racks)}"

    def _repr_html_(self, racks: Sequence[str] = ()) -> str:
        """For Jupyter."""
        seats = escape(self._seats(racks or self.racks))
        return f"{board_html(self.rules, self.board.tolist())}<pre>{seats}</pre>"

    def _seats(self, racks: Sequence[str]) -> str:
        lines = (
            f"{'>' if seat == self.mover else ' '} seat {seat} {score:5}  {rack}".rstrip()
            for seat, (rack, score) in enumerate(zip(racks, self.scores, strict=True))
        )
        return "\n".join([*lines, f"  bag {self.bag_size}"])

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.rules.name} {self.cgp()}>"
