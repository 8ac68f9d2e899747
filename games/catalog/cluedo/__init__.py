"""Cluedo, without the board."""
