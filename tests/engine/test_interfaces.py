import pickle
import subprocess
import sys
from pathlib import Path

import arena


def test_names_are_listed_before_they_are_loaded():
    code = "import sys, arena; print(set(arena.__all__) - set(dir(arena)), 'numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set() False\n"


def test_what_the_first_release_pickled_still_opens():
    stored = pickle.loads((Path(__file__).parents[1] / "data/first_release.pickle").read_bytes())
    assert all(kind is getattr(arena, kind.__name__) for kind in stored["kinds"])
    assert stored["view"].top(1, stored["leaves"]) == [stored["move"]]
    assert stored["lexicon"] is arena.Lexicon.load()
