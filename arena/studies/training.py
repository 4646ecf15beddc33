"""`arena train`: the engine's course of learning, played on the workers."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from functools import partial
from typing import Any

from arena.backends import Workers
from arena.plan import Config, load_config
from arena.tournament import on_workers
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
_LESSON_SHARE = 3  # moves are studied in one game for so many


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
        mapper = partial(_on_workers, workers, progress)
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
    workers: Workers,
    progress: Callable[[int], None],
    errand: Callable[[range], Any],
    parcels: list[range],
) -> Iterator[Any]:
    found = on_workers(workers, errand, zip(parcels), len(parcels))
    for result, games in zip(found, parcels, strict=True):
        progress(len(games))
        yield result
