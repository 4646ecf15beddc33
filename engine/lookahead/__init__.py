"""Judging moves by what may follow: the evaluation, hidden tiles, rollouts and endgames."""
