"""Cards, decks, and the atoms that speak of them."""
