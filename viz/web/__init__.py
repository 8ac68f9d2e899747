"""Pages: the replay of a game, and the server that answers formulas live."""
