"""Bradley–Terry ratings with seat terms, and intervals clustered on the deal.

The log-odds that one seat finishes ahead of another is the difference of their bots' ratings
plus the difference of the seats' own terms. The likelihood takes finishes as independent, which
leaves the estimates consistent when they are not. The intervals assume only that deals are.

A *cell* is one bot in one seat against one bot in a later seat. Its finishes share a probability,
so the fit runs on the cells' totals, however many games there are.
"""

import math
from collections.abc import Mapping

import numpy as np
from scipy.sparse.csgraph import connected_components, shortest_path
from scipy.special import expit, log_expit

from arena.stats.finishes import Block, Finishes
from arena.stats.intervals import (
    ELO_PER_LOG_ODDS,
    FEW_WINS,
    PRIOR_GAMES,
    Estimate,
    Flags,
    Floats,
    Integers,
    Z,
    assumed_design_effect,
    exact_share,
    small_sample_factor,
)

# A cell's log-odds is earlier bot - later bot + earlier seat - later seat.
_SIGNS = np.array([1.0, -1.0, 1.0, -1.0])
_MAX_STEPS = 200
# A bound further than this from its estimate (some 3,500 Elo) says nothing.
_MAX_REACH = 20.0
_PLAIN_LEAD = 3  # times the reach of its normal interval
_WIDE_GAP = 1.0  # in log-odds
_EXACT_PAIRS = 1000


class BradleyTerry:
    """The maximum-likelihood fit to at least one game. Parameters are the bots, then the seats.

    `seat_doubt` is the standard deviation, in Elo, of a normal prior on the seat terms. The bots
    in `fixed` keep those ratings, and the others are fitted around them.
    """

    def __init__(
        self,
        finishes: Finishes,
        prior_games: float = PRIOR_GAMES,
        seat_doubt: float = math.inf,
        fixed: Mapping[int, float] | None = None,
    ) -> None:
        self._finishes, self._fixed = finishes, list(fixed or ())
        self._size = finishes.bot_count + finishes.seats
        self._precision = np.zeros(self._size)
        self._precision[finishes.bot_count :] = (ELO_PER_LOG_ODDS / seat_doubt) ** 2
        self._shape = (len(finishes.earlier_seat), finishes.bot_count, finishes.bot_count)
        played, points, pair_deals = self._tally()

        met = (played.sum(axis=0) + played.sum(axis=0).T) > 0
        linked = met.copy()
        linked[np.ix_(self._fixed, self._fixed)] = True
        labels = connected_components(linked)[1]
        self.groups: Integers = np.unique(labels, return_index=True)[1][labels]
        """For each bot, the lowest-numbered bot that games or fixed ratings connect it to."""
        self._took_points = (points.sum(axis=0) + (played - points).sum(axis=0).T) > 0
        opening = finishes.earlier_seat == 0
        self._opener_won = bool(points[opening].any())
        self._opener_lost = bool((played - points)[opening].any())

        # The prior's draws go to every seating of two bots that met, so they hold the seat terms
        # too. A bot's are shared among its opponents, so a large field is not pulled together.
        self._cells = np.nonzero(np.broadcast_to(met, self._shape))
        seating, earlier, later = self._cells
        share = 1 / np.maximum(met.sum(axis=0), 1)
        drawn = prior_games * (share[earlier] + share[later]) / (4 * self._shape[0])
        self._played = played[self._cells] + drawn
        self._points = points[self._cells] + drawn / 2
        pairs, self._pair = np.unique(finishes.pair_of(earlier, later), return_inverse=True)
        self._deals, self._own_deals = pair_deals[:, pairs]
        seats = finishes.bot_count + np.stack([finishes.earlier_seat, finishes.later_seat])
        self._terms = np.column_stack([earlier, later, *seats[:, seating]])
        # Only differences count, so one bot of each group and one seat stay at zero.
        zeros = np.setdiff1d(self.groups, self.groups[self._fixed])
        free = np.setdiff1d(np.arange(self._size), [*zeros, *self._fixed, finishes.bot_count])
        self._free = np.ix_(free, free)

        start = np.zeros(self._size)
        if fixed:
            elos = np.array(list(fixed.values()))
            start[self._fixed] = (elos - elos.mean()) / ELO_PER_LOG_ODDS
        self._parameters = self._maximise(start)
        self._chance: Floats = expit(self._log_odds(self._parameters))
        self._weight = self._played * self._chance * (1 - self._chance)
        self._covariance = self._inverse_information(self._weight)
        self._deal_scatter = self._scatter()

    def against(self, anchor: int) -> list[Estimate]:
        """Each bot's Elo above `anchor`.

        A bot is bounded below only if a chain of wins or ties leads from it to the anchor, and
        above only if one leads back. Outside the anchor's group the values mean something only
        as differences within a group.
        """
        rigid = self._fixed if anchor in self._fixed else [anchor]
        has_low, has_high = (
            np.isfinite(shortest_path(np.ascontiguousarray(links), indices=rigid)).any(axis=0)
            for links in (self._took_points.T, self._took_points)
        )
        unit = np.eye(self._size)
        return [
            Estimate.exactly(
                ELO_PER_LOG_ODDS * float(self._parameters[bot] - self._parameters[anchor])
            )
            if bot in rigid
            else self._estimate(unit[bot] - unit[anchor], has_low[bot], has_high[bot])
            for bot in range(self._finishes.bot_count)
        ]

    def clearly_ahead(self) -> Flags:
        """For each two bots, whether the interval of the first's lead lies above 0.

        A normal interval decides the plain cases. The others get the published one, which allows
        for few deals and lopsided records. Any too many to work out stay in doubt.
        """
        bots = self._finishes.bot_count
        lead = self._parameters[:bots, None] - self._parameters[:bots]
        variance = np.zeros(lead.shape)
        for covariance in (
            self._covariance,
            self._covariance @ self._deal_scatter @ self._covariance,
        ):
            own = np.diag(covariance)[:bots]
            variance = np.maximum(variance, own[:, None] + own - 2 * covariance[:bots, :bots])
        connected, reach = self.groups[:, None] == self.groups, Z * np.sqrt(variance) + 1e-9
        ahead = connected & (lead > _PLAIN_LEAD * reach)
        doubts = np.argwhere(connected & ~ahead & (lead > np.minimum(reach, _WIDE_GAP)))
        chained, unit = np.isfinite(shortest_path(self._took_points)), np.eye(self._size)
        for one, other in doubts[np.argsort(-lead[*doubts.T], kind="stable")][:_EXACT_PAIRS]:
            if chained[one, other]:
                ahead[one, other] = lead[one, other] > self._reach(unit[one] - unit[other])[0]
        return np.asarray(ahead)

    def first_move(self) -> Estimate:
        """The Elo that the first seat is worth, over the mean of the other seats."""
        bots, seats = self._finishes.bot_count, self._finishes.seats
        contrast = np.concatenate([np.zeros(bots), [1.0], np.full(seats - 1, -1 / (seats - 1))])
        return self._estimate(contrast, self._opener_won, self._opener_lost)

    def _tally(self) -> tuple[Floats, Floats, Floats]:
        """Finishes and points by cell. And for each two bots, the number of deals on which they
        met, and of those that no other table had."""
        cells, pairs = math.prod(self._shape), self._finishes.bot_count**2
        played, points, pair_deals = np.zeros(cells), np.zeros(cells), np.zeros((2, pairs))
        for block in self._finishes.blocks():
            cell = self._cell_of(block)
            played += np.bincount(cell, minlength=cells)
            points += np.bincount(cell, block.points.ravel(), cells)
            pair = self._finishes.pair_of(block.earlier, block.later)
            meetings = np.sort(block.deal * pairs + pair, axis=None)
            distinct = meetings[np.diff(meetings, prepend=-1) != 0]
            deal, pair = np.divmod(distinct, pairs)
            is_own = np.bincount(deal)[deal] <= self._shape[0]
            pair_deals += [np.bincount(each, minlength=pairs) for each in (pair, pair[is_own])]
        return played.reshape(self._shape), points.reshape(self._shape), pair_deals

    def _cell_of(self, block: Block) -> Integers:
        seating = np.arange(self._shape[0])
        return np.ravel_multi_index((seating, block.earlier, block.later), self._shape).ravel()

    def _log_odds(self, parameters: Floats) -> Floats:
        return np.asarray(parameters[self._terms] @ _SIGNS)

    def _log_likelihood(self, parameters: Floats) -> float:
        odds = self._log_odds(parameters)
        lost = self._played - self._points
        penalty = self._precision @ parameters**2 / 2
        return float(self._points @ log_expit(odds) + lost @ log_expit(-odds) - penalty)

    def _inverse_information(self, weight: Floats) -> Floats:
        """The parameters' covariance if finishes were independent."""
        entries = self._terms[:, :, None] * self._size + self._terms[:, None, :]
        values = weight[:, None, None] * np.outer(_SIGNS, _SIGNS)
        information = np.bincount(entries.ravel(), values.ravel(), self._size**2)
        inverse = np.zeros((self._size, self._size))
        curvature = information.reshape(inverse.shape) + np.diag(self._precision)
        inverse[self._free] = np.linalg.inv(curvature[self._free])
        return inverse

    def _maximise(self, parameters: Floats) -> Floats:
        """Newton's method with step halving. The likelihood is concave, so it has one peak."""
        height = self._log_likelihood(parameters)
        for _ in range(_MAX_STEPS):
            chance = expit(self._log_odds(parameters))
            surplus = np.outer(self._points - self._played * chance, _SIGNS)
            pull = np.bincount(self._terms.ravel(), surplus.ravel(), self._size)
            slope = pull - self._precision * parameters
            step = self._inverse_information(self._played * chance * (1 - chance)) @ slope
            longest = np.abs(step).max()
            if longest < 1e-6:
                return parameters + step
            step *= min(1.0, 3 / longest)  # a longer one can land where the curvature underflows
            floor = height - 1e-12 * abs(height)
            while (height := self._log_likelihood(parameters + step)) < floor:
                step /= 2
            parameters += step
        raise ArithmeticError("the ratings did not converge")

    def _scatter(self) -> Floats:
        """The middle of the sandwich: each deal's slope of the likelihood, squared and summed."""
        row_of = np.zeros(self._shape, np.int64)
        row_of[self._cells] = np.arange(len(self._terms))
        scatter = np.zeros((self._size, self._size))
        for block in self._finishes.blocks():
            row = row_of.ravel()[self._cell_of(block)]
            surplus = np.outer(block.points.ravel() - self._chance[row], _SIGNS)
            entries = block.deal.reshape(-1, 1) * self._size + self._terms[row]
            length = (block.deal[-1, 0] + 1) * self._size
            slopes = np.bincount(entries.ravel(), surplus.ravel(), length).reshape(-1, self._size)
            scatter += slopes.T @ slopes
        return scatter

    def _estimate(self, contrast: Floats, has_low: bool, has_high: bool) -> Estimate:
        value = float(contrast @ self._parameters)
        below, above = self._reach(contrast) if has_low or has_high else (math.inf, math.inf)
        return Estimate(
            ELO_PER_LOG_ODDS * value,
            ELO_PER_LOG_ODDS * (value - below) if has_low and below < _MAX_REACH else None,
            ELO_PER_LOG_ODDS * (value + above) if has_high and above < _MAX_REACH else None,
        )

    def _deals_behind(self, parts: Floats) -> float:
        """How many deals of equal weight a variance with these parts, by cell, rests on.

        It is Satterthwaite's count: the squared sum of the deals' parts over the sum of their
        squares. So a late entrant has fewer than the run, and tables with their own deals add up.
        """
        a_deal = np.bincount(self._pair, parts) / self._deals
        if_all_shared = parts.sum() * a_deal.sum()
        shared = self._deals - self._own_deals
        squares = (a_deal @ shared) * a_deal[shared > 0].sum()
        squares += self._shape[0] * (a_deal**2 @ self._own_deals)
        return float(parts.sum() ** 2 / min(if_all_shared, squares))

    def _reach(self, contrast: Floats) -> tuple[float, float]:
        """How far the interval of a contrast of the parameters runs below and above it.

        The evidence is likened to one direct match with the same information and skew. If both
        sides of that match have enough wins, the interval is the sandwich's. Otherwise it is the
        match's exact binomial one, with its games discounted for correlation.
        """
        direction = self._covariance @ contrast
        influence = self._log_odds(direction)  # of one more point in each cell
        parts = self._weight * influence**2
        variance = float(parts.sum())
        if (deals := self._deals_behind(parts)) < 2 - 1e-9:
            return math.inf, math.inf
        clustered = max(float(direction @ self._deal_scatter @ direction), 0.0)
        clustered *= small_sample_factor(deals) ** 2

        skew = float(parts @ (influence * (2 * self._chance - 1))) / variance**2
        skew = min(max(skew, -1 + 1e-6), 1 - 1e-6)
        wins, losses = 2 / variance / (1 - skew), 2 / variance / (1 + skew)
        if min(wins, losses) >= FEW_WINS:
            # Bots that have hardly differed yet may still do so: allow for Z² decisive deals.
            reach = max(Z * math.sqrt(clustered), Z**2 * variance)
            return reach, reach

        measured = min(clustered / variance, (wins + losses) / deals)
        assumed = assumed_design_effect(min(wins, losses), 2 * (self._finishes.seats - 1))
        discount = max(measured, assumed)
        wins, losses = wins / discount, losses / discount
        return _exact_reach(wins, losses), _exact_reach(losses, wins)


def _exact_reach(wins: float, losses: float) -> float:
    """How far the exact interval of a match's log-odds runs below its estimate."""
    low, _ = exact_share(wins, losses)
    return math.log(wins / losses) - math.log(low / (1 - low)) if low > 0 else math.inf
