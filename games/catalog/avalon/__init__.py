"""The Resistance: Avalon, a game of hidden roles."""
