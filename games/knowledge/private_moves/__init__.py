"""The engine for card games in which cards move, or are shown, unseen. `engine.py` says how it works."""
