"""The evidence that the engine is right. `arena selfcheck` and the tests both run it."""
