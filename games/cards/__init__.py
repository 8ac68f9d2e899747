"""Card games: decks, who sees what, the steps that rules are written in, and the events that those cause."""
