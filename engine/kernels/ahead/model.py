"""What has been learnt about a rule set, and the chance of winning that follows from it.

A seat's **standing** is a weighted sum of its score, what it holds and its place in the order of
play, with weights for each size of the bag. Its chance is its share of exp(standing).

Floats here meet only the four operations, which round alike on every machine.
"""

import numpy as np

from engine.kernels.ahead.network import NETWORK_ROWS
from engine.kernels.ahead.pool import TILES
from engine.kernels.jit import entry, inlined, kernel
from engine.kernels.layout import INT, Array, Record, array_of
from engine.kernels.vectors import WIDTH
from engine.limits import MAX_PLAYERS, MAX_TILES, RACK_SIZE

PER_POINT, PER_HELD, BY_ORDER = range(3)  # the columns of `wins`; the last has one for each seat

BAG_STEPS = 17  # up to here, each size of the bag has a worth of its own
PHASES = NO_BAG, EMPTIED, LAST_RACK, LATE, EARLY = range(5)
OPENINGS = 17  # the kinds of opening that `openings.py` counts

KEPT, LANES, HOOKS, SPOTS, PER_LETTER = 0, 3, 9, 12, 14  # where each part of a letter's row starts

# What `features.py` and `closing.py` say of a move.
# Letters come last, so a short alphabet leaves zeros at the end.
FEATURES = np.dtype(
    [
        ("bag_left", "f8", BAG_STEPS),
        ("leave", "f8", len(PHASES)),
        ("tiles_kept", "f8", (len(PHASES), RACK_SIZE + 1)),
        ("draw", "f8", (len(PHASES), 3)),
        ("going_out", "f8", (RACK_SIZE + 1, 7)),  # by the tiles that the others hold
        ("follow_up", "f8", (len(PHASES), 2)),
        ("exchange", "f8", (4, 2, 3, 8)),  # by doubt, an empty bag and who plays out
        ("replies", "f8", (5, 2, WIDTH)),  # by factor, scale and band
        ("openings", "f8", (4, 2, OPENINGS)),
        ("letters", "f8", (TILES, PER_LETTER)),
    ]
)
FEATURE_COUNT = FEATURES.itemsize // 8

MODEL = np.dtype(
    [
        ("network", "f4", (NETWORK_ROWS, WIDTH)),
        ("wins", "f8", (MAX_TILES + 1, BY_ORDER + MAX_PLAYERS)),
        ("usual_leave", "f8"),
        ("per_final_point", "f8"),  # for a game that was played out without proof
        ("weights", "f8", FEATURE_COUNT),  # points
        ("shares", "f8", TILES),  # of the whole set
        ("mean_tile", "f8"),  # and its points
        ("singles", "f8", TILES),  # a tile's value as a leave
        ("pairs", "f8", (TILES, TILES)),  # and what two add to that
    ]
)
MODELS = array_of(MODEL)

# What a seat holds is the value of its leave or, once the bag is empty, its number of tiles.
SEAT = np.dtype([("score", "f8"), ("held", "f8"), ("standing", "f8")])


@inlined
def _exp(power: float) -> float:
    small = min(max(power, -40.0), 40.0) / 256
    result = 1 + small + small * small / 2
    for _ in range(8):
        result *= result
    return result


@inlined
def chance_ahead(seats: Array, seat: int, other: int) -> float:
    """After a `prospect` or a `final_prospect`, one seat's chance of finishing ahead of another."""
    return 1 / (1 + _exp(seats[other].standing - seats[seat].standing))


@kernel
def _prospect(seats: Array, players: int, seat: int, per_point: float) -> tuple[float, float]:
    total, best = 0.0, -1e30
    for other in range(players):
        total += _exp(seats[other].standing - seats[seat].standing)
        if other != seat:
            best = max(best, seats[other].standing)
    return 1 / total, (seats[seat].standing - best) / per_point


@kernel
def prospect(
    model: Record, seats: Array, players: int, seat: int, mover: int, bag: int
) -> tuple[float, float]:
    """A seat's chance of winning, and its expected lead over the best other."""
    weights = model.wins[bag]
    for each in range(players):
        own = seats[each]
        own.standing = weights[PER_POINT] * own.score + weights[PER_HELD] * own.held
        own.standing += weights[BY_ORDER + (each + players - mover) % players]
    return _prospect(seats, players, seat, weights[PER_POINT])


@kernel
def final_prospect(
    model: Record, seats: Array, players: int, seat: int, is_sure: bool
) -> tuple[float, float]:
    """The same, from final scores."""
    per_point = 64.0 if is_sure else model.per_final_point
    for each in range(players):
        seats[each].standing = per_point * seats[each].score
    return _prospect(seats, players, seat, per_point)


@entry(MODELS, array_of(SEAT), INT)
def chance_of_lead(models: Array, seats: Array, lead: int) -> float:
    """With two seats, the chance that goes with a final lead which was found without proof."""
    seats[0].score, seats[1].score = lead, 0
    return final_prospect(models[0], seats, 2, 0, False)[0]
