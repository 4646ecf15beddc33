from arena import Bot, Move, View


class Hoarder(Bot):
    """Holds on to blanks and esses."""

    def choose(self, view: View) -> Move | str:
        plays = view.top(1, leaves={"?": 25, "S": 8} if view.bag_size else None)
        return plays[0] if plays else self.swap_or_pass(view)
