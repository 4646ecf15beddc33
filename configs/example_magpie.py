"""MAGPIE as an opponent on `classic`, driven through its own program. See docs/strong-bots.md."""

import re
import subprocess
import time
from pathlib import Path

from arena import Bot, View

_END = "end_of_answer"  # no command, so its error marks where the real one's output ends
_MOVE = re.compile(r"\(exch (\S+)\)|\b(pass)\b|\b(\d\d?[A-O] \S+|[A-O]\d\d? \S+)")


class Magpie(Bot):
    """`folder` is a checkout with `bin/magpie` and its data. `lexicon` must hold the run's words.

    With no `seconds` it is MAGPIE's static player. Otherwise it has the settings of MAGPIE's own
    timed player: two plies of its 15 best moves, and the solver once the bag is empty. Its
    pre-endgame search is left out, since it needs seconds to rank its first move.
    """

    def __init__(self, folder: str, lexicon: str = "CSW21", seconds: float = 0) -> None:
        self._seconds = seconds
        self._process = subprocess.Popen(
            ["bin/magpie", "set", "-mode", "sync", "-savesettings", "false"],
            cwd=Path(folder).expanduser(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self._ask(
            f"set -lex {lexicon} -wmp true -threads 1 -hr false -pretty false -ttfraction 0.001 "
            "-plies 2 -minplayiterations 1 -threshold none -scondition none -sinfer false"
        )

    def choose(self, view: View) -> str:
        # MAGPIE takes an empty rack for tiles in the bag, and would misjudge the end of the game.
        # So the opponent gets a random one, and `gsimulate -` deals it anew for each rollout.
        cgp = view.sample(0).cgp()
        if not self._seconds:
            return self._move(cgp, "generate -numplays 1", r" 1: +(.*)")
        if view.bag_size:
            command = f"gsimulate - -numplays 15 -tlim {self._seconds}"
            return self._move(cgp, command, r"(?m)^ *1: +(.*)")
        # The solver ignores its limit for four plies, which can take minutes with a blank about.
        # So it is not asked for more plies once fewer have used up the time.
        for plies in (2, 3, 25):
            started, command = time.monotonic(), f"endgame -etlim {self._seconds} -eplies {plies}"
            move = self._move(cgp, command, r"\nPlay .*\n(.*)")
            if time.monotonic() - started > self._seconds:
                break
        return move

    def _move(self, cgp: str, command: str, best: str) -> str:
        answer = self._ask(f"cgp {cgp}\n{command}")
        if not ((line := re.search(best, answer)) and (move := _MOVE.match(line[1]))):
            raise RuntimeError(f"no move in MAGPIE's answer:\n{answer}")
        return move[3] or f"-{move[1] or ''}"

    def _ask(self, commands: str) -> str:
        assert self._process.stdin and self._process.stdout
        print(commands, _END, sep="\n", file=self._process.stdin, flush=True)
        answer = ""
        while (line := self._process.stdout.readline()) and _END not in line:
            answer += line
        if not line or "(error" in answer:
            raise RuntimeError(f"MAGPIE failed: {answer}")
        return answer
