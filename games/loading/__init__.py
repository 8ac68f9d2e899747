"""From a name or a file to a game or a situation."""
