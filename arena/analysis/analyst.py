"""One move against the best that can be found from what its mover could see."""

from typing import NamedTuple

from bots import Budget, glance, think
from bots.endgame import Solution, solve
from engine import (
    Evaluation,
    Game,
    IllegalMove,
    Move,
    View,
    final_chance,
    hash_to_int,
    judged,
    kept_after,
    tiles_in,
)

PHASES = ("opening", "middle game", "pre-endgame", "endgame")
KINDS = (
    "missed bingo",
    "should have swapped",
    "wasted blank",
    "opened the board",
    "poor leave",
    "low score",
    "endgame order",
)

_OPENING_TILES = 14  # on the board
_ENDGAME_POSITIONS = 400  # for each search, unless the budget is larger
_FIELD = 8, 10  # how many plays are judged, within how many points
_PRIOR = 70  # samples that the evaluation counts as, in the middle of a game
# At the end of the bag: the least budget and samples, and the positions for each endgame there.
_LATE_BUDGET, _LATE_SAMPLES, _LATE_ENDGAME = 600, 12, 50
_PER_POINT = 0.0002  # of spread, in wins


class Grade(NamedTuple):
    phase: str
    kind: str | None  # None for the best move
    best: str
    loss: float  # in points
    win_loss: float
    win: float  # the mover's chance of winning, after the move
    exact: bool  # whether the loss is proven


class _Worth(NamedTuple):
    lead: float  # that is expected at the end, up to a constant for each position
    win: float
    exact: bool = False

    @property
    def merit(self) -> float:
        return self.win + _PER_POINT * self.lead


class Analyst:
    """With no `budget` it goes by the evaluation, and looks ahead only at the end of the bag."""

    def __init__(self, evaluation: Evaluation, budget: int) -> None:
        self._evaluation, self._budget = evaluation, budget
        self._replies: dict[str, Solution] = {}  # by CGP, since one of them is the next turn

    def grade(self, seen: View, move: Move) -> Grade:
        """`move` has its score, and need not be in the word list."""
        # A deal of its own, so that nothing hidden counts and the mover's dice are not used again.
        game = seen.sample(hash_to_int("analyst", seen.cgp()))
        if not _is_legal(game, move):
            worths = self._judged(game, move)
        elif not game.bag_size and game.players == 2:
            worths = self._searched(game, move)
        elif game.bag_size <= game.rules.rack_size or _may_stall(game):
            worths = self._played_out(game, move)
        else:
            worths = self._simulated(game, move) if self._budget else self._judged(game, move)
        # The move that was made is among those found, so it cannot beat the best of them.
        best = max([move, *worths], key=lambda each: worths[each].merit)
        mine, theirs = worths[move], worths[best]
        kind = None if best == move else self._kind(game, move, best)
        loss, win_loss = max(theirs.lead - mine.lead, 0), max(theirs.win - mine.win, 0)
        figures = round(loss, 3), round(win_loss, 4), round(mine.win, 4)
        return Grade(_phase(game), kind, str(best), *figures, mine.exact and theirs.exact)

    def _judged(self, game: Game, move: Move) -> dict[Move, _Worth]:
        found = judged(game, game.mover, *_FIELD, self._evaluation, also=move)
        return {each.move: _Worth(each.move.equity, each.chance) for each in found}

    def _simulated(self, game: Game, move: Move) -> dict[Move, _Worth]:
        """Champion's choice meets the move on other samples than chose it, so that its luck there
        is not charged. What is left of the noise is drawn toward the evaluation's verdict."""
        view = game.view()
        choice = think(view, self._evaluation, Budget(self._budget), thorough=True)[0].move
        samples = max(self._budget // (4 if choice != move else 16) // game.players, 1)
        found = view.simulate(dict.fromkeys([move, choice]), samples, evaluation=self._evaluation)
        made, rival, share = found[0], found[-1], _PRIOR / (_PRIOR + samples)
        own, other = (self._judged(game, each)[each] for each in (move, choice))
        lead = (1 - share) * (rival.spread - made.spread) + share * (other.lead - own.lead)
        win = (1 - share) * (rival.chance - made.chance) + share * (other.win - own.win)
        return {move: _Worth(0, made.chance), choice: _Worth(lead, made.chance + win)}

    def _played_out(self, game: Game, move: Move) -> dict[Move, _Worth]:
        """Near the end, where the evaluation knows least, rollouts alone decide.

        Their endgames are searched, or a setup would go unblocked. Those are dear, so samples are
        few, and a rival counts only as far as it is ahead by more than its standard error.
        """
        view, budget = game.view(), max(self._budget, _LATE_BUDGET)
        choice = think(view, self._evaluation, Budget(budget), thorough=True)[0].move
        moves = dict.fromkeys([move, choice, glance(view, self._evaluation)[0].move])
        samples = max(_LATE_SAMPLES, budget // (len(moves) * _LATE_ENDGAME))
        is_exhausted = game.players == 2 and game.bag_size == 1
        made, *rivals = view.simulate(
            moves,
            "all" if is_exhausted else samples,
            endgame=_LATE_ENDGAME * (len(moves) > 1),
            evaluation=self._evaluation,
        )
        worths = {move: _Worth(made.spread, made.chance)}
        for rival in rivals:
            gaps = rival.spreads - made.spreads, rival.chances - made.chances
            errors = [
                0 if is_exhausted else float(gap.std()) / (samples - 1) ** 0.5 for gap in gaps
            ]
            worths[rival.move] = _Worth(rival.spread - errors[0], rival.chance - errors[1])
        return worths

    def _equity(self, game: Game, move: Move) -> float:
        return move.score + self._evaluation.leaves.value(kept_after(move, game.rack))

    def _searched(self, game: Game, move: Move) -> dict[Move, _Worth]:
        budget = max(self._budget, _ENDGAME_POSITIONS)
        found = self._replies.get(game.cgp()) or solve(game, budget)
        self._replies.clear()
        best = found.line[0]
        if best == move or found.exact:
            theirs = self._outcome(game, _lead(game) + found.gain, found.exact)
        else:  # an estimate that was picked for being high flatters its move
            theirs = self._after(game, best, budget)
        return {best: theirs, move: theirs if best == move else self._after(game, move, budget)}

    def _after(self, game: Game, move: Move, budget: int) -> _Worth:
        (after := game.copy()).play(move)
        lead = after.scores[game.mover] - after.scores[1 - game.mover]
        if after.over:
            return self._outcome(game, lead, True)
        reply = self._replies[after.cgp()] = solve(after, budget)
        return self._outcome(game, lead - reply.gain, reply.exact)

    def _outcome(self, game: Game, lead: int, exact: bool) -> _Worth:
        if exact:
            return _Worth(lead, (lead > 0) + (lead == 0) / 2, exact)
        return _Worth(lead, final_chance(self._evaluation, game.rules, lead))

    def _kind(self, game: Game, move: Move, best: Move) -> str:
        size, in_play = game.rules.rack_size, bool(game.bag_size)
        fits = (
            len(best.placements) == size > len(move.placements),
            best.kind == "swap" != move.kind,
            in_play and move.used.count("?") > best.used.count("?"),
            in_play
            and move.kind == "play"
            and self._equity(game, move) >= self._equity(game, best),
            in_play and move.score >= best.score,
            in_play,
            True,
        )
        return KINDS[fits.index(True)]


def _is_legal(game: Game, move: Move) -> bool:
    try:
        game.copy().play(move)
    except IllegalMove:
        return False
    return True


def _may_stall(game: Game) -> bool:
    return game.stalled + game.players >= game.rules.stall_limit(game.players)


def _lead(game: Game) -> int:
    scores = list(game.scores)
    return scores.pop(game.mover) - max(scores)


def _phase(game: Game) -> str:
    held = game.bag_size + len(tiles_in("".join(game.racks)))
    if game.bag_size <= game.rules.rack_size:
        return "pre-endgame" if game.bag_size else "endgame"
    return "opening" if sum(game.rules.counts.values()) - held < _OPENING_TILES else "middle game"
