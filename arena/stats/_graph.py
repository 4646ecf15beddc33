"""Which bots are linked by games. `links[a, b]` is true for a step from a to b."""

import numpy as np

from arena.stats._intervals import Flags, Integers


def reachable(links: Flags, start: int) -> Flags:
    """Mark `start` and all that a chain of steps leads to from it."""
    seen = np.arange(len(links)) == start
    frontier = seen.copy()
    while frontier.any():
        frontier = links[frontier].any(axis=0) & ~seen
        seen |= frontier
    return np.asarray(seen)


def groups(links: Flags) -> Integers:
    """Label each bot with the lowest-numbered bot of its group. Links must run both ways."""
    labels = np.full(len(links), -1)
    for bot in range(len(links)):
        if labels[bot] < 0:
            labels[reachable(links, bot)] = bot
    return labels
