"""What a run is: the content of its `manifest.json`."""

import json
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    field_serializer,
    model_validator,
)

from arena.entrants import Entry
from arena.errors import RunError
from arena.plan.formats import FORMATS, Format, SprtBounds
from arena.plan.rounds import Rounds
from arena.plan.schedule import Schedule
from arena.plan.upgrading import entry_of
from engine import InputError
from engine.files import first_fault, one_of

FORMAT_VERSION = 3
MANIFEST = "manifest.json"

_ENTRY = TypeAdapter(Entry)
_NOT_STORED = {"kept_in", "kept_as", "edited", "alone", "hidden"}

Number = int | float  # whichever was written


class _Stored(BaseModel):
    """No key that decides the games has a default, so a missing one is never made up."""

    model_config = ConfigDict(strict=True, extra="allow", defer_build=True)

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_unset=True)


class BotSettings(_Stored):
    name: str
    use: str = ""
    command: list[str] = Field(default_factory=list)
    params: dict[str, Any]
    files: list[str]
    vocabulary: str = ""
    resources: dict[str, float] = Field(default_factory=dict)
    move_time: Number | None
    game_time: Number | None = None
    increment: Number = 0
    overtime: dict[str, Number] | None = None

    @classmethod
    def of(cls, entry: Entry) -> Self:
        made_of = {"use": entry.use} if entry.use else {"command": list(entry.command)}
        rest: dict[str, Any] = {
            "params": entry.params,
            "files": [] if entry.borrowed else list(entry.listed),
            "move_time": entry.move_time,
        }
        if entry.clock:
            rest |= entry.clock.as_keys()
        if entry.resources:
            rest["resources"] = dict(entry.resources)
        if entry.vocabulary and not entry.borrowed:
            rest["vocabulary"] = entry.vocabulary
        return cls.model_validate({"name": entry.name, **made_of, **rest})


class Place(NamedTuple):
    """Where games are played."""

    backend: str
    workers: int | None = None
    address: str | None = None


class Settings(_Stored):
    """A config with every default filled in and every sweep expanded. It is itself a config."""

    name: str
    rules: str
    lexicon: str
    positions: str = ""
    seed: int
    format: Annotated[str, one_of(FORMATS)]
    games: int
    find: Annotated[str, one_of(["order", "best"])] = "order"
    deals: Annotated[str, one_of(["shared", "fresh"])] = "shared"
    contest: bool = False
    anchors: dict[str, Number] = Field(default_factory=dict)
    players: Annotated[int, Field(ge=2)]
    move_time: Number | None
    bots: list[BotSettings]
    candidates: list[str]
    sprt: SprtBounds | None
    luck: bool | dict[Literal["effort"], int] = False
    check: Number
    memory_mb: int | None
    backend: str
    workers: int | None
    address: str | None

    @field_serializer("sprt")
    def _whole_test(self, sprt: SprtBounds | None) -> dict[str, Any] | None:
        return dict(sprt) if sprt else None

    @property
    def luck_effort(self) -> int | None:
        return self.luck.get("effort") if isinstance(self.luck, dict) else None

    @property
    def place(self) -> Place:
        return Place(self.backend, self.workers, self.address)

    @property
    def shares_deals(self) -> bool:
        """Whether no table has deals of its own."""
        kind = FORMATS[self.format]
        return kind.has_one_table or not (self.deals == "fresh" or self.contest or kind.has_rounds)

    def bot(self, name: str) -> BotSettings:
        return next(bot for bot in self.bots if bot.name == name)

    def tournament(self) -> Format:
        names = [bot.name for bot in self.bots]
        return FORMATS[self.format](names, self.players, self.candidates, self.sprt)


class WordList(_Stored):
    name: str
    hash: str
    words: int


class Played(_Stored):
    """Totals over the times that the run has been played."""

    games: int = 0
    seconds: Number = 0  # from the first worker being ready
    checked: int = 0
    restarts: int = 0

    def __add__(self, other: "Played") -> "Played":
        return Played(**{k: getattr(self, k) + getattr(other, k) for k in Played.model_fields})


class Test(_Stored):
    """What `arena test` played a run for."""

    bot: str
    version: int
    against: int | None
    # These come with the end of the run.
    verdict: str = ""
    best: int = 0  # the version to beat from then on
    ended: str = ""

    @property
    def name(self) -> str:
        return f"{self.bot} v{self.version}"


def _entry(value: object) -> object:
    return value if isinstance(value, Entry) else _ENTRY.validate_json(json.dumps(value))


class Manifest(_Stored):
    format_version: int
    created: str = ""
    config: Settings
    folder: str  # the config's, from the run's, so that a project can be moved with its runs
    original_folder: str
    rules: dict[str, Any]
    rules_hash: str
    lexicon: WordList
    positions_hash: str = ""
    fingerprints: dict[str, str]  # as in the games' ids
    entries: dict[str, Annotated[Entry, BeforeValidator(_entry)]] = Field(default_factory=dict)
    test: Test | None = None
    rounds: Rounds = Field(default_factory=lambda: Rounds())
    set_aside: dict[str, str] = Field(default_factory=dict)  # a contest's entries, and why
    swept: bool = False
    versions: dict[str, str] = Field(default_factory=dict)
    played: Played = Field(default_factory=lambda: Played())

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        (tournament := self.config.tournament()).check()
        is_whole = self.config.contest or not self.withdrawn
        if not (
            is_whole and {*self.fingerprints} >= {*tournament.bots} >= {*tournament.candidates}
        ):
            raise ValueError("its bots, candidates and fingerprints do not match")
        if not isinstance(self.rules.get("name"), str):
            raise ValueError('"rules.name" is missing')
        if self.format_version < FORMAT_VERSION:
            self._upgrade()
        if self.entries.keys() != self.fingerprints.keys():
            raise ValueError('its bots and its "entries" do not match')
        return self

    def _upgrade(self) -> None:
        old, extra = self.to_dict(), self.model_extra or {}
        try:
            self.entries = {bot["name"]: entry_of(old, bot) for bot in old["config"]["bots"]}
            self.fingerprints |= extra.pop("first_fingerprints", {})
        except (LookupError, TypeError, AttributeError):
            raise ValueError('"recipes" is malformed') from None
        extra.pop("recipes", None)
        self.format_version = FORMAT_VERSION

    @field_serializer("entries")
    def _stored_part(self, entries: dict[str, Entry]) -> dict[str, Any]:
        return {
            name: _ENTRY.dump_python(entry, mode="json", exclude=_NOT_STORED)
            for name, entry in entries.items()
        }

    @property
    def withdrawn(self) -> list[str]:
        """A contest's former entries, whose games are stored but not rated."""
        playing = {bot.name for bot in self.config.bots}
        return [name for name in self.fingerprints if name not in playing]

    @property
    def rules_name(self) -> str:
        return str(self.rules["name"])

    @property
    def game_hash(self) -> str:
        return f"{self.rules_hash} {self.lexicon.hash} {self.positions_hash}".rstrip()

    @property
    def games(self) -> int:
        """How many the run has once it is finished, at most."""
        tournament = self.config.tournament()
        tables = 1 if tournament.has_rounds else len(tournament.tables())
        return self._deals(tournament) * tables * tournament.rotations

    def _deals(self, tournament: Format) -> int:
        wanted = -(-self.config.games // tournament.rotations)
        if tournament.has_rounds:
            return self.rounds.budget_for(tournament.bots, wanted, self.config.find == "best")
        return wanted

    def schedule(self) -> Schedule:
        """Of an adaptive run, the rounds that have been chosen so far."""
        tournament, dealt = self.config.tournament(), None
        tables = tournament.tables()
        if tournament.has_rounds:
            counts = self.rounds.dealt(tournament.bots)
            dealt = {n: range(counts[table]) for n, table in enumerate(tables) if table in counts}
        return Schedule(
            seed=self.config.seed,
            deals=self._deals(tournament),
            rotations=tournament.rotations,
            tables=tables,
            fingerprints=self.fingerprints,
            game_hash=self.game_hash,
            shares_deals=self.config.shares_deals,
            replays=not self.config.contest,
            dealt=dealt,
        )

    def final_deals(self) -> list[int]:
        """The numbers of those on which the best bot is confirmed, if the run ends with that."""
        schedule, table = self.schedule(), tuple(self.rounds.finalists)
        deals = range(self.rounds.final_from, self.rounds.dealt(table).get(table, 0))
        games = product(deals, range(schedule.rotations))
        return sorted({schedule.deal_number(table, *game) for game in games})


def is_run(path: Path) -> bool:
    return (path / MANIFEST).is_file()


def read_manifest(run: Path) -> Manifest:
    path = run / MANIFEST
    if not is_run(run):
        problem = f"is not a run: it has no {MANIFEST}" if run.exists() else "does not exist"
        raise InputError(f"{run} {problem}. Give the folder that `arena run` printed.")
    try:
        content = json.loads(path.read_bytes())
        found = content.get("format_version") if isinstance(content, dict) else None
        if not isinstance(found, int) or found <= FORMAT_VERSION:
            return Manifest.model_validate(content)
    except (ValueError, RecursionError) as error:
        fault = first_fault(error) if isinstance(error, ValidationError) else f"not JSON ({error})"
        raise RunError(f"{path} is damaged: {fault}.") from None
    raise InputError(
        f"{run} has format version {found}, and this release of Arena reads up to "
        f"version {FORMAT_VERSION}. Upgrade Arena to open it."
    )
