"""Time: what will be known in the plays of a game, and what was."""
