"""The built-in games. Each uses only what a game of your own can use."""
