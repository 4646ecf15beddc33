"""A short course for rules that nothing is shipped for. Its result is the same on any machine."""

import logging
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from engine.files import atomic_write, made_once
from engine.learning.course import Mapper, games_in_course, learn_evaluation, learn_leaves
from engine.leaves.leave_file import LeaveFile, leave_file_text, read_leave_file
from engine.lookahead.usual import Wanted

_LEAVE_GAMES, _LESSON_GAMES = 3500, 300
_LINE_SECONDS = 4

Tell = Callable[[str], None]  # takes a line of progress

_log = logging.getLogger("arena.engine")


def learn_usual(wanted: Wanted, tell: Tell = _log.warning) -> LeaveFile:
    """Put it in the cache, unless it is there or another process is at it."""
    return made_once(wanted.path, wanted.find, partial(_learn, wanted, tell))


def _learn(wanted: Wanted, tell: Tell) -> LeaveFile:
    rules, lexicon, players = wanted
    if players:
        file = learn_usual(Wanted(rules, lexicon), tell)
        mapper = _telling(
            tell,
            f"what moves and leads are worth in {rules.name}",
            games_in_course([players], _LESSON_GAMES),
        )
        learnt = learn_evaluation(rules, lexicon, file.leaves, [players], _LESSON_GAMES, 0, mapper)
        values = file.fields.groups, file.fields.balance
        text = leave_file_text(rules, lexicon, *values, evaluation=learnt.model_dump())
    else:
        mapper = _telling(tell, f"what racks are worth in {rules.name}", _LEAVE_GAMES)
        text = leave_file_text(
            rules, lexicon, *learn_leaves(rules, lexicon, _LEAVE_GAMES, 0, mapper)
        )
    with atomic_write(wanted.path) as draft:
        draft.write(text.encode())
    return read_leave_file(wanted.path)


def _telling(tell: Tell, subject: str, games: int) -> Mapper:
    """A `map` that says now and then how far the course has come."""
    tell(f"Learning {subject}, once.")
    done, due = 0, time.monotonic() + _LINE_SECONDS

    def mapper(play: Callable[[range], Any], parcels: list[range]) -> Iterator[Any]:
        nonlocal done, due
        for parcel in parcels:
            if time.monotonic() > due:
                tell(f"Learning: {done:,} of {games:,} games.")
                due = time.monotonic() + _LINE_SECONDS
            yield play(parcel)
            done += len(parcel)

    return mapper
