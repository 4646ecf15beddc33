from arena import Bot, Move, View


class Sprinter(Bot):
    """Of the best plays, makes the one that uses the most tiles."""

    def choose(self, view: View) -> Move | str:
        if not (plays := view.top(5)):
            return self.swap_or_pass(view)
        return max(plays, key=lambda play: len(play.placements))
