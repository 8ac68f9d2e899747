"""Knowledge in card games where every move is public, so that any position is a deal with constraints.

The cards are dealt out one by one, keeping only the tallies that a question needs. docs/architecture.md has the method.
"""
