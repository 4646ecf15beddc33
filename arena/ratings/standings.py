"""What rating a run gives."""

from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from arena.stats import Estimate


@dataclass(frozen=True, slots=True)
class Rating:
    """One bot's line of the standings."""

    name: str
    elo: float
    """On the anchors' scale or, for a bot not connected to them, above the best of its group."""
    low: float | None
    """The 95% interval's lower end, or None where the games set no limit."""
    high: float | None
    """Its upper end, likewise."""
    bound: bool
    """Whether an end is None. Then `elo` rests on the prior and is no measurement."""
    games: int
    win_rate: float
    """The share of first places, with ties split."""
    mean_score: float | None
    """Over the deals with no forfeit, like the next two. None when there are none."""
    mean_spread: float | None
    """The bot's score less the mean of its opponents'."""
    bingos_per_game: float | None
    seconds_per_move: float | None
    faults: int
    forfeits: int

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.elo, self.low, self.high)


@dataclass(frozen=True, slots=True)
class HeadToHead:
    """The games in which two bots met, from the side of the one that ranks higher."""

    first: str
    second: str
    games: int
    wins: int
    """The games in which `first` finished ahead of `second`."""
    ties: int
    losses: int
    elo: Estimate
    """From these games alone."""
    win_rate: Estimate
    """A tie counts as half a win."""
    spread: Estimate | None
    """The mean lead in points. None when every deal had a forfeit."""
    p_stronger: float
    """The chance that `first` is the stronger."""
    settled: bool
    """Whether the interval leaves out 0 Elo."""
    games_to_settle: int | None
    """How many more games would settle it if the win rate held. None at exactly 50%."""


@dataclass(frozen=True, slots=True)
class Adjustment:
    """What taking out the luck did."""

    plain: "Standings"
    factor: float | None
    """How many plain games each adjusted one is worth. None if no result was adjusted."""
    spread_factor: float | None
    plain_pairs: int
    """The pairs of bots left as they were, for too few deals or too few wins on one side."""
    luck_share: float
    """The share of the games' squared margins that the measured luck accounts for."""
    skill_share: float
    """The share that the bots' mean margins over each other do."""


@dataclass(frozen=True, slots=True)
class Standings:
    """The ratings of a table of games. The defaults are those of a run with no game yet."""

    games: int = 0
    deals: int = 0
    positions: int = 0
    """How many start positions the deals had. With any, the intervals rest on these."""
    anchor: str | None = None
    """The first of `anchors`."""
    anchors: dict[str, float] = field(default_factory=dict)
    """The bots whose ratings are fixed."""
    places: dict[str, tuple[int, int]] = field(default_factory=dict)
    """If they were asked for: the best and the worst place that each bot could have, from 1."""
    ratings: list[Rating] = field(default_factory=list)
    """Best first, with any bots that are not connected to the anchor last, group by group."""
    head_to_head: list[HeadToHead] = field(default_factory=list)
    first_move: Estimate | None = None
    """What moving first is worth, in Elo."""
    variance_removed: float | None = None
    """The share of the results' variance that replaying each deal took out."""
    unconnected: list[list[str]] = field(default_factory=list)
    """The groups of bots that no chain of games links to the anchor."""
    unplayed: list[str] = field(default_factory=list)
    """The bots that have no game, and so no rating."""
    unscored_games: int = 0
    """The games left out of the averages because of a forfeit on their deal."""
    luck: Adjustment | None = None
    """Set if the figures have the luck taken out."""

    @property
    def is_relative(self) -> bool:
        """Whether the ratings are leads over one bot."""
        return list(self.anchors.values()) == [0]

    @property
    def faults(self) -> dict[str, int]:
        """Every bot's count of faults."""
        counts = {rating.name: rating.faults for rating in self.ratings}
        return counts | dict.fromkeys(self.unplayed, 0)

    def to_json(self) -> dict[str, Any]:
        """Every field, and `faults`, as plain values."""
        found = asdict(replace(self, luck=None)) | {"faults": self.faults}
        del found["luck"]
        found["places"] = {name: list(ends) for name, ends in self.places.items()}
        for key in ("positions", "places"):
            if not found[key]:
                del found[key]
        if self.luck:
            figures = {each.name: getattr(self.luck, each.name) for each in fields(self.luck)}
            found["luck"] = figures | {"plain": self.luck.plain.to_json()}
        return found
