"""The page that replays a game."""
