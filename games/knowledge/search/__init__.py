"""A SAT solver searches for a counterexample among the histories, or shows that there is none; see searching.py."""
