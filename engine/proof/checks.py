"""The three checks, as findings that a command can print and a test can assert."""

from collections.abc import Iterable, Iterator, Mapping
from math import comb
from random import Random
from statistics import fmean
from typing import Literal, NamedTuple

from engine.alphabet import LATIN, bare, tiles_in
from engine.game.game import Game
from engine.game.position import Position
from engine.limits import RACK_SIZE
from engine.proof.backwards import Backwards
from engine.proof.boards import Figure, board_figures
from engine.proof.compare import Comparisons, compare
from engine.proof.published import Targets, targets_for
from engine.proof.racks import count_racks, engine_verdicts, enumerate_openings
from engine.proof.samples import Variant, positions
from engine.rules.lexicon import ENABLE_HASH, Lexicon
from engine.rules.rules import Rules
from engine.rules.tile_formula import counted_words, derive_tiles

_TURNS_A_GAME = 8
_VARIANTS = 12
_RACKS_OF_EACH_KIND = 100
_GAMES_MEASURED = 100
_FAULTS_SHOWN = 3
_MOST_RACKS = 30_000_000  # to enumerate


class Finding(NamedTuple):
    status: Literal["exact", "FAILED", "info"]
    label: str
    value: Figure
    note: str = ""
    details: tuple[str, ...] = ()


def check_generators(rules: Rules, lexicon: Lexicon, rounds: int, seed: int) -> Iterator[Finding]:
    """Check 1, on positions of this very game."""
    rng = Random(f"{seed} {rules.hash}")
    games = (positions(rules, lexicon, rng, _TURNS_A_GAME) for _ in range(rounds))
    return _against_reference((position for game in games for position in game), rng)


def check_variants(rounds: int, seed: int) -> Iterator[Finding]:
    """Check 1, on random boards, tile sets and word lists."""
    rng = Random(seed)
    variants = (Variant.pick(rng).build() for _ in range(rounds * _VARIANTS))
    games = (positions(*variant, rng, _TURNS_A_GAME // 2) for variant in variants)
    return _against_reference((position for game in games for position in game), rng)


def _against_reference(sample: Iterable[Position], rng: Random) -> Iterator[Finding]:
    compared, planted = Comparisons(), Comparisons()
    for position in sample:
        compare(position, rng, compared)
        if not planted.counts and list(Backwards(position).plays()) != list(position.plays()):
            compare(Backwards(position), rng, planted)
    counts = compared.counts
    blanks = ", ".join(
        f"{counts[f'{n} blanks']} with {n}" for n in range(1, 5) if counts[f"{n} blanks"]
    )
    yield Finding("info", "positions", counts["plays"], blanks and f"blanks on the rack: {blanks}")
    for kind, label, value, note in (
        ("plays", "plays, their scores and their order", counts["listed"], ""),
        ("top", "lists of the best k", counts["top"], "with and without leave values"),
        ("legality", "near misses judged", counts["legality"], f"{counts['legal']:,} are legal"),
    ):
        yield _agreement(label, value, compared.faults[kind], note)
    label = "a generator that lays prefixes backwards"
    if not planted.counts:
        yield Finding("info", label, "not tried", "no play here has a prefix to reverse")
    elif planted.faults["plays"]:
        yield Finding("exact", label, "caught")
    else:
        yield Finding("FAILED", label, "missed")


def _agreement(label: str, value: int, faults: list[str], note: str) -> Finding:
    if faults:
        note = f"mismatches: {len(faults):,}"
        return Finding("FAILED", label, value, note, tuple(faults[:_FAULTS_SHOWN]))
    return Finding("exact" if value else "info", label, value, note)


def check_racks(rules: Rules, lexicon: Lexicon, rounds: int, seed: int) -> Iterator[Finding]:
    """Check 2: enumerate every opening rack."""
    targets, tiles = targets_for(rules), sum(rules.counts.values())
    if (racks := count_racks(rules.counts)) > _MOST_RACKS:
        yield Finding("info", "distinct racks", racks, "too many to enumerate")
        return
    openings = enumerate_openings(rules.counts, lexicon)
    for label, value, expected, formula in (
        ("distinct racks", len(openings.racks), count_racks(rules.counts), "generating function"),
        ("draws", openings.draws, comb(tiles, RACK_SIZE), f"C({tiles}, {RACK_SIZE})"),
    ):
        finding = _held_to(targets, label, value)
        if finding.status == "info" or value != expected:
            finding = _exact(label, value, expected, formula)
        yield finding
    targets = _with_words(targets, lexicon)
    yield _held_to(targets, "draws that spell a word", openings.bingo_draws)
    chance = f"{openings.bingo_draws / openings.draws:.6f}"
    yield _held_to(targets, "chance of an opening bingo", chance)
    verdicts = engine_verdicts(openings, rules, lexicon, rounds * _RACKS_OF_EACH_KIND, Random(seed))
    faults = [f"the search disagrees on {rack}" for rack, agrees in verdicts.items() if not agrees]
    yield _agreement("sampled racks put to the search", len(verdicts), faults, "bingo or none")


def check_design(rules: Rules, lexicon: Lexicon, rounds: int, seed: int) -> Iterator[Finding]:
    """Check 3: the tile set from the word list, the board's constraints, and figures of play."""
    targets = targets_for(rules)
    own_game = targets == Targets()
    if targets.derived or own_game:
        yield from _tile_findings(rules, lexicon, _with_words(targets, lexicon))
    for label, value in board_figures(rules).items():
        finding = _held_to(targets, label, value)
        if finding.status != "info" or own_game:
            yield finding
    filled, plays = _measure_games(rules, lexicon, rounds * _GAMES_MEASURED, seed)
    yield _held_to(targets, "board filled at the end", f"{filled:.1%}")
    yield Finding("info", "plays a position", round(plays), "always taking the highest score")
    yield Finding("info", "edges in the DAWG", len(lexicon._tables.dawg) - 2)


def _with_words(targets: Targets, lexicon: Lexicon) -> Targets:
    """Figures that depend on the word list hold for ENABLE alone."""
    return targets if lexicon.hash == ENABLE_HASH else Targets(beside=targets.beside)


def _tile_findings(rules: Rules, lexicon: Lexicon, targets: Targets) -> Iterator[Finding]:
    total, words = sum(rules.counts.values()) - rules.counts["?"], counted_words(lexicon)
    if total < len(rules.alphabet) or not words:
        return
    letters = list(map(bare, rules.alphabet))
    tiles, own = derive_tiles(words, total, letters), rules.to_dict()["tiles"]
    same = sum(list(pair) == own[tile] for tile, pair in tiles.items())
    yield _held_to(targets, "words counted", len(words))
    label = "letters whose count and value fit the formula"
    yield (
        _exact(label, same, len(tiles), "all") if targets.derived else Finding("info", label, same)
    )
    if rules.alphabet is not LATIN:
        return
    before = derive_tiles(counted_words(lexicon, drop_inflections=False), total)
    figures: dict[str, Figure] = {
        "S tiles before inflections are dropped": before["S"][0],
        "S tiles by the formula": tiles["S"][0],
        "vowels before inflections are dropped": _vowels(before),
        "vowels by the formula": _vowels(tiles),
    }
    for label, value in figures.items():
        if label in targets.published or label in targets.beside:
            yield _held_to(targets, label, value)


def _vowels(tiles: Mapping[str, tuple[int, int]]) -> str:
    return f"{sum(tiles[vowel][0] for vowel in 'AEIOU') / sum(n for n, _ in tiles.values()):.1%}"


def _measure_games(rules: Rules, lexicon: Lexicon, games: int, seed: int) -> tuple[float, float]:
    """The share of squares filled when a game ends, and the mean number of legal plays."""
    filled, plays = [], []
    for deal in range(games):
        game, placed = Game(rules, lexicon, rules.players[0], seed, deal), 0
        while not game.over:
            found = game.plays()
            plays.append(len(found))
            placed += len(found[0].placements) if found else 0
            swapped = tiles_in(game.rack)[: rules.swap_limit(game.bag_size)]
            game.play(found[0] if found else "-" + "".join(swapped))
        filled.append(placed / rules.squares)
    return fmean(filled), fmean(plays)


def _held_to(targets: Targets, label: str, value: Figure) -> Finding:
    for figures, source in ((targets.published, "published"), (targets.recorded, "recorded")):
        if label in figures:
            return _exact(label, value, figures[label], source)
    return Finding("info", label, value, targets.beside.get(label, ""))


def _exact(label: str, value: Figure, expected: Figure, source: str) -> Finding:
    if value == expected:
        return Finding("exact", label, value, source)
    return Finding("FAILED", label, value, f"expected {expected} ({source})")
