"""`arena train`."""

from itertools import chain, count
from pathlib import Path
from typing import Annotated

import typer

from arena import output, studies
from arena.cli.shared import Address, Backend, LexiconOption, RulesOption, Workers
from engine import files


def train(
    rules: RulesOption = "lexeme",
    lexicon: LexiconOption = "enable",
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new file to write.")] = Path(
        "leaves.json"
    ),
    games: Annotated[
        str | None, typer.Option(metavar="N", help="Games in all. The default is 60000.")
    ] = None,
    seed: Annotated[str | None, typer.Option(metavar="N", help="Chooses the deals.")] = None,
    evaluation: Annotated[
        bool, typer.Option("--evaluation", help="Also learn what champion and simulation need.")
    ] = False,
    backend: Backend = None,
    workers: Workers = None,
    address: Address = None,
) -> None:
    """Learn what kept tiles are worth, for keeper and master, by self-play.

    Example: arena train --rules my_rules.yaml --out leaves.json --backend local
    """

    options = {"rules": rules, "lexicon": lexicon, "games": games, "seed": seed}
    config = studies.plan_training(
        options | {"backend": backend, "workers": workers, "address": address}
    )
    out = out.expanduser()
    files.check_writable(out, "--out", "leaves.json")
    with output.progress_bar(0, studies.games_in_training(config, evaluation), None) as progress:
        text = studies.learn(config, progress, evaluation)
    out = _still_free(out)
    with files.atomic_write(out) as file:
        file.write(text.encode())
    bots, param = ("champion", "evaluation") if evaluation else ("keeper or master", "leaves")
    print(f"Wrote {out}. Give {bots} `params: {{{param}: {out}}}`.")


def _still_free(out: Path) -> Path:
    """Another training may have taken the name meanwhile, and neither is to be lost."""
    names = chain([out], (out.with_stem(f"{out.stem}-{number}") for number in count(2)))
    return next(name for name in names if not (name.exists() and name.stat().st_size))
