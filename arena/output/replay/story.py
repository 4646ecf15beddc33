"""A game as its log tells it. Nothing here searches for moves, so nothing needs compiling."""

from dataclasses import dataclass
from functools import cached_property

from arena.entrants import LOST_ON_TIME
from arena.errors import RunError
from arena.output.luck import draw_luck
from arena.output.wording import count, duration, listing, readable_notes, seat_names
from arena.ratings import Games
from arena.store import Row
from engine import GameRecord, IllegalMove, Move, Rules
from engine.notation import Fields, is_swap, read_cgp


@dataclass(frozen=True)
class Story:
    rules: Rules
    row: Row  # of `games`
    moves: list[Row]
    first: str = ""  # the position that it starts from, as CGP
    record: GameRecord | None = None  # if it is a real game

    @classmethod
    def of(cls, run: Games, row: Row, moves: list[Row]) -> "Story":
        return cls(run.rules, row, moves, run.book.start(row["deal"]))

    @classmethod
    def of_record(cls, record: GameRecord) -> "Story":
        moves, totals = [], [0] * len(record.players)
        for number, turn in enumerate(record.turns):
            made = {"move": turn.move, "score": turn.score, "words": turn.words, "fault": None}
            if turn.withdrawn:
                made["score"] = 0
            held = {"turn": number, "seat": turn.seat, "rack": turn.position.rack}
            moves.append(held | made | {"think_us": None, "notes": turn.note})
            totals[turn.seat] = turn.total
        row = {
            "game": str(record.path),
            "bots": record.players,
            "scores": record.scores,
            "places": [1 + sum(other > own for other in record.scores) for own in record.scores],
            "racks": record.racks,
            "adjustments": [end - total for end, total in zip(record.scores, totals, strict=True)],
            "ending": record.ending,
        }
        return cls(
            record.rules,
            row | dict.fromkeys(["forfeit_seat", "forfeit_reason"]),
            moves,
            record=record,
        )

    @property
    def heading(self) -> str:
        row = self.row
        dealt = "" if self.record else f", seed {row['seed']}, deal {row['deal']}"
        return f"Game {row['game']}: {self.rules.name}{dealt}"

    @property
    def lacking(self) -> str:
        """Why the moves of a real game cannot be judged, if so."""
        return self.record.lacking if self.record else ""

    def notes(self, turn: int) -> str:
        notes = self.moves[turn]["notes"]
        return str(notes) if self.record else readable_notes(notes)

    def time(self, turn: int) -> str:
        return "" if self.record else duration(self.moves[turn]["think_us"] / 1e6)

    @cached_property
    def start(self) -> Fields:
        """The position before the deal."""
        if self.first:
            return read_cgp(self.first, self.rules)
        seats, grid = len(self.names), [["."] * self.rules.columns] * self.rules.rows
        return Fields(grid, [""] * seats, [0] * seats, 0, "")

    @cached_property
    def names(self) -> list[str]:
        return seat_names(self.row["bots"])

    @cached_property
    def totals(self) -> list[int]:
        """The mover's score after each move."""
        if self.record:
            return [turn.total for turn in self.record.turns]
        scores, totals = list(self.start.scores), []
        for move in self.moves:
            scores[move["seat"]] += move["score"]
            totals.append(scores[move["seat"]])
        return totals

    @property
    def penalties(self) -> list[int]:
        """The points that each seat paid for overtime."""
        return self.row.get("penalties") or [0] * len(self.names)

    def luck(self, turn: int) -> str:
        """Of the draw after a move, in points. Empty if there was none, or it was not measured."""
        return draw_luck(self.row["turn_luck"][turn]) if "turn_luck" in self.row else ""

    def luck_summary(self) -> str:
        if "luck_points" not in self.row:
            return ""
        seats = zip(self.names, self.row["luck_points"], self.row["deal_luck"], strict=True)
        each = (f"{name} {total:+z.0f} (first rack {dealt:+z.0f})" for name, total, dealt in seats)
        return f"Luck of the draws, in points: {', '.join(each)}."

    def is_withdrawn(self, turn: int) -> bool:
        """Whether the play was challenged off the board."""
        return bool(self.record and self.record.turns[turn].withdrawn)

    def written(self, turn: int) -> str:
        return str(self.moves[turn]["move"]) + " (withdrawn)" * self.is_withdrawn(turn)

    def placements(self, turn: int) -> tuple[tuple[int, int, str], ...]:
        if is_swap(self.moves[turn]["move"]):
            return ()
        try:
            placed = Move.parse(self.moves[turn]["move"], self.rules.alphabet).placements
            if any(r >= self.rules.rows or c >= self.rules.columns for r, c, _ in placed):
                raise IllegalMove("the play runs off the board.")
        except IllegalMove as refusal:
            raise self.misfit(turn, refusal) from None
        return placed

    def misfit(self, turn: int, refusal: IllegalMove) -> RunError:
        return RunError(
            f"turn {turn} of game {self.row['game']} does not fit the rules: {refusal} "
            "`arena verify` checks the whole run."
        )

    def grid(self) -> list[list[str]]:
        """The board at the end."""
        grid = list(map(list, self.start.grid))
        for turn in range(len(self.moves)):
            for row, column, tile in () if self.is_withdrawn(turn) else self.placements(turn):
                grid[row][column] = tile
        return grid

    def rack(self, seat: int, turn: int) -> str:
        """What a seat held before a turn, which is what it holds when it next moves."""
        coming = (move["rack"] for move in self.moves[turn:] if move["seat"] == seat)
        return str(next(coming, self.row["racks"][seat]))

    @property
    def out_seat(self) -> int | None:
        return int(self.moves[-1]["seat"]) if self.row["ending"] == "out" and self.moves else None

    @property
    def scoreline(self) -> str:
        return scoreline(self.row)

    @property
    def outcome(self) -> str:
        """How it ended, who won, and what overtime cost."""
        costs = zip(self.names, self.penalties, strict=True)
        paid = [f"{name} {count(points, 'point')}" for name, points in costs if points]
        return self._ending + (f" Overtime cost {listing(paid)}." if paid else "")

    @property
    def _ending(self) -> str:
        row, names, turns = self.row, self.names, count(len(self.moves), "turn")
        if row["ending"] == "forfeit":
            when = f"after {turns}" if self.moves else "before the first move"
            how = "lost on time" if row["forfeit_reason"].startswith(LOST_ON_TIME) else "forfeited"
            return f"{names[row['forfeit_seat']]} {how} {when}."
        if row["ending"] == "unfinished":
            return f"The game is unfinished, after {turns}."
        how = "The game stalled" if self.out_seat is None else f"{names[self.out_seat]} went out"
        winners = [name for name, place in zip(names, row["places"], strict=True) if place == 1]
        if len(winners) > 1:
            return f"{how} after {turns}, and {listing(winners)} tied."
        second, first = sorted(row["scores"])[-2:]
        return f"{how} after {turns}, and {winners[0]} won by {first - second}."

    def first_difference(self, other: "Story") -> int | None:
        """The first turn with another move, or with a move in one game only."""
        for turn, (mine, theirs) in enumerate(zip(self.moves, other.moves, strict=False)):
            if mine["move"] != theirs["move"]:
                return turn
        lengths = len(self.moves), len(other.moves)
        return None if lengths[0] == lengths[1] else min(lengths)

    def action(self, turn: int) -> str:
        """What happened at a turn, as a clause."""
        if turn >= len(self.moves):
            seat = self.row["forfeit_seat"]
            return "the game had ended" if seat is None else f"{self.names[seat]} forfeited"
        move = self.moves[turn]
        name, notation = self.names[move["seat"]], move["move"]
        if is_swap(notation):
            return f"{name} swapped {notation[1:]}" if notation[1:] else f"{name} passed"
        if self.is_withdrawn(turn):
            return f"{name} played {notation}, which was challenged off"
        return f"{name} played {notation} for {move['score']}"


def scoreline(row: Row) -> str:
    seats = zip(seat_names(row["bots"]), row["scores"], strict=True)
    if len(set(row["bots"])) == 1:
        return " to ".join(map(str, row["scores"]))
    return ", ".join(f"{name} {score}" for name, score in seats)
