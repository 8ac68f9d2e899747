"""The engine of last resort, for any game: list the histories. `engine.py` says how it works."""
