"""Ray's rules for fitting workers on nodes. An actor that does not fit would wait for ever."""

import math
from collections.abc import Iterable, Mapping

Amounts = Mapping[str, float]

A_CORE = {"CPU": 1.0}
_PARTS = 10_000  # Ray counts in ten-thousandths
# Each of these is a device of its own, and a fraction must fit into one of them.
_DEVICES = {"GPU", "TPU", "NPU", "HPU", "MLU", "RBLN", "FURIOSA", "TTNPU", "MBLT", "neuron_cores"}


def needs_of(resources: Amounts) -> dict[str, float]:
    """What to ask for. Ray shares out only a single unit in fractions."""
    exact = {name: round(amount * _PARTS) / _PARTS for name, amount in resources.items()}
    return A_CORE | {name: n if n < 1 else math.ceil(n) for name, n in exact.items()}


def cores_of(resources: Amounts) -> int:
    """How many a worker keeps busy."""
    return math.ceil(needs_of(resources)["CPU"])


def room_for(needs: Amounts, nodes: Iterable[Amounts]) -> int:
    """How many such workers the nodes could hold."""
    return sum(
        min(_fits(name, n, node.get(name, 0)) for name, n in needs.items()) for node in nodes
    )


def _fits(name: str, need: float, offered: float) -> int:
    if name in _DEVICES and need < 1:
        return int(offered) * (_PARTS // round(need * _PARTS))
    return round(offered * _PARTS) // round(need * _PARTS)
