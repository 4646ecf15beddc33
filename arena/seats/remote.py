"""A Python bot in a process of its own, which is told only what its seats may know.

Calls go to it pickled. Its answers come back as JSON and are checked, since it may be anyone's.
`sitter.py` is the other end.
"""

import pickle
from collections.abc import Callable, Sequence
from itertools import count
from math import inf
from typing import Any, NamedTuple

import engine
from arena.seats import chance
from arena.seats.child import HOOK_SECONDS, MAX_LINE, Child, Garbled, ProcessLost, hang_seconds
from arena.seats.remarks import FailedAway
from bots import Bot
from engine import IllegalMove, InputError, Lexicon, News, Result, Rules, Teller, View

MAX_BATCH = 4096
_LONGEST_TEXT = 9000


class NoRoom(ProcessLost):
    """The bot cannot be made once more. The instances that it has play on."""


class Ask(NamedTuple):
    seat: "RemoteSeat"
    news: News


class Remote:
    def __init__(self, child: Child, game: tuple[Rules, Lexicon, int], hello: object) -> None:
        """`game` ends with the number of seats."""
        self.child, self._game, self._numbers = child, game, count()
        self.batch, self.hooks = 1, list[object]()
        child.send(pickle.dumps(hello))

    def seat(self) -> "RemoteSeat":
        """For one game at a time. It has an instance of its own, unless the bot takes batches."""
        number = next(self._numbers)
        if self.batch == 1:
            match self._call(self.child.start_up_seconds, "build", number, chance.latest):
                case {"batch": int(batch), "hooks": list(hooks)} if 0 < batch <= MAX_BATCH:
                    self.batch, self.hooks = batch, hooks
                case answer if number:  # it may be that only one can live in a process
                    raise NoRoom(f"a further instance {_text(answer.get('problem'))}")
                case answer:
                    self.child.close()
                    raise InputError(_text(answer.get("problem")))
        return RemoteSeat(self, number)

    def hook(self, name: str, seat: int, argument: object) -> None:
        if "failure" in (answer := self._call(HOOK_SECONDS, name, seat, argument, chance.latest)):
            raise FailedAway(_text(answer["failure"]))

    def choose(self, asks: Sequence[Ask]) -> list[Any]:
        """What it answers to each, yet to be `understood`."""
        seconds = min(hang_seconds(ask.news.seconds, ask.news.clocks) for ask in asks)
        asked = [(seat.number, seat.seed, *news) for seat, news in asks]
        answers = self._call(seconds, "choose", asked, lines=len(asks)).get("answers")
        if not isinstance(answers, list) or len(answers) != len(asks):
            raise self.child.end("its process sent what Arena did not ask for")
        return answers

    def understood(self, answer: object, view: View) -> Any:
        match answer:
            case {"failure": reason}:
                raise FailedAway(_text(reason))
            case {"refusal": reason}:
                raise Garbled(_text(reason)[:300])
            case {"move": move, "notes": dict(notes)}:
                view.note(**notes)
                answer = move
        try:
            return engine.received(answer, self._game[0])
        except IllegalMove as refusal:
            raise Garbled(str(refusal)) from None

    def _call(self, seconds: float, *message: object, lines: int = 1) -> dict[str, Any]:
        self.child.expect(seconds)
        self.child.send(pickle.dumps(message))
        try:
            while "wants" in (answer := self.child.receive(MAX_LINE * lines)):
                wanted = engine.Wanted(*self._game[:2], self._game[2] * bool(answer["wants"]))
                engine.usual_file(wanted)
                self.child.send(
                    pickle.dumps(wanted.path.read_bytes() if wanted.path.exists() else b"")
                )
        except Garbled:
            raise self.child.end("its process sent what Arena did not ask for") from None
        return answer


class RemoteSeat(Bot):
    """Stands for the bot on the referee's side."""

    searched_ns = 0  # it searches in its own process

    def __init__(self, remote: Remote, number: int) -> None:
        self.remote, self.child, self.number, self.batch = (
            remote,
            remote.child,
            number,
            remote.batch,
        )
        self.wait_for: Callable[[Ask], Any] = lambda ask: remote.choose([ask])[0]
        self.seed, self._teller = 0, Teller()

    def game_start(self, view: View) -> None:
        self.seed = chance.latest
        if "game_start" in self.remote.hooks:
            self.remote.hook("game_start", self.number, self._teller.news(view, inf))

    def choose(self, view: View) -> Any:
        ask = Ask(self, self._teller.news(view, view.time_left))
        return self.remote.understood(self.wait_for(ask), view)

    def game_over(self, result: Result) -> None:
        if "game_over" in self.remote.hooks:
            self.remote.hook("game_over", self.number, result)


def _text(value: object) -> str:
    return str(value)[:_LONGEST_TEXT].encode(errors="replace").decode()
