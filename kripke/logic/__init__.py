"""Validity and satisfiability: what holds in every model of a logic."""
