"""`arena bench`."""

import re
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import engine
from arena import output, studies, system
from arena.cli.shared import JsonFlag, LexiconOption, print_json, print_lines
from arena.errors import RunError
from engine import InputError, files


def bench(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="Save the JSON here as well.")
    ] = None,
    rules: Annotated[
        list[str] | None,
        typer.Option(metavar="R", help="A rule set or file; may repeat. The default is all three."),
    ] = None,
    lexicon: LexiconOption = "enable",
    games: Annotated[str, typer.Option(metavar="N", help="Games for each worker.")] = "3000",
    workers: Annotated[
        str | None,
        typer.Option(metavar="N,N", help="Worker counts. The default doubles from 1 to the cores."),
    ] = None,
    backend: Annotated[str, typer.Option(metavar="ray|local", help="Where games run.")] = "local",
    as_json: JsonFlag = False,
    compare: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A saved result. Exit 1 on a regression.")
    ] = None,
    margin: Annotated[
        float, typer.Option(metavar="PERCENT", min=0, help="How much worse is not yet one.")
    ] = 10,
) -> None:
    """Load-test the engine: speed, time a move, slowest positions, memory and scaling.

    Example: arena bench --json before.json, and later: arena bench --compare before.json
    """

    saved = studies.read_saved(compare) if compare else None
    if file:
        files.check_writable(file := file.expanduser(), "The result", "bench.json", _is_result)
    counts = _worker_counts(workers)
    result: dict[str, Any] = {
        "machine": studies.machine_figures(),
        "backend": backend,
        "results": [],
    }
    for name in rules or engine.BUILT_IN:
        settings = {"rules": name, "lexicon": lexicon, "games": games, "backend": backend}
        result["results"].append(studies.measure_rules(settings, counts, _say))
    if file:  # first, since whoever reads the output may close it
        files.write_json(file, result)
    if as_json:
        print_json(result)
    else:
        print_lines(f"{output.bench_text(figures)}\n" for figures in result["results"])
    if saved is None:
        return
    changes = studies.compare_saved(saved, result)
    if worse := [change for change in changes if change.is_clear and change.worse_by > margin]:
        lines = (
            f"  {c.what}: {c.before:,.4g} to {c.after:,.4g}, {c.worse_by:.0f}% worse" for c in worse
        )
        raise RunError("\n".join([f"Worse than {compare} by over {margin:g}%:", *lines]))
    print(f"None of {len(changes)} figures is clearly over {margin:g}% worse.", file=sys.stderr)


def _is_result(content: bytes) -> bool:
    return bool(re.match(rb'{\s*"machine": {', content)) and b'"peak_memory_mb"' in content


def _say(text: str) -> None:
    if sys.stderr.isatty():
        print(f"({text})", file=sys.stderr)


def _worker_counts(written: str | None) -> list[int]:
    if written is None:
        cores = system.core_count()
        return sorted({cores, *(1 << power for power in range(cores.bit_length()))})
    if not re.fullmatch(r"[1-9][0-9]{0,3}(, ?[1-9][0-9]{0,3})*", written):
        raise InputError(f'--workers takes counts such as 1,2,4, not "{written}".')
    return sorted({int(count) for count in written.split(",")})
