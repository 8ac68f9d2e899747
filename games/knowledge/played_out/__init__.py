"""The engine for known strategies in card games."""
