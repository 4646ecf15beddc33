"""A game that was played elsewhere, read from GCG and scored again."""

import codecs
import logging
import os
import re
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from engine.alphabet import bare, tiles_in
from engine.errors import IllegalMove, InputError, expect
from engine.files import decode, read_bytes
from engine.game.move import Move, scored
from engine.game.position import LexiconSource, Position, RulesSource
from engine.limits import RACK_SIZE
from engine.notation import Broken, Event, gcg_events, write_cgp
from engine.rules.lexicon import Lexicon
from engine.rules.rules import Rules, check_players, rules_and_words

MAX_TURNS = 2000
_MAX_MEGABYTES = 1
_DECLARED = re.compile(rb"^#character-encoding[ \t]+([\w-]{1,30})", re.MULTILINE | re.IGNORECASE)


@dataclass
class RecordedTurn:
    """One turn of a `GameRecord`."""

    line: int
    """Its line in the file."""
    seat: int
    """0 for player 1."""
    position: Position
    """Before the move, with the mover first and whatever is known of that rack alone."""
    move: str
    """In standard notation. A swap of unknown tiles shows only its size, as in `-3`."""
    score: int
    """What the rules give it."""
    total: int
    """The mover's total afterwards as the file has it, with any bonus or penalty."""
    is_known: bool
    """Whether the whole rack and the move are."""
    words: list[str] = field(default_factory=list)
    withdrawn: bool = False
    """Whether it was challenged off the board."""
    note: str = ""


@dataclass
class GameRecord:
    """What `read_gcg` gives."""

    path: Path
    rules: Rules
    lexicon: Lexicon
    players: list[str] = field(default_factory=list)
    scores: list[int] = field(default_factory=list)
    """The final totals as the file has them, player 1 first."""
    racks: list[str] = field(default_factory=list)
    """What is known of the tiles left."""
    turns: list[RecordedTurn] = field(default_factory=list)
    ending: str = "unfinished"
    """Or `out` or `stalled`."""
    problems: list[str] = field(default_factory=list)
    """Each score that disagrees, with its line. They are logged too."""
    last: Position = field(init=False)
    """The position after the last turn, with the next seat first."""

    @property
    def positions(self) -> list[Position]:
        """The one before each turn."""
        return [turn.position for turn in self.turns]


def read_gcg(
    path: str | os.PathLike[str], rules: RulesSource = "classic", lexicon: LexiconSource = "enable"
) -> GameRecord:
    """Read a game. Its words need not be in the list. A broken line raises `InputError`."""
    file = Path(expect(path, str | os.PathLike, "the path of a GCG file")).expanduser()
    reader = _Reader(GameRecord(file, *rules_and_words(rules, lexicon)))
    line = 1
    try:
        for event in gcg_events(_text(file)):
            line = event.line
            try:
                reader.take(event)
            except InputError as error:
                raise Broken(line, str(error)) from None
        reader.finish(line)
    except Broken as broken:
        raise InputError(f"{file}:{broken.line}: {broken}") from None
    for problem in reader.record.problems:
        logging.getLogger("arena.engine").warning("%s", problem)
    return reader.record


def _text(file: Path) -> str:
    data = read_bytes(file, _MAX_MEGABYTES)
    if declared := _DECLARED.search(data):
        try:
            data = data.decode(codecs.lookup(declared[1].decode()).name).encode()
        except (LookupError, ValueError):
            line = data.count(b"\n", 0, declared.start()) + 1
            raise Broken(line, f"the file cannot be read as {declared[1].decode()}.") from None
    return decode(data, file)


class _Reader:
    def __init__(self, record: GameRecord) -> None:
        self.record, self._rules, self._alphabet = record, record.rules, record.rules.alphabet
        self._names: dict[int, str] = {}
        self._grid = [["."] * record.rules.columns for _ in record.rules.board]
        self._sizes: list[int] = []  # of the racks
        self._bag = self._stalled = 0

    def take(self, event: Event) -> None:
        record = self.record
        if event.kind == "player":
            self._names[event.seat] = event.text
        elif event.kind == "note":
            self._note(event.text)
        else:
            self._begin(event.line)
            if event.seat >= len(record.players):
                raise InputError(f"there is no player {event.seat + 1}.")
            if event.kind == "rack":
                record.racks[event.seat] = self._rack(event.text)
                return
            others = {"withdrawn": self._withdraw, "bonus": self._bonus, "ending": self._end}
            others.get(event.kind, self._turn)(event)
            self._add_up(event)

    def _add_up(self, event: Event) -> None:
        record = self.record
        if (expected := record.scores[event.seat] + event.score) != event.total:
            self._doubt(event, f"the total is {event.total}, but the scores add up to {expected}.")
        record.scores[event.seat] = event.total
        if record.turns and record.turns[-1].seat == event.seat and record.ending == "unfinished":
            record.turns[-1].total = event.total

    def finish(self, line: int) -> None:
        self._begin(line)
        record = self.record
        seat = (record.turns[-1].seat + 1) % len(record.players) if record.turns else 0
        if not all(self._sizes):
            record.ending = "out"
        try:
            record.last = self._position(seat, record.racks[seat])
        except InputError as error:
            raise Broken(line, str(error)) from None

    def _begin(self, line: int) -> None:
        record, seats = self.record, len(self._names)
        if record.players:
            return
        if seats < 2 or max(self._names) >= seats:
            raise Broken(line, "a game starts with its players, as in `#player1 ann Ann`.")
        try:
            check_players(self._rules, seats)
        except InputError as error:
            raise Broken(line, str(error)) from None
        record.players = [self._names[seat] for seat in range(seats)]
        record.scores, record.racks, self._sizes = [0] * seats, [""] * seats, [RACK_SIZE] * seats
        self._bag = sum(self._rules.counts.values()) - sum(self._sizes)

    def _turn(self, event: Event) -> None:
        record, seat, rack = self.record, event.seat, self._rack(event.rack)
        if len(record.turns) == MAX_TURNS:
            raise InputError(f"over the limit of {MAX_TURNS:,} turns.")
        if event.text == "-" and not all(self._sizes):
            return  # the others may say that they do not challenge the last play
        if record.ending != "unfinished" or not all(self._sizes):
            raise InputError("a move comes after the end of the game.")
        self._before = deepcopy((self._grid, self._sizes, self._bag, self._stalled))
        position = self._position(seat, rack)
        turn = RecordedTurn(event.line, seat, position, event.text, 0, event.total, False)
        if not re.fullmatch(r"-[1-7]", event.text):
            move = self._scored(position, event.text)
            turn.move, turn.score, turn.words = str(move), move.score, position.words(move)
            lacking = Counter(tiles_in(move.used)) - Counter(tiles_in(rack))
            is_whole = len(tiles_in(rack)) == self._sizes[seat]
            if lacking and is_whole:
                raise InputError(f"the rack {rack} lacks {''.join(lacking.elements())}.")
            turn.is_known = is_whole
            for row, column, tile in move.placements:
                self._grid[row][column] = tile
            drawn = min(len(move.placements), self._bag)
            self._sizes[seat] -= len(move.placements) - drawn
            self._bag -= drawn
            if self._sizes[seat] < 0:
                raise InputError("the play takes more tiles than the player has left.")
        if turn.score != event.score:
            self._doubt(
                event, f"{turn.move} scores {turn.score} in {self._rules.name}, not {event.score}."
            )
        self._stalled = 0 if turn.score else self._stalled + 1
        record.turns.append(turn)
        record.racks[seat] = ""

    def _scored(self, position: Position, text: str) -> Move:
        """On the same board, with the rack and the words that the move needs."""
        if text.startswith("-"):
            return Move.parse(text, self._alphabet)
        move, words = Move(*position._fit(text), 0, 0, self._alphabet), position.lexicon
        if not all(map(words._has_as_written, formed := position.words(move))):
            spelt = ["".join(f"[{bare(tile)}]" for tile in tiles_in(word)) for word in formed]
            words = Lexicon(spelt, "as played", self._alphabet) if spelt else words
        try:
            return scored(move, self._position(0, move.used, words).parse(move).score)
        except IllegalMove as refusal:
            raise InputError(f"{refusal} Is it a game of {self._rules.name}?") from None

    def _withdraw(self, event: Event) -> None:
        last = self.record.turns[-1] if self.record.turns else None
        if not last or last.seat != event.seat or last.withdrawn or not last.words:
            raise InputError("there is no play of this player's to take back.")
        if event.score != last.position.scores[0] - self.record.scores[event.seat]:
            self._doubt(event, f"the play that is taken back did not score {-event.score}.")
        self._grid, self._sizes, self._bag, stalled = self._before
        last.withdrawn, self._stalled = True, stalled + 1

    def _bonus(self, event: Event) -> None:
        self._note(f"{self.record.players[event.seat]}: {event.score:+} {event.text.lower()}.")

    def _end(self, event: Event) -> None:
        """The points for the others' tiles, or the cost of one's own."""
        record, tiles = self.record, self._tiles(event.text[1:-1])
        worth = sum(self._rules.values[tile] for tile in tiles)
        is_own = event.score < 0 or (
            bool(event.rack) and self._sizes[event.seat] > 0 and not event.score
        )
        if tiles and event.score not in ((-worth,) if is_own else (worth, 2 * worth)):
            self._doubt(
                event, f"the tiles {''.join(tiles)} are worth {worth}, and not {event.score:+}."
            )
        if is_own or len(record.players) == 2:
            record.racks[event.seat if is_own else 1 - event.seat] = "".join(tiles[:RACK_SIZE])
        if record.ending == "unfinished":
            record.ending = "stalled" if is_own and all(self._sizes) else "out"

    def _note(self, text: str) -> None:
        for turn in self.record.turns[-1:]:
            turn.note = f"{turn.note}\n{text}".strip()

    def _doubt(self, event: Event, problem: str) -> None:
        self.record.problems.append(f"{self.record.path}:{event.line}: {problem}")

    def _tiles(self, text: str) -> list[str]:
        try:
            return self._alphabet._read_rack(text.replace("_", ""))  # Quackle's unknown tile
        except KeyError as stray:
            raise InputError(f"{stray} is no tile.{self._alphabet._hint(*stray.args)}") from None

    def _rack(self, text: str) -> str:
        return "".join(self._tiles(text))

    def _position(self, seat: int, rack: str, words: Lexicon | None = None) -> Position:
        scores, seats = self.record.scores, len(self.record.players)
        stalled = min(self._stalled, self._rules.stall_limit(seats) - 1)
        cgp = write_cgp(
            self._grid, [rack, *[""] * (seats - 1)], scores[seat:] + scores[:seat], stalled
        )
        return Position.from_cgp(cgp, self._rules, words or self.record.lexicon)
