"""The game that a GCG file says it is: its type, its board, its tiles and its word list."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from engine.alphabet import LATIN
from engine.game.position import LexiconSource, RulesSource
from engine.notation import Broken, Event
from engine.rules.lexicon import Lexicon
from engine.rules.rules import BUILT_IN, TILE_SETS, Rules, rules_and_words

_GAME_TYPES = ("classic", "classic_super")  # the second has the same rules on another board
_BOARDS = {"crosswordgame": "classic", "standard15": "classic"} | {name: name for name in BUILT_IN}
# With no `#tile-distribution`, the other programs go by how the word list's name starts.
_TILES_OF_LISTS = {
    "disc": "catalan",
    "dsw": "dutch",
    "file": "spanish",
    "fise": "spanish",
    "fra": "french",
    "nsf": "norwegian",
    "ods": "french",
    "osps": "polish",
    "rd": "german",
}


class Setting(NamedTuple):
    rules: Rules
    lexicon: Lexicon
    unknown_rules: Event | None  # a pragma that `rules` only stands in for
    unknown_words: Event | None  # likewise


def setting_of(
    pragmas: Mapping[str, Event], rules: RulesSource | None, words: LexiconSource | None
) -> Setting:
    """The caller's rules and words come before the file's."""
    if (kind := pragmas.get("game-type")) and kind.text.lower() not in _GAME_TYPES:
        raise Broken(kind.line, f"the game type is {kind.text[:30]!r}, and Arena has only classic.")
    unknown_rules = unknown_words = None
    if rules is None:
        rules, unknown_rules = _rules_of(pragmas)
    if words is None:
        rules = Rules.load(rules)
        unknown_words = _other_words(pragmas)
        # A position needs some list, though scores do not depend on it.
        fits = rules.alphabet is LATIN or not unknown_words
        words = "enable" if fits else Lexicon([2 * min(rules.alphabet)], "none", rules.alphabet)
    return Setting(*rules_and_words(rules, words), unknown_rules, unknown_words)


def _rules_of(pragmas: Mapping[str, Event]) -> tuple[Rules, Event | None]:
    board, tiles, kind = map(pragmas.get, ("board-layout", "tile-distribution", "game-type"))
    if kind and kind.text.lower() != "classic":
        return Rules.load("classic"), kind
    if not (base := _BOARDS.get(board.text.lower() if board else "classic")):
        return Rules.load("classic"), board
    name = _tile_set(pragmas)
    if name in TILE_SETS:
        return _with_tiles(base, name), None
    return Rules.load(base), (tiles or pragmas.get("lexicon")) if name else None


def _tile_set(pragmas: Mapping[str, Event]) -> str:
    """Its name, or nothing if the file does not tell."""
    if tiles := pragmas.get("tile-distribution"):
        return tiles.text.lower()
    words = pragmas["lexicon"].text.lower() if "lexicon" in pragmas else ""
    return next((name for start, name in _TILES_OF_LISTS.items() if words.startswith(start)), "")


def _other_words(pragmas: Mapping[str, Event]) -> Event | None:
    if words := pragmas.get("lexicon"):
        return None if words.text.lower() == "enable" else words
    is_english = (_tile_set(pragmas) or "english").startswith("english")
    return None if is_english else pragmas["tile-distribution"]


@cache
def _with_tiles(base: str, tiles: str) -> Rules:
    if (base, tiles) == ("classic", "english"):
        return Rules.load(base)
    return Rules.from_dict({"name": f"{base} with {tiles} tiles", "extends": base, "tiles": tiles})
