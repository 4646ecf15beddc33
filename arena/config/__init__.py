"""A tournament config: its keys, its bots, and checking all of it before a run starts."""
