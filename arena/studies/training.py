"""Policy iteration: Keeper plays itself, and the values fitted to those games play the next."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import numpy as np
import pyarrow as pa

from arena.backends import Workers
from arena.errors import RunError
from arena.plan import Config, Schedule, load_config
from arena.runner import Job
from arena.store import parsed_moves
from arena.tournament import Manner, play_run, run_errands
from engine import (
    Alphabet,
    InputError,
    Leaves,
    Played,
    Values,
    fit,
    games_in_course,
    hash_to_int,
    kept_after,
    learn_evaluation,
    leave_file_text,
    steps_of,
)

DEFAULT_GAMES = 60_000
_SHARES = (1, 2, 3, 14)  # of the games: the early rounds only need to get near
_LESSON_SHARE = 2  # moves are studied in one game for so many
_BATCH = 100  # parcels


def plan_training(options: Mapping[str, Any]) -> Config:
    """Check the command's options, as those of `arena run` are. None means not given."""
    # With no clock, a slow machine cannot change a game.
    base = {"format": "self_play", "games": DEFAULT_GAMES, "move_time": None, "bots": ["keeper"]}
    config = load_config(base, options)
    if config.settings.games < sum(_SHARES):
        raise InputError(f"training needs at least {sum(_SHARES)} games. Raise --games.")
    return config


def games_in_training(config: Config, evaluation: bool) -> int:
    games = config.settings.games
    return games + evaluation * games_in_course(_seats(config), games // _LESSON_SHARE)


def learn(config: Config, progress: Callable[[int], None], evaluation: bool = False) -> str:
    """Play every round, and return the text of the leave file."""
    settings, game = config.settings, (config.rules, config.lexicon)
    sizes = [settings.games * share // sum(_SHARES) for share in _SHARES]
    sizes[-1] += settings.games - sum(sizes)
    values = Values({}, [])  # so the first round plays for score alone
    fields: dict[str, Any] = {"games": settings.games, "seed": settings.seed}
    with closing(Workers(settings.place)) as workers:
        manner = Manner(progress=progress, workers=workers)
        for number, games in enumerate(sizes):
            # Far from the seeds that people type, so no match is played on the training deals.
            values = _round(
                config, values, hash_to_int("train", settings.seed, number), games, manner
            )
        if evaluation:
            lessons = settings.games // _LESSON_SHARE
            mapper = partial(_on_workers, config, workers, progress)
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


def _round(config: Config, values: Values, seed: int, games: int, manner: Manner) -> Values:
    with TemporaryDirectory(prefix="arena-train-") as folder:
        leaves = Path(folder) / "leaves.json"
        leaves.write_text(leave_file_text(config.rules, config.lexicon, *values), encoding="utf-8")
        bot = {"use": "keeper", "params": {"leaves": str(leaves)}}
        changes = {"seed": seed, "games": games, "bots": [bot]}
        try:
            match = load_config(config.settings.to_dict() | changes)
            (run,) = play_run(match, Path(folder) / "run", manner).runs
        except RunError as error:
            # The lines after the cause point into the folder, which is about to go.
            raise RunError(f"training failed: {str(error).splitlines()[0]}") from None
        played = played_in(run.read("moves", ["turn", "rack", "move", "score"]), run.rules.alphabet)
    steps = steps_of(played, config.rules, config.settings.players)
    if not steps.score.any():
        raise InputError(
            "there is nothing to learn from: in these games no seat scored after its first turn "
            "with a rack's worth of tiles in the bag. Check the tile set and the word list."
        )
    return fit(steps)


def played_in(moves: pa.Table, alphabet: Alphabet) -> Played:
    made = parsed_moves(moves, alphabet)
    turn, score = (moves[column].to_numpy().astype(np.int64) for column in ("turn", "score"))
    left = list(map(kept_after, made, moves["rack"].to_pylist()))
    return Played(turn, left, np.maximum(made.placed, 0), score)
