"""Shortest plans: the search, in two ways, and its result."""
