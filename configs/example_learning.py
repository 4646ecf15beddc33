"""Train a small network from nothing, and rate the batched bot that it makes.

    pip install ".[rl]" torch
    python configs/example_learning.py

The network learns what a move is worth beyond its score, by Q-learning against Sharp. It sees the
tiles kept and the size of the bag. `boards` and `unseen` are there for a larger one.
Its weights go to `example_learning.pt`, in the working directory.
"""

import torch
from torch import nn

import arena
from arena import rl

RULES, MOVES = "classic", 16
NO_LEAVES = {}  # so the moves come in order of score, and all else is learnt
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


class Model(nn.Sequential):
    def __init__(self):
        super().__init__(nn.Linear(28, 64), nn.ReLU(), nn.Linear(64, 1))

    def forward(self, observed):
        """`[game, move]`: the points that each move gains, now and over the next turns."""
        kept, bag, score, mask = (
            torch.as_tensor(observed[name], device=DEVICE)
            for name in ("kept", "bag_size", "score", "action_mask")
        )
        bag = (bag.clamp(max=14) / 7)[:, None, None].expand(-1, MOVES, 1)
        later = 10 * super().forward(torch.cat([kept, bag], dim=2))[..., 0]
        return (score + later).masked_fill(mask == 0, -torch.inf)


class Net(arena.Bot):
    batch = 256

    def __init__(self, weights):
        self.model = Model().to(DEVICE)
        self.model.load_state_dict(torch.load(weights, map_location=DEVICE))

    @torch.no_grad()
    def choose_many(self, views):
        return self.model(rl.observation(views.best_moves(MOVES, NO_LEAVES))).argmax(dim=1)


def lead(observed):
    return torch.as_tensor(observed["scores"][:, 0] - observed["scores"][:, 1], device=DEVICE)


def train(steps=600, games=256):
    torch.manual_seed(0)
    model, envs = Model().to(DEVICE), rl.VectorEnv(RULES, games, "sharp", MOVES, leaves=NO_LEAVES)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, steps)
    before, playing = envs.reset(seed=0)[0], torch.ones(games, dtype=bool, device=DEVICE)
    for _ in range(steps):
        worth = model(before)
        actions = (worth + 3 * torch.randn_like(worth)).argmax(dim=1)  # noise, to explore
        after, _, ended, _, _ = envs.step(actions)
        goes_on = torch.as_tensor(~ended, device=DEVICE)
        with torch.no_grad():
            target = lead(after) - lead(before) + 0.7 * goes_on * model(after).amax(dim=1)
        errors = worth[torch.arange(games), actions] - target
        optimizer.zero_grad()
        errors[playing].square().mean().backward()  # a game that had ended was only dealt anew
        optimizer.step()
        schedule.step()
        before, playing = after, goes_on
    return model


if __name__ == "__main__":
    torch.set_num_threads(1)  # the model is too small for more
    weights = "example_learning.pt"
    torch.save(train().state_dict(), weights)
    net = {"name": "net", "use": f"{__file__}:Net", "params": {"weights": weights}}
    config = {"rules": RULES, "games": 1000, "bots": [net, "sharp"], "backend": "local"}
    row = next(row for row in arena.run(config).ratings["ratings"] if row["name"] == "net")
    print(f"net is {row['elo']:+.0f} Elo from sharp ({row['low']:+.0f} to {row['high']:+.0f}).")
