"""The engine against the reference, one position at a time."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import islice, zip_longest
from math import comb, prod
from random import Random

from engine.alphabet import is_vowel
from engine.errors import IllegalMove
from engine.game.game import Game, deal_to_others
from engine.game.move import Move
from engine.game.position import Position
from engine.game.search import BOUNDED_LIMIT
from engine.leaves.leaves import Leaves, LeaveValues
from engine.limits import RACK_SIZE
from engine.proof.near_misses import Attempt, attempts
from engine.proof.reference import Play, Reference, Square, Words
from engine.proof.stand_in import StandIn, stand_in
from engine.rules.lexicon import Lexicon
from engine.rules.rules import Rules

_NEAR_MISSES = 25
_THOUSANDTHS = 1000

Worth = Callable[[str], int]  # of the tiles kept, in thousandths of a point


@dataclass
class Comparisons:
    """How much was compared, and every disagreement, by what was compared."""

    counts: Counter[str] = field(default_factory=Counter)
    faults: dict[str, list[str]] = field(
        default_factory=lambda: {"plays": [], "top": [], "legality": []}
    )

    @property
    def mismatches(self) -> list[str]:
        return [fault for faults in self.faults.values() for fault in faults]


@lru_cache(maxsize=2)
def _words(lexicon: Lexicon) -> Words:
    return Words(map(stand_in(lexicon.alphabet).plain, lexicon))


def reference_for(rules: Rules, lexicon: Lexicon) -> Reference:
    values = {stand_in(rules.alphabet).plain(tile): value for tile, value in rules.values.items()}
    return Reference(rules.board, rules.starts, values, rules.bonuses, _words(lexicon))


def tiles_down(position: Position) -> dict[Square, str]:
    return {
        (row, column): stand_in(position.rules.alphabet).plain(tile)
        for row, tiles in enumerate(position.board.tolist())
        for column, tile in enumerate(tiles)
        if tile not in ".#"
    }


def compare(position: Position, rng: Random, compared: Comparisons) -> list[Play]:
    """Check `plays`, `top`, `parse` and `Game.play` here, and return the reference's plays."""
    reference = reference_for(position.rules, position.lexicon)
    script = stand_in(position.rules.alphabet)
    tiles, rack = tiles_down(position), script.plain(position.rack)
    plain = reference.plays(tiles, rack)
    expected = [play._replace(text=script.real(play.text)) for play in plain]

    def report(kind: str, what: str, problem: str | None) -> None:
        compared.counts[kind] += 1
        if problem:
            compared.faults[kind].append(f"{what}: {problem}, in {position!r}")

    compared.counts["listed"] += len(expected)
    compared.counts[f"{rack.count('?')} blanks"] += 1
    report("plays", "plays()", _difference(position.plays(), expected, lambda kept: 0))
    for name, leaves, worth in _leaves(rack, script, rng):
        # The sort is stable, so equal equities stay in the order of plays.
        ranked = sorted(expected, key=lambda play: -play.score * _THOUSANDTHS - worth(play.kept))
        for k in (1, rng.randint(2, 20), rng.choice([50, BOUNDED_LIMIT, BOUNDED_LIMIT + 1])):
            problem = _difference(position.top(k, leaves), ranked[:k], worth)
            report("top", f"top({k}) with {name}", problem)
    if rack:
        game = position if isinstance(position, Game) else deal_to_others(position)
        size = position.rules.rows, position.rules.columns
        for attempt in islice(attempts(plain, rack, script.letters, size, rng), _NEAR_MISSES):
            verdict = attempt.verdict(reference, tiles, rack)
            compared.counts["legal"] += verdict is not None
            report(
                "legality",
                script.real(str(attempt)),
                _misjudged(position, game.copy(), attempt, verdict),
            )
    return expected


def _difference(found: Iterable[Move], expected: Sequence[Play], worth: Worth) -> str | None:
    ours = [(str(move), move.score, round(move.equity * _THOUSANDTHS)) for move in found]
    theirs = [(p.text, p.score, p.score * _THOUSANDTHS + worth(p.kept)) for p in expected]
    for rank, (one, other) in enumerate(zip_longest(ours, theirs), 1):
        if one != other:
            return f"play {rank} is {_show(one)}, but the reference has {_show(other)}"
    return None


def _show(play: tuple[str, int, int] | None) -> str:
    return f"{play[0]} for {play[1]} (equity {play[2] / _THOUSANDTHS:g})" if play else "nothing"


def _leaves(
    rack: str, script: StandIn, rng: Random
) -> Iterator[tuple[str, LeaveValues | None, Worth]]:
    """Each form that leave values take, with the same values worked out apart from the engine."""
    yield "no leaves", None, lambda kept: 0
    # Whole points make ties, and the largest values push bounds past the search's buckets.
    unit = rng.choice([7, 500, 1000, 1000, 30_000])
    picks = ("".join(sorted(rng.sample(rack, rng.randint(1, len(rack))))) for _ in rack)
    groups = {
        group: unit * rng.randint(-12, 12) for group in [*rack, *picks, script.letters[-1] * 2]
    }
    sides = range(RACK_SIZE + 1)
    balance = [[unit * rng.randint(-6, 6) for _ in sides] for _ in sides]

    @cache
    def of_groups(kept: str) -> int:
        return sum(
            value * prod(comb(kept.count(tile), group.count(tile)) for tile in set(group))
            for group, value in groups.items()
        )

    @cache
    def with_balance(kept: str) -> int:
        vowels = sum(is_vowel(script.real(tile)) for tile in kept)
        return of_groups(kept) + balance[vowels][len(kept.replace("?", "")) - vowels]

    @cache
    def arbitrary(kept: str) -> int:
        return unit * (int.from_bytes(kept.encode()) % 41 - 20)

    points = {script.real(group): value / _THOUSANDTHS for group, value in groups.items()}
    rows = [[value / _THOUSANDTHS for value in row] for row in balance]
    yield "a mapping", points, of_groups
    yield "a Leaves", Leaves(points, rows), with_balance
    yield "a function", lambda kept: arbitrary(script.plain(kept)) / _THOUSANDTHS, arbitrary


def _misjudged(position: Position, game: Game, attempt: Attempt, play: Play | None) -> str | None:
    alphabet = position.rules.alphabet
    real = stand_in(alphabet).real
    expected, text = play and (real(play.text), play.score), real(str(attempt))
    parsed = played = None
    try:
        move = position.parse(text)
        parsed = str(move), move.score
    except IllegalMove as refusal:
        if not str(refusal).endswith("."):
            return f"no reason is given in {str(refusal)!r}"
    try:
        # As a Move it reaches the kernel just as written, with no Python to tidy it first.
        game.play(Move.parse(text, alphabet) if play is None or _is_move(attempt) else text)
        played = game.history[-1][1:]
    except IllegalMove:
        pass
    if parsed == played == expected:
        return None
    return f"parse gives {parsed}, play gives {played} and the reference gives {expected}"


def _is_move(attempt: Attempt) -> bool:
    """Whether it can be read with no board: letters that are already down count as tiles then."""
    return len(attempt.pattern.replace(".", "")) <= RACK_SIZE
