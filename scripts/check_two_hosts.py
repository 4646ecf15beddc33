"""Play on a cluster of two hosts, cut the link between them in mid-run, and compare the digest.

    sudo python scripts/check_two_hosts.py [SCENARIO ...]

It needs Linux, `unshare`, `ip` and bubblewrap. Each host has its own network, processes and `/tmp`,
which holds its home, its cache and, on the head alone, the bots and the run. One virtual cable
joins the two, and neither has a route to anywhere else.
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

HEAD, OTHER, PORT = "10.77.0.1", "10.77.0.2", 6379
APART = ["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
HOME = Path("/tmp/home")
GAMES = 300

REPORT = """
import os, time
from arena import Bot

def report(self, view):
    print("played at niceness", os.nice(0))  # all that a confined bot can tell of its host
    time.sleep(0.15)  # so that the run is still going when the link is cut
"""
FILES = {
    "model.json": '{"?": 20, "S": 7}',
    "single.py": f"""{REPORT}
import json

class Single(Bot):
    game_start = report

    def __init__(self):
        self.leaves = json.load(open("model.json"))

    def choose(self, view):
        return view.best_move(self.leaves)
""",
    "entries/many.py": f"""{REPORT}
class Many(Bot):
    batch, game_start = 8, report

    def choose_many(self, views):
        best = views.best_moves(8)
        return (best.mask * (1000 + best.equity + best.placed)).argmax(axis=1)
""",
    "entries/plain.py": f"""{REPORT}
class Plain(Bot):
    def choose(self, view):
        return view.best_move()
""",
}
SCENARIOS: dict[str, dict[str, object]] = {
    "stored": {"bots": ["first:Single", "sharp"]},
    "batched": {"bots": ["entries/many.py:Many", "keeper"]},
    "contest": {"bots": ["entries/*.py"], "contest": True},
}


def shell(command: str) -> None:
    subprocess.run(command, shell=True, check=True)


def until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + 600
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit(f"Waited in vain for {what}.")
        time.sleep(0.1)


def become_host(address: str) -> None:
    from arena.backends.ray_settings import private_home, private_ray

    shell("mount -t tmpfs none /tmp && mount -t tmpfs none /dev/shm && ip link set lo up")
    os.setpriority(os.PRIO_PROCESS, 0, int(address == OTHER))
    HOME.mkdir()
    os.chdir(HOME)
    kernels = Path(os.environ["TRIAL_KERNELS"])
    shutil.copytree(kernels, HOME / "cache/kernels" / kernels.name)
    token = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": os.environ["TRIAL_TOKEN"]}
    own = {"ARENA_CACHE_DIR": str(HOME / "cache"), "TMPDIR": "/tmp"}
    os.environ.update(private_ray(os.environ) | private_home(HOME) | token | own)


def be_node(address: str) -> None:
    """`ray start` joins a cluster only with a setting under which it probes a public address."""
    from ray._private.node import Node
    from ray._private.parameter import RayParams

    shell(f"ip addr add {address}/24 dev cable && ip link set cable up")
    head = {"gcs_server_port": PORT, "include_dashboard": False, "no_monitor": True}
    role: dict[str, Any] = head if address == HEAD else {"gcs_address": f"{HEAD}:{PORT}"}
    params = RayParams(node_ip_address=address, num_cpus=1, object_store_memory=100 << 20, **role)
    Node(params, head=address == HEAD)
    print("up", flush=True)
    sys.stdin.read()


def start(*role: str, apart: bool = False) -> subprocess.Popen[str]:
    command = [*(APART if apart else []), sys.executable, __file__, *role]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def hear(process: subprocess.Popen[str], word: str) -> None:
    assert process.stdout
    if f"{word}\n" not in process.stdout:
        raise SystemExit(f'A host ended before it said "{word}".')


def join_other() -> subprocess.Popen[str]:
    """A fresh second host, on the far end of a new cable."""
    other = start("--other", apart=True)
    hear(other, "apart")
    shell(f"ip link add lead master cable type veth peer name cable netns {other.pid}")
    shell("ip link set lead up")
    print(file=other.stdin, flush=True)
    hear(other, "up")
    return other


def arena(*arguments: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen([sys.executable, "-m", "arena", *arguments], stdout=subprocess.DEVNULL)


def trial(name: str) -> bool:
    from arena import open_run

    def said() -> str:
        return log.read_text() if (log := Path(name, "run.log")).exists() else ""

    def begun_there() -> int:
        return said().count("played at niceness 1")

    config = {"rules": "classic", "games": GAMES, "seed": 1} | SCENARIOS[name]
    Path(f"{name}.yaml").write_text(json.dumps(config))
    other = join_other()
    run = arena("run", f"{name}.yaml", "--out", name, "--address", f"{HEAD}:{PORT}")
    until(lambda: begun_there() > 10 or run.poll() is not None, "the other host")
    shell("ip link delete lead")
    run.wait()
    other.kill()
    arena("run", f"{name}.yaml", "--out", f"{name}-whole", "--backend", "local").wait()
    there, cut = begun_there(), open_run(name)
    digests = cut.digest, open_run(f"{name}-whole").digest
    was_lost = "A worker was lost" in said()
    print(f"{name}: {len(cut.games)} games, {there} begun on the other host, lost: {was_lost}")
    print(f"  digest {digests[0]}, unbroken {digests[1]}", flush=True)
    return digests[0] == digests[1] and len(cut.games) == GAMES and there > 0 and was_lost


def be_head(scenarios: list[str]) -> None:
    become_host(HEAD)
    shell("ip link add cable type bridge")
    hear(node := start("--node", HEAD), "up")
    for name, text in FILES.items():
        (HOME / name).parent.mkdir(exist_ok=True)
        (HOME / name).write_text(text)
    Path("first.yaml").write_text("{bots: [single.py:Single, sharp], games: 2}")
    arena("run", "first.yaml", "--out", "first", "--backend", "local").wait()
    for name in ("single.py", "model.json"):  # so only the run has that bot
        Path(name).unlink()
    passed = all([trial(name) for name in scenarios])  # noqa: C419
    node.kill()
    raise SystemExit(0 if passed else "The trial failed.")


def main() -> None:
    match sys.argv[1:]:
        case ["--head", *scenarios]:
            be_head(scenarios or list(SCENARIOS))
        case ["--other"]:
            become_host(OTHER)
            print("apart", flush=True)
            input()
            be_node(OTHER)
        case ["--node", address]:
            be_node(address)
        case scenarios:
            from engine import view  # noqa: F401
            from engine.kernels.jit import kernels_folder
            from engine.kernels.words import table_build  # noqa: F401

            # Each host gets a copy of the compiled engine, which saves it a minute.
            os.environ.update(
                TRIAL_KERNELS=str(kernels_folder()), TRIAL_TOKEN=secrets.token_hex(32)
            )
            os.execvp(APART[0], [*APART, sys.executable, __file__, "--head", *scenarios])


if __name__ == "__main__":
    main()
