"""A game that was played elsewhere, read from GCG and scored again."""

import codecs
import logging
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from engine.alphabet import bare, bracketed, tiles_in, upper
from engine.errors import IllegalMove, InputError, expect
from engine.files import decode, read_bytes
from engine.game.move import Move, scored
from engine.game.position import LexiconSource, Position, RulesSource
from engine.game.pragmas import Setting, setting_of
from engine.limits import RACK_SIZE
from engine.notation import PRAGMAS, Broken, Event, gcg_events, gcg_pragmas, write_cgp
from engine.rules.lexicon import Lexicon
from engine.rules.rules import SETTLEMENTS, Rules, check_players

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
    """Before the move, with the mover first. Other racks have only what a withdrawn play showed."""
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
    lacking: str = ""
    """If the file names a word list or rules that are not at hand: which, and what to do. Then
    `lexicon` or `rules` only stands in for them, and is no ground for judging a move."""
    last: Position = field(init=False)
    """The position after the last turn, with the next seat first."""

    @property
    def positions(self) -> list[Position]:
        """The one before each turn."""
        return [turn.position for turn in self.turns]


def read_gcg(
    path: str | os.PathLike[str],
    rules: RulesSource | None = None,
    lexicon: LexiconSource | None = None,
) -> GameRecord:
    """Read a game. Its words need not be in the list. A broken line raises `InputError`.

    The rules and the list default to those that the file names, or else `classic` and `enable`.
    """
    file = Path(expect(path, str | os.PathLike, "the path of a GCG file")).expanduser()
    try:
        text = _text(file)
        record = _read(file, gcg_events(text), setting_of(gcg_pragmas(text), rules, lexicon))
    except Broken as broken:
        raise InputError(f"{file}:{broken.line}: {broken}") from None
    for problem in filter(None, [*record.problems, record.lacking]):
        logging.getLogger("arena.engine").warning("%s", problem)
    return record


def _read(file: Path, events: Iterable[Event], setting: Setting) -> GameRecord:
    """Rules that are not at hand may still score the game as `classic` does."""
    reader = _Reader(record := GameRecord(file, setting.rules, setting.lexicon))
    rules, words = setting.unknown_rules, setting.unknown_words
    try:
        reader.take_all(events)
        fits = not record.problems
    except InputError as error:
        if not rules:
            raise Broken(reader.line, str(error)) from None
        fits = False
    if rules and not fits:
        raise Broken(rules.line, f"{_lacks(rules, 'rules')} Give its rule file with --rules.")
    options = " and ".join(["--rules"] * bool(rules) + ["--lexicon"] * bool(words))
    if pragma := rules or words:
        what = _lacks(pragma, "rules" if rules else "word list")
        record.lacking = f"{file}:{pragma.line}: {what} Moves are graded only with {options}."
    return record


def _lacks(pragma: Event, what: str) -> str:
    return f"Arena has no {what} for `#{pragma.kind} {pragma.text[:40]}`."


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
        self.line = 1
        self._names: dict[int, str] = {}
        self._grid = [["."] * record.rules.columns for _ in record.rules.board]
        self._sizes: list[int] = []  # of the racks
        self._bag = self._stalled = 0
        self._declared: set[str] = set()  # tiles of several letters that go without brackets
        self._shown: dict[int, Counter[str]] = defaultdict(Counter)  # by withdrawn plays

    def take_all(self, events: Iterable[Event]) -> None:
        for event in events:
            self.line = event.line
            self._take(event)
        self._finish()

    def _take(self, event: Event) -> None:
        record = self.record
        if event.kind == "player":
            self._names[event.seat] = event.text
        elif event.kind == "note":
            self._note(event.text)
        elif event.kind == "tile":
            self._declare(upper(event.text.split()[0]))
        elif event.kind not in PRAGMAS:
            self._begin()
            if event.seat >= len(record.players):
                raise InputError(f"there is no player {event.seat + 1}.")
            if event.kind == "rack":
                record.racks[event.seat] = self._rack(event.text)
                return
            if event.kind == "withdrawn":
                event = event._replace(score=self._withdraw(event))
            else:
                {"bonus": self._bonus, "ending": self._end}.get(event.kind, self._turn)(event)
            self._add_up(event)

    def _declare(self, tile: str) -> None:
        if bracketed(bare(tile)) not in self._alphabet:
            raise InputError(
                f"{self._rules.name} has no tile {tile[:9]}. Name the rules with --rules."
            )
        self._declared.add(tile)

    def _add_up(self, event: Event) -> None:
        record = self.record
        if (expected := record.scores[event.seat] + event.score) != event.total:
            self._doubt(event, f"the total is {event.total}, but the scores add up to {expected}.")
        record.scores[event.seat] = event.total
        if record.turns and record.turns[-1].seat == event.seat and record.ending == "unfinished":
            record.turns[-1].total = event.total

    def _finish(self) -> None:
        self._begin()
        record = self.record
        seat = (record.turns[-1].seat + 1) % len(record.players) if record.turns else 0
        if not all(self._sizes):
            record.ending = "out"
        record.racks = [self._with_shown(*each) for each in enumerate(record.racks)]
        record.last = self._position(seat, record.racks[seat])

    def _begin(self) -> None:
        record, seats = self.record, len(self._names)
        if record.players:
            return
        if seats < 2 or max(self._names) >= seats:
            raise InputError("a game starts with its players, as in `#player1 ann Ann`.")
        check_players(self._rules, seats)
        record.players = [self._names[seat] for seat in range(seats)]
        record.scores, record.racks, self._sizes = [0] * seats, [""] * seats, [RACK_SIZE] * seats
        self._bag = sum(self._rules.counts.values()) - sum(self._sizes)

    def _turn(self, event: Event) -> None:
        record, seat = self.record, event.seat
        rack = self._with_shown(seat, self._rack(event.rack))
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
            move = self._scored(position, self._alphabet._with_brackets(event.text, self._declared))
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
        if turn.move != "-":  # nobody sees which tiles a swap returns
            self._shown[seat] = self._shown[seat] - self._used(turn) if turn.words else Counter()
        self._stalled = 0 if turn.score else self._stalled + 1
        record.turns.append(turn)
        record.racks[seat] = ""

    def _used(self, play: RecordedTurn) -> Counter[str]:
        return Counter(tiles_in(Move.parse(play.move, self._alphabet).used))

    def _with_shown(self, seat: int, rack: str) -> str:
        """A partial rack, with the tiles that the seat is known to hold as well."""
        held = Counter(tiles_in(rack))
        if (held | self._shown[seat]).total() > self._sizes[seat]:
            self._shown[seat] &= held  # the file knows better
        return self._alphabet.sort((held | self._shown[seat]).elements())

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

    def _withdraw(self, event: Event) -> int:
        """Returns the change in the score, for which Quackle writes +0."""
        last = self.record.turns[-1] if self.record.turns else None
        if not last or last.seat != event.seat or last.withdrawn or not last.words:
            raise InputError("there is no play of this player's to take back.")
        change = last.position.scores[0] - self.record.scores[event.seat]
        if event.score not in (0, change):
            self._doubt(event, f"the play that is taken back did not score {-event.score}.")
        self._grid, self._sizes, self._bag, stalled = self._before
        last.withdrawn, self._stalled = True, stalled + 1
        self._shown[event.seat] += self._used(last)
        return event.score or change

    def _bonus(self, event: Event) -> None:
        self._note(f"{self.record.players[event.seat]}: {event.score:+} {event.text.lower()}.")

    def _end(self, event: Event) -> None:
        """The points for the others' tiles, or the cost of one's own."""
        record, tiles = self.record, self._tiles(event.text[1:-1])
        worth = sum(self._rules.values[tile] for tile in tiles)
        is_own = event.score < 0 or (
            bool(event.rack) and self._sizes[event.seat] > 0 and not event.score
        )
        gain, loss, own_loss = SETTLEMENTS[self._rules.last_racks]
        due = [-own_loss] if is_own else [gain, gain + loss * (gain > 0)]
        if tiles and event.score not in [times * worth for times in due]:
            value = f"are worth {worth}, for {due[-1] * worth:+} in {self._rules.name}"
            self._doubt(event, f"the tiles {''.join(tiles)} {value}, and not {event.score:+}.")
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
            known = text.replace("_", "")  # Quackle's unknown tile
            return self._alphabet._read_rack(self._alphabet._with_brackets(known, self._declared))
        except KeyError as stray:
            hint = self._alphabet._hint(*stray.args) or f" Is it a game of {self._rules.name}?"
            raise InputError(f"{stray} is no tile.{hint}") from None

    def _rack(self, text: str) -> str:
        return "".join(self._tiles(text))

    def _position(self, seat: int, rack: str, words: Lexicon | None = None) -> Position:
        """With `words` it only serves to score a move, and has no other rack."""
        scores, seats = self.record.scores, len(self.record.players)
        stalled = min(self._stalled, self._rules.stall_limit(seats) - 1)
        others = (self._shown[(seat + later) % seats].elements() for later in range(1, seats))
        racks = [rack, *("" if words else self._alphabet.sort(tiles) for tiles in others)]
        cgp = write_cgp(self._grid, racks, scores[seat:] + scores[:seat], stalled)
        return Position.from_cgp(cgp, self._rules, words or self.record.lexicon)
