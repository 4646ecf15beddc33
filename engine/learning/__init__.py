"""Learning from self-play what leaves, moves and leads are worth."""
