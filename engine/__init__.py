"""The game: rules, word lists, positions and move search.

`__all__` is public. The other names here, and those of `files`, `notation` and `proof`, are for
`bots` and `arena` alone.
"""

from engine.lazy import deferred

if not deferred(globals()):
    from engine.alphabet import LATIN, Alphabet, bare, is_vowel, tiles_in
    from engine.book import Book
    from engine.draws import Draws, DrawWeigher
    from engine.errors import IllegalMove, InputError, suggest, whole_number
    from engine.evaluation import Evaluation
    from engine.game import Game, Result, Turn, deal_to_others
    from engine.kernels.layout import EQUITY_UNIT
    from engine.learning.course import games_in_course, learn_evaluation
    from engine.learning.leave_fit import Values, fit
    from engine.learning.steps import Played, Steps, steps_of
    from engine.learning.usual import ready_evaluation, self_play, usual_leaves
    from engine.leave_file import LeaveFile, leave_file_text, read_leave_file, shipped_leave_file
    from engine.leave_table import is_leave_table
    from engine.leaves import Leaves
    from engine.lexicon import Lexicon, restore_words, rules_and_words, save_words
    from engine.limits import MAX_PLAYERS, MAX_SIDE, MAX_STALL, RACK_SIZE
    from engine.move import Move, kept_after, scored
    from engine.plays import Plays, packed_moves, passes, stored_moves
    from engine.position import Position
    from engine.record import GameRecord, RecordedTurn, read_gcg
    from engine.refereed import RefereedGame, notes_of, packed
    from engine.rule_file import built_in_file
    from engine.rules import BUILT_IN, Rules, check_players, square_name
    from engine.simulation import Candidate, Estimate
    from engine.solving import Solution, search_endgame
    from engine.state import hash_to_int
    from engine.view import View
    from engine.vocabulary import Vocabulary

__all__ = [
    "Alphabet",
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
    "read_gcg",
]
