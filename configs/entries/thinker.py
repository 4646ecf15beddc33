from arena import Bot, Move, View


class Thinker(Bot):
    """Trusts the learnt evaluation."""

    def choose(self, view: View) -> Move:
        return view.candidates()[0].move
