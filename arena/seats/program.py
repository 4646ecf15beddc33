"""A bot in another process, spoken to in JSON lines. docs/protocol.md is the specification."""

import json
import math
from collections.abc import Mapping, Sequence
from time import thread_time_ns
from typing import Any

from arena.seats.child import HOOK_SECONDS, Child, Garbled, hang_seconds
from bots import Bot
from engine import InputError, Move, Result, View, clocks_of

PROTOCOL = 1
_SEED_BITS = 31  # fits every language's integers


class Program(Bot):
    """Speaks to a command, which stays alive between games. The referee keeps the clock."""

    def __init__(self, child: Child, **setting: Any) -> None:
        self.child, self._asked = child, 0
        self.searched_ns = 0  # for the plays that it has asked for, as a Python bot would pay
        try:
            self._greet(**setting)
        except BaseException:
            child.close()
            raise

    def _greet(self, **setting: Any) -> None:
        self._send("hello", protocol=PROTOCOL, **setting)
        answer = self.child.receive()
        if answer.get("type") != "ready" or answer.get("protocol", PROTOCOL) != PROTOCOL:
            expected = json.dumps({"type": "ready", "protocol": PROTOCOL})
            raise InputError(f"hello must be answered with {expected}, not {str(answer)[:80]}.")

    def game_start(self, view: View) -> None:
        seed = int(view.rng.bit_generator.random_raw()) >> (64 - _SEED_BITS)
        self.child.expect(HOOK_SECONDS)
        self._send("game_start", seed=seed, **_describe(view))

    def choose(self, view: View) -> str:
        self._asked += 1
        self.child.expect(hang_seconds(view.time_left, clocks_of(view)))
        self._send("turn", id=self._asked, **_describe(view))
        while True:
            message = self.child.receive()
            kind, asked = message.get("type"), message.get("id")
            if type(asked) is int and 0 < asked < self._asked:
                continue  # meant for an earlier question
            if asked != self._asked:
                raise Garbled(f"a message must carry the turn's id, {self._asked}.")
            if kind == "move" and isinstance(move := message.get("move"), str):
                if isinstance(notes := message.get("notes"), dict):
                    view.note(**notes)
                return move
            started, found = thread_time_ns(), _requested(view, message)
            self.searched_ns += thread_time_ns() - started
            plays = [{"move": str(m), "score": m.score} for m in found]
            self._send("plays", id=asked, plays=plays)

    def game_over(self, result: Result) -> None:
        self.child.expect(HOOK_SECONDS)
        self._send("game_over", **result._asdict())

    def _send(self, kind: str, **fields: Any) -> None:
        self.child.send(json.dumps({"type": kind, **fields}).encode() + b"\n")


def _requested(view: View, message: Mapping[str, Any]) -> Sequence[Move]:
    if message.get("type") == "plays":
        return view.plays()
    if message.get("type") == "top" and type(k := message.get("k")) is int and k >= 0:
        return view.top(k)
    raise Garbled('expected "move" with a move as text, "top" with a whole k, or "plays".')


def _describe(view: View) -> dict[str, Any]:
    return {
        "cgp": view.cgp(),
        "board": ["".join(row) for row in view.board.tolist()],
        "rack": view.rack,
        "seat": view.seat,
        "scores": view.scores,
        "rack_sizes": view.rack_sizes,
        "bag_size": view.bag_size,
        "stalled": view.stalled,
        "unseen": view.unseen,
        "history": [turn._asdict() for turn in view.history],
        "refusal": view.refusal,
        "time_left": _finite(view.time_left),
        "game_time_left": list(map(_finite, view.game_time_left)),
        "increment": view.increment,
    }


def _finite(seconds: float) -> float | None:
    return None if math.isinf(seconds) else seconds
