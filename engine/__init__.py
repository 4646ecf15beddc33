"""The game: rules, word lists, positions and move search.

`__all__` is public. The other names here, and those of `files`, `notation` and `proof`, are for
`bots` and `arena` alone.
"""

import sys

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

from engine.moved import MovedModules

sys.meta_path.append(MovedModules())

with capture_imports(LazyImporter()):
    from engine.alphabet import LATIN, Alphabet, bare, is_vowel, tiles_in
    from engine.errors import IllegalMove, InputError, suggest, whole_number
    from engine.game.best_moves import BestMoves
    from engine.game.book import Book
    from engine.game.game import Game, Turn, deal_to_others, plays_by_equity
    from engine.game.move import Move, kept_after, scored
    from engine.game.plays import Plays, packed_moves, passes, stored_moves
    from engine.game.position import Position
    from engine.game.record import GameRecord, RecordedTurn, read_gcg
    from engine.game.refereed import RefereedGame, packed
    from engine.game.static_seats import StaticSeats
    from engine.hashing import hash_to_int
    from engine.kernels.words.table_file import compiled_files
    from engine.learning.course import ROUNDS, games_in_course, learn_evaluation, learn_leaves
    from engine.learning.usual import learn_usual
    from engine.leaves.leave_file import (
        LeaveFile,
        leave_file_text,
        read_leave_file,
        shipped_leave_file,
    )
    from engine.leaves.leave_table import is_leave_table
    from engine.leaves.leaves import Leaves, LeaveTerms, as_leaves
    from engine.limits import MAX_PLAYERS, MAX_SIDE, MAX_STALL, MAX_TILES, RACK_SIZE
    from engine.lookahead.draws import Draws, weigh_draws
    from engine.lookahead.endgame import Solution, search_endgame
    from engine.lookahead.evaluation import Evaluation, check_fits
    from engine.lookahead.simulation import Candidate, Estimate, final_chance, judged
    from engine.lookahead.usual import (
        Wanted,
        load_usual,
        set_teacher,
        usual_evaluation,
        usual_file,
        usual_leaves,
    )
    from engine.relaying import Listener, News, Teller, marked, received, sendable
    from engine.rules.absent import ABSENT_RULES, CLOCK_KEYS
    from engine.rules.lexicon import Lexicon, restore_words, save_words
    from engine.rules.result import Result, places
    from engine.rules.rule_file import built_in_file
    from engine.rules.rules import (
        BUILT_IN,
        Rules,
        check_players,
        rules_and_words,
        square_name,
        start_names,
    )
    from engine.view import Clocks, View, clocks_of, notes_of, show_clocks
    from engine.views import Views
    from engine.vocabulary import Vocabulary

__all__ = [
    "Alphabet",
    "BestMoves",
    "Candidate",
    "Estimate",
    "Evaluation",
    "Game",
    "GameRecord",
    "IllegalMove",
    "InputError",
    "Leaves",
    "Lexicon",
    "Move",
    "Plays",
    "Position",
    "Result",
    "Rules",
    "Turn",
    "View",
    "Views",
    "read_gcg",
]
