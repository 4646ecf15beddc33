"""MAGPIE as an opponent on `classic`, driven through its own program. See docs/strong-bots.md."""

import re
import subprocess
from math import ceil, inf
from pathlib import Path

from arena import Bot, View

_END = "end_of_answer"  # no command, so its error marks where the real one's output ends
_MOVE = re.compile(r"\(exch (\S+)\)|\b(pass)\b|\b(\d\d?[A-O] \S+|[A-O]\d\d? \S+)")
_RANKED = r"\b1: +(.*)"
_PRE_ENDGAME = r"(?m)^ +1  (?!.* -100\.0 )(.*)"  # a move that it had no time to try wins -100%
_MOST_IN_BAG = 4  # for its pre-endgame search
_TILES_A_ROUND, _LEAST_SECONDS = 8, 0.05  # by which it shares out a clock


class Magpie(Bot):
    """`folder` is a checkout with `bin/magpie` and its data. `lexicon` must hold the run's words.

    With `seconds` a move, or else on a game clock, it chooses as MAGPIE's own timed player does.
    Otherwise it is the static player. `options` go to MAGPIE's `set`.
    """

    def __init__(
        self, folder: str, lexicon: str = "CSW21", seconds: float = 0, options: str = ""
    ) -> None:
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
            "-plies 2 -minplayiterations 1 -threshold none -scondition none -cutoff 0 "
            f"-sinfer false -eplies 25 -pegnested false -pegoutcomes false {options}"
        )

    def choose(self, view: View) -> str:
        # MAGPIE takes an empty rack for tiles in the bag, and would misjudge the end of the game.
        # So the opponent gets a random one, and `gsimulate -` deals it anew for each rollout.
        cgp = view.sample(0).cgp()
        for command, best in self._searches(view):
            answer = self._ask(f"cgp {cgp}\n{command}")
            if (line := re.search(best, answer)) and (move := _MOVE.match(line[1])):
                return move[3] or f"-{move[1] or ''}"
        raise RuntimeError(f"no move in MAGPIE's answer:\n{answer}")

    def _searches(self, view: View) -> list[tuple[str, str]]:
        """Commands to try in turn, each with where its answer names the best move."""
        static = "generate -numplays 1", _RANKED
        turns = ceil((view.bag_size + sum(view.rack_sizes)) / _TILES_A_ROUND)
        seconds = self._seconds or max(view.game_time_left[view.seat] / turns, _LEAST_SECONDS)
        if seconds == inf:
            return [static]
        if not view.bag_size:
            return [(f"endgame -etlim {seconds:.4f}", r"\nPlay .*\n(.*)")]
        if view.bag_size <= _MOST_IN_BAG:
            return [(f"peg -pegtlim {seconds:.4f}", _PRE_ENDGAME), static]
        return [(f"gsimulate - -numplays 15 -tlim {seconds:.4f}", _RANKED)]

    def _ask(self, commands: str) -> str:
        assert self._process.stdin and self._process.stdout
        print(commands, _END, sep="\n", file=self._process.stdin, flush=True)
        answer = ""
        while (line := self._process.stdout.readline()) and _END not in line:
            answer += line
        if not line or "(error" in answer:
            raise RuntimeError(f"MAGPIE failed: {answer}")
        return answer
