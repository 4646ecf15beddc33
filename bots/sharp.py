from bots.static import StaticBot
from engine import View


class Sharp(StaticBot):
    """Takes the highest score."""

    def _leaves(self, view: View) -> None:
        """None, whatever a subclass keeps under the name `leaves`."""
