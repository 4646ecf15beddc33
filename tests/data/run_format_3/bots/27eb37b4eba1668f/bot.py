from pathlib import Path


class Mine:
    def __init__(self):
        self.rank = int(Path("rank.txt").read_text())

    def choose(self, view):
        return (view.top(self.rank) or ["-"])[-1]
