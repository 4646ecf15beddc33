"""Install Arena in the ways that a checkout's own environment does not try, and use each one.

python scripts/check_installs.py [floors] [user] [no-ray]

`floors` has the lowest allowed version of every dependency, and runs the tests. Use Python 3.11
or 3.12 for it, since the oldest versions have no later wheels.
"""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PYTHON = Path(sys.base_prefix, "bin", "python3")  # a venv's own would refuse `--user`
FOR_TESTS = ["duckdb", "hypothesis", "playwright", "pytest", "pytest-xdist"]


def run(*command: object, **environment: str) -> None:
    subprocess.run(list(map(str, command)), check=True, env=os.environ | environment)


def dependencies() -> list[Requirement]:
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    return [each for each in map(Requirement, listed) if not each.marker or each.marker.evaluate()]


def new_venv(folder: Path, *packages: object) -> Path:
    run(PYTHON, "-m", "venv", folder)
    run(folder / "bin/pip", "install", "-q", *packages)
    return folder / "bin"


def play(programs: Path, folder: Path, **environment: str) -> None:
    (folder / "c.yaml").write_text("bots: [sharp, better]\ngames: 100\n")
    run(programs / "arena", "run", folder / "c.yaml", "--out", folder / "run", **environment)


def floors(folder: Path) -> None:
    pins = [
        f"{each.name}=={bound.version}"
        for each in dependencies()
        for bound in each.specifier
        if bound.operator == ">="
    ]
    print("With", *pins, flush=True)
    programs = new_venv(folder / "venv", "-e", f"{ROOT}[rl]", *pins, *FOR_TESTS)
    play(programs, folder)
    run(programs / "pytest", "-q", "-n", "auto", "--dist", "loadfile", ROOT / "tests")


def user(folder: Path) -> None:
    base = folder / ".local"
    run(PYTHON, "-m", "pip", "install", "-q", "--user", "-I", ROOT, PYTHONUSERBASE=str(base))
    play(base / "bin", folder, HOME=str(folder))


def no_ray(folder: Path) -> None:
    programs = new_venv(folder / "venv", *(each for each in dependencies() if each.name != "ray"))
    run(programs / "pip", "install", "-q", "--no-deps", ROOT)
    play(programs, folder)


if __name__ == "__main__":
    checks = {"floors": floors, "user": user, "no-ray": no_ray}
    for name in sys.argv[1:] or checks:
        with tempfile.TemporaryDirectory() as scratch:
            checks[name](Path(scratch))
        print(f"{name}: passed", flush=True)
