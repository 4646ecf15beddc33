"""Looking at one position or one rule set, outside any tournament."""
