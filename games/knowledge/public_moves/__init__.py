"""The engine for card games in which every move is public. `engine.py` says how it works."""
