import runpy
import sys

import pytest

from engine import Position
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
    "end_of_answer": "(error 1) unrecognized command end_of_answer",
}
for line in sys.stdin:
    print(line, end="", file=open("asked", "a"))
    print(ANSWERS.get(line.split()[0], ""), flush=True)
"""


@pytest.mark.parametrize(
    ("seconds", "bag", "command", "move"),
    [(0, 5, "generate", "8G MO(P)"), (0.1, 50, "gsimulate - ", "-QV"), (0.1, 0, "endgame", "-")],
)
def test_it_tells_magpie_the_true_size_of_the_bag(tmp_path, seconds, bag, command, move):
    (program := tmp_path / "bin" / "magpie").parent.mkdir()
    program.write_text(f"#!{sys.executable}{MOCK}")
    program.chmod(0o755)
    game, bot = when_the_bag_holds(bag, 1), Magpie(tmp_path, seconds=seconds)
    with bot._process:
        assert bot.choose(game.view()) == move
    cgp, asked, _ = (tmp_path / "asked").read_text().splitlines()[-3:]
    told = Position.from_cgp(cgp.removeprefix("cgp "), "classic")
    assert asked.startswith(command) and told.rack == game.rack
    assert len(told.racks[1]) == len(game.racks[1 - game.mover])
