"""Numba checks no bounds, so the kernels' tests run once more with its checks turned on."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from engine import Game
from engine.kernels.turns.turn import make_move

HERE = Path(__file__).parent
FILES = ["generators", "play_rules", "game", "ranking", "notation", "simulation", "network"]
# These spend nearly all their time in the reference, or on many games alike.
SLOW = [
    "reference_on_recorded",
    "played_and_built",
    "inference_finds",
    "calibrated",
    "foresees",
    "nearer",
]


@pytest.mark.long
def test_no_kernel_reads_or_writes_out_of_bounds():
    done = subprocess.run(
        [
            *(sys.executable, "-m", "pytest", "-x", "-q", "-p", "no:cacheprovider"),
            *(str(HERE / f"test_{name}.py") for name in FILES),
            str(HERE.parent / "bots" / "test_champion.py::test_golden_games"),
            str(HERE.parent / "bots" / "test_endgame.py::test_matches_the_reference_solver"),
            *("-k", " and ".join(f"not {name}" for name in SLOW)),
            f"{__file__}::bounds_are_checked",
            *("-o", "python_functions=test_* bounds_are_checked"),
        ],
        cwd=HERE.parents[1],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]


def bounds_are_checked():
    """Collected only by the run above, to show that its kernels do have the checks."""
    game = Game()
    with pytest.raises(IndexError):
        make_move(game._state, game._tables, game._log[:1], 1, 0, 0)
