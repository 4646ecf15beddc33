"""`arena train`: the engine's course of learning, played on the workers."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any
from uuid import uuid4

from arena.backends import Workers
from arena.plan import Config, Schedule, load_config
from arena.runner import Job
from arena.tournament import run_errands
from engine import (
    ROUNDS,
    InputError,
    Leaves,
    games_in_course,
    learn_evaluation,
    learn_leaves,
    leave_file_text,
)

DEFAULT_GAMES = 60_000
_LESSON_SHARE = 2  # moves are studied in one game for so many
_BATCH = 100  # parcels


def plan_training(options: Mapping[str, Any]) -> Config:
    """Check the command's options, as those of `arena run` are. None means not given."""
    base = {"format": "self_play", "games": DEFAULT_GAMES, "bots": ["keeper"]}
    config = load_config(base, options)
    if config.settings.games < sum(ROUNDS):
        raise InputError(f"training needs at least {sum(ROUNDS)} games. Raise --games.")
    return config


def games_in_training(config: Config, evaluation: bool) -> int:
    games = config.settings.games
    return games + evaluation * games_in_course(_seats(config), games // _LESSON_SHARE)


def learn(config: Config, progress: Callable[[int], None], evaluation: bool = False) -> str:
    """Play every round, and return the text of the leave file."""
    settings, game = config.settings, (config.rules, config.lexicon)
    fields: dict[str, Any] = {"games": settings.games, "seed": settings.seed}
    with closing(Workers(settings.place)) as workers:
        mapper = partial(_on_workers, config, workers, progress)
        values = learn_leaves(*game, settings.games, settings.seed, mapper)
        if not values.groups:
            raise InputError(
                "there is nothing to learn from: in these games no seat scored after its first "
                "turn with a rack's worth of tiles in the bag. Check the tiles and the word list."
            )
        if evaluation:
            lessons = settings.games // _LESSON_SHARE
            fields["evaluation"] = learn_evaluation(
                *game, Leaves(*values), _seats(config), lessons, settings.seed, mapper
            ).model_dump()
    return leave_file_text(*game, *values, **fields)


def _seats(config: Config) -> range:
    return range(config.rules.players[0], config.rules.players[1] + 1)


def _on_workers(
    config: Config,
    workers: Workers,
    progress: Callable[[int], None],
    errand: Callable[[range], Any],
    parcels: list[range],
) -> Iterator[Any]:
    """`map`, a batch at a time so that the results need not all be held."""
    idle = Schedule(0, 0, 1, [("",) * config.settings.players], {}, "")
    job = Job(config.rules, config.lexicon, idle, {}, errand=errand)
    found: dict[int, Any] = {}
    for first in range(0, len(parcels), _BATCH):
        batch = parcels[first : first + _BATCH]

        def deliver(number: int, result: Any, batch: list[range] = batch) -> None:
            found[number] = result
            progress(len(batch[number]))

        run_errands(replace(job, id=uuid4().hex), workers, zip(batch), len(batch), deliver, bool)
        yield from map(found.pop, range(len(batch)))
