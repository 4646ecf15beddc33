"""`arena init` and `arena bots`: the first steps."""

import inspect
import shlex
from pathlib import Path
from typing import Annotated

import typer

from arena import entrants
from engine import InputError, files

_TEMPLATES = Path(__file__).parents[1] / "templates"
_FILES = ("arena.yaml", "tune.yaml", "my_bot.py")


def init(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Made if need be.")] = Path(),
) -> None:
    """Write a commented bot to start from, and configs to test each change and to tune it.

    Example: arena init my_arena
    """

    for name in _FILES:
        if (folder / name).exists():
            raise InputError(f"{folder / name} exists already. Choose another folder.")
    files.make_folder(folder)
    for name in _FILES:
        (folder / name).write_bytes((_TEMPLATES / name).read_bytes())
    enter = f"  cd {shlex.quote(f'./{folder}' if str(folder)[0] == '-' else str(folder))}\n" * (
        folder != Path()
    )
    print(f"""\
Wrote {folder / "my_bot.py"}, a bot to edit, and two configs. Rate it as it is, and after each
change test it against its best version so far:
{enter}  arena test
To see all its versions on one ladder:
  arena rate runs/* --report ladder.html""")


def bots() -> None:
    """List the built-in and installed bots, with their params.

    Example: arena bots
    """

    names = dict.fromkeys([*entrants.BUILT_IN_BOTS, *entrants.plug_ins()])
    width = max(map(len, names)) + 2
    for name in names:
        try:
            site = entrants.Site(entrants.Entry.of(name, Path.cwd(), name))
            with site.entered():
                bot = site.bot_class()
        except (Exception, SystemExit) as error:  # one broken plug-in must not hide the rest
            print(f"{name:{width}}Cannot be loaded: {type(error).__name__}: {error}")
            continue
        print(f"{name:{width}}{(bot.__doc__ or '').strip().partition(chr(10))[0]}".rstrip())
        if params := list(map(_param, inspect.signature(bot).parameters.values())):
            print(f"{'':{width}}  params: {{{', '.join(params)}}}")
    print("\nYour own: `use: my_bot.py:MyBot` or `command: [node, bot.js]`. Try `arena init`.")


def _param(parameter: inspect.Parameter) -> str:
    if parameter.default is parameter.empty:
        return parameter.name
    return f"{parameter.name}: {'null' if parameter.default is None else parameter.default}"
