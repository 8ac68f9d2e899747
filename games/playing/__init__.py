"""Playing games with agents: one, or many to compare strategies."""
