"""A game as one player saw it: how that is written, a history that fits it, and the questions that it answers."""
