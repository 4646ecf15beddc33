import runpy
import sys
from math import inf
from unittest.mock import patch

import pytest

from engine import Position, View
from tests.bots.games import when_the_bag_holds
from tests.support import ROOT

Magpie = runpy.run_path(str(ROOT / "configs" / "example_magpie.py"))["Magpie"]

# It writes down what it is asked, and answers in the forms that MAGPIE does.
MOCK = """
import sys
ANSWERS = {
    "generate": " 1:  8G MO(P)  AERT  14 25.73",
    "gsimulate": "1:  (exch QV)  AERT  0  - 53.52 0.5600",
    "endgame": "\\nPlay  Score\\npass  0",
    "peg": "1      2-ply eg  0/32\\nrank  move  wins  ties  loss  win%  spread\\n"
    "   1  J8 (A)I  5  0  3  WINS  +0.0  ",
    "end_of_answer": "(error 1) unrecognized command end_of_answer",
}
for line in sys.stdin:
    print(line, end="", file=open("asked", "a"))
    print(ANSWERS.get(line.split()[0], ""), flush=True)
"""


def asked_at(folder, bag, clock=inf, wins=62.5, **params):
    """The game, the adapter's move, and the commands of its turn."""
    (program := folder / "bin" / "magpie").parent.mkdir()
    program.write_text(f"#!{sys.executable}{MOCK}".replace("WINS", str(wins)))
    program.chmod(0o755)
    game, bot = when_the_bag_holds(bag, 1), Magpie(folder, **params)
    with bot._process, patch.object(View, "game_time_left", (clock, clock)):
        move = bot.choose(game.view())
    return game, move, (folder / "asked").read_text().splitlines()[2:]


@pytest.mark.parametrize(
    ("seconds", "bag", "command", "move"),
    [
        (0, 5, "generate", "8G MO(P)"),
        (0.1, 50, "gsimulate - ", "-QV"),
        (0.1, 4, "peg", "J8 (A)I"),
        (0.1, 0, "endgame", "-"),
    ],
)
def test_it_tells_magpie_the_true_size_of_the_bag(tmp_path, seconds, bag, command, move):
    game, made, (cgp, asked, _) = asked_at(tmp_path, bag, seconds=seconds)
    told = Position.from_cgp(cgp.removeprefix("cgp "), "classic")
    assert made == move and asked.startswith(command) and told.rack == game.rack
    assert len(told.racks[1]) == len(game.racks[1 - game.mover])


def test_a_pre_endgame_search_that_tried_nothing_gives_way_to_the_static_move(tmp_path):
    assert asked_at(tmp_path, 4, wins=-100.0, seconds=0.1)[1] == "8G MO(P)"


@pytest.mark.parametrize(("clock", "seconds"), [(12, 1.5), (-3, 0.05)])
def test_it_shares_a_clock_evenly_between_the_turns_left(tmp_path, clock, seconds):
    game, _, (_, asked, _) = asked_at(tmp_path, 50, clock)
    assert 43 <= game.bag_size <= 50 and float(asked.split()[-1]) == seconds
