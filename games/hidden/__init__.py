"""Knowledge in card games with private moves, where a world is a history.

Histories are listed only up to symmetry, and only as deep as the formula looks. docs/architecture.md has the method.
"""
