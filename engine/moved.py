"""Opening what the first release pickled: games, and the notebook bots that runs keep.

A pickle names the module of each class, and those have since moved into rooms. The three that
became rooms themselves export their old classes.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_HOMES = {
    "engine.evaluation": "engine.lookahead.evaluation",
    "engine.hidden": "engine.lookahead.hidden",
    "engine.leave_file": "engine.leaves.leave_file",
    "engine.lexicon": "engine.rules.lexicon",
    "engine.move": "engine.game.move",
    "engine.plays": "engine.game.plays",
    "engine.position": "engine.game.position",
    "engine.record": "engine.game.record",
    "engine.simulation": "engine.lookahead.simulation",
    "engine.solving": "engine.lookahead.endgame",
}


class MovedModules:
    """An import finder and loader, for the end of `sys.meta_path`."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _HOMES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(_HOMES[module.__name__])
